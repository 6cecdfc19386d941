"""The one proof that a point lies near a root: an inclusion by strong convexity.

Suppose that ``f(x + d) ≥ f(x) + vᵀd + ½dᵀHd`` wherever ``‖d‖ ≤ R``, and that ``H ⪰ μI``.
Then ``f(x + d) > f(x)`` beyond ``‖d‖ = 2‖v‖/μ``. If that is less than ``R``, a local minimiser
lies within it. Unlike Krawczyk's test this needs no derivative, so it holds on a knot.
"""

from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq

from ..errors import UndecidedError
from ..exact.numbers import Array
from ..exact.values import elementwise


def reach(point: Array) -> arb:
    """Return ``R``: half of the working digits of the point."""
    return (length(point) * arb(2) ** -(ctx.prec // 2)).mid()


def error(slope: Array, curvature: Array, within: arb) -> arb:
    """Return a ball about zero that holds each entry of the step to the minimiser.

    ``slope`` holds ``v``, ``curvature`` holds ``H`` and ``within`` is ``R``. Raises
    UndecidedError if they prove nothing. Here ``f = x² − 4x`` and ``x = 2.001``:

    >>> error(np.array([arb("0.002")]), np.array([[arb(2)]]), arb(1)).contains(arb("-0.001"))
    True
    """
    if not positive_definite(curvature):
        raise UndecidedError("the objective is not provably curved at the point found")
    inverse = arb_mat(curvature.tolist()).solve(_identity(len(slope)), nonstop=True)
    radius = 2 * length(slope) * inverse.trace()  # the trace of H⁻¹ is at least 1/μ
    if not 2 * radius < within:
        raise UndecidedError("the point found is not provably near a minimiser")
    return arb(0, radius.abs_upper())


def positive_definite(matrix: Array) -> bool:
    """Whether each pivot is positive: for fractions, or for all symmetric matrices within balls."""
    with ctx.workprec(max(ctx.prec, 256)):  # balls are far quicker, and nearly always decide
        pivot = _doubtful_pivot(elementwise(arb, matrix))
    if pivot is not None and not pivot < 0 and all(isinstance(x, fmpq) for x in matrix.flat):
        pivot = _doubtful_pivot(matrix)
    return pivot is None


def indefinite(matrix: Array) -> bool:
    """Whether a pivot is provably negative."""
    pivot = _doubtful_pivot(matrix)
    return pivot is not None and bool(pivot < 0)


def _doubtful_pivot(matrix: Array) -> Any:
    """Return the first pivot of Gaussian elimination that is not provably positive, if any."""
    while len(matrix):
        if not matrix[0, 0] > 0:
            return matrix[0, 0]
        matrix = matrix[1:, 1:] - np.outer(matrix[1:, 0], matrix[0, 1:] / matrix[0, 0])
    return None


def length(vector: Any) -> arb:
    """Return the Euclidean norm of a vector of balls, which may hold zero."""
    return sum((x * x for x in vector), arb(0)).nonnegative_part().sqrt()


def _identity(size: int) -> arb_mat:
    return arb_mat(np.eye(size, dtype=int).tolist())
