"""The checker for SCAD, whose objective is one quadratic on each of finitely many pieces."""

import numpy as np
from flint import fmpq

from ..numbers import Array
from .roots import positive_definite


def is_stationary(G: Array, c: Array, lam: fmpq, a: fmpq, b: Array) -> bool:
    """Whether ``xⱼᵀr = P′(|bⱼ|)·sign bⱼ`` where ``bⱼ ≠ 0``, and ``|xⱼᵀr| ≤ λ`` elsewhere."""
    for value, pull in zip(b, c - G @ b, strict=True):
        slope = min(lam, max(a * lam - abs(value), fmpq(0)) / (a - 1))
        if not (pull == (slope if value > 0 else -slope) if value else abs(pull) <= lam):
            return False
    return True


def is_local_minimiser(G: Array, c: Array, lam: fmpq, a: fmpq, b: Array) -> bool:
    """Whether ``b`` is stationary, and the objective is convex in the entries that can move.

    It is if no entry touches the concave piece, or if the Hessian there is positive definite.
    """
    if not is_stationary(G, c, lam, a, b):
        return False
    concave = np.array([lam <= abs(value) <= a * lam for value in b])
    free = (b != 0) | (abs(c - G @ b) == lam)
    hessian = G - np.diag(concave.astype(int).astype(object) / (a - 1))
    return not concave.any() or positive_definite(hessian[np.ix_(free, free)])


def is_strictly_convex(G: Array, a: fmpq) -> bool:
    """Whether the data outweigh the penalty's curvature: then a stationary point is the answer."""
    return positive_definite(G - np.diag([1 / (a - 1)] * len(G)))
