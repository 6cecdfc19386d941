"""What the checkers of several families share. No solver imports any of it.

A check is a function of the problem, the claim, and any fields that it relies on. It returns if
the claim is right, raises ProofError if it is wrong, and raises UndecidedError if the balls are
too wide to say, so that it is asked again at a higher precision.
"""
