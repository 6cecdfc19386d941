"""Verified numerics: each routine takes a guess, assumes nothing of it, and bounds its error.

They search for nothing, and import neither a solver nor a checker. A solver that cannot work in
fractions gets its balls here, and its checker then tests those balls like any other claim.
"""
