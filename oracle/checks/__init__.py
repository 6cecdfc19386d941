"""Checkers. Each accepts an answer by its definition, and imports nothing from a solver.

A checker returns if the answer is right, and raises ProofError if not. Each method has an
``Audit``, which applies them to the record that leaves the oracle.
"""

from typing import Any

import numpy as np

from ..errors import ProofError


def require(holds: object, claim: str) -> None:
    """Refuse the answer unless ``claim`` holds."""
    if not holds:
        raise ProofError(f"lsqcert's own answer failed its check that {claim}")


def same(got: Any, due: Any, claim: str) -> None:
    """Refuse the answer unless the two have one shape, and equal fractions or balls that meet.

    None, for a value that is not defined, is the same only as None.
    """
    require((got is None) == (due is None), claim)
    got, due = np.asarray(got, object), np.asarray(due, object)
    require(got.shape == due.shape, claim)
    pairs = zip(got.flat, due.flat, strict=True)
    require(all(a == b or not (a < b or a > b) for a, b in pairs), claim)
