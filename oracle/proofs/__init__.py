"""Checkers. Each accepts an answer by its definition, and imports nothing from a solver.

A checker returns if the answer is right, and raises ProofError if not.
"""

from ..errors import ProofError


def require(holds: object, claim: str) -> None:
    """Refuse the answer unless ``claim`` holds."""
    if not holds:
        raise ProofError(f"lsqcert's own answer failed its check that {claim}")
