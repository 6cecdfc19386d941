"""Checks of least squares. They work on the data as given, with no centring."""

from typing import Any

import numpy as np
from flint import arb

from ...checks import fits
from ...checks.compare import entries, same, same_product
from ...checks.matrices import is_exact, rank, times
from ...checks.regression import Regression
from ...errors import require
from ...exact.numbers import Array
from ...exact.values import Value, elementwise


def coef(problem: Regression, claim: Array, witness: Any) -> None:
    b, q = problem.outputs(claim, problem.q), problem.q
    if witness.multipliers is None:
        same_product(problem.gram[:q, :q], b, problem.gram[:q, q:], "XᵀWXb = XᵀWy")
        shortest(problem, b, witness)
    else:  # a minimiser is the shortest if the gradient of its norm is a combination of the rows
        rows, gradient = problem.design(problem.data.X[problem.counted]), b.copy()
        gradient[problem.ones] = 0
        residuals = problem.Y[problem.counted] - times(rows, b)
        if residuals.any():
            weighted = problem.w[problem.counted, None] * residuals
            same_product(rows.T, weighted, 0 * b, "XᵀW(y − Xb) = 0")
        multipliers = witness.multipliers.entries()
        same_product(rows.T, multipliers, gradient, "b is in the span of the rows")


def shortest(problem: Regression, b: Array, witness: Any) -> None:
    if problem.rank < problem.q:
        kernel(problem, directions := witness.kernel.entries())
        overlaps = times(directions[problem.slopes].T, b[problem.slopes])
        same(overlaps, 0 * overlaps, "the least-norm solution is orthogonal to the kernel")


def rss(problem: Regression, claim: Array, coef: Value) -> None:
    """As ``XᵀWr = 0``, RSS is ``rᵀW(y − Xm)`` for any ``m``. One near ``b`` keeps balls narrow."""
    claim = problem.outputs(claim)
    if problem.n <= problem.q and problem.rank == problem.n:
        same(claim, np.zeros(len(claim), int), "independent rows are fitted exactly")
    elif problem.wide:
        fits.rss(problem, claim.reshape(fits.rss_shape(problem)), coef)
    else:
        b = problem.columns(coef, claim)
        ends = np.vstack([b, -np.eye(b.shape[1], dtype=object)])
        near = ends if is_exact(b) else elementwise(lambda x: arb(x).mid(), ends)
        same(claim, (ends * times(problem.gram, near)).sum(axis=0), "RSS = rᵀWr")


def kernel_shape(problem: Regression) -> tuple[int, int]:
    return problem.q, problem.q - problem.rank


def kernel(problem: Regression, claim: Array) -> None:
    require(claim.shape == kernel_shape(problem), "rank and nullity add up")
    if claim.size:
        require(rank(claim) == claim.shape[1], "the kernel vectors are independent")
        require(not times(problem.span, claim).any(), "Xk = 0")


def estimable(problem: Regression, claim: list[bool], kernel: Value, X: Array) -> None:
    due = (times(problem.design(X), entries(kernel)) == 0).all(axis=1)
    same(claim, due, "a prediction is unique just when x₀ is orthogonal to the kernel")
