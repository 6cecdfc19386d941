"""Generalised least squares: errors correlated between rows, or between outputs.

A positive definite covariance changes neither the rank nor the kernel, so both are those that
``ols`` proves. An intercept is a free column of ones: centring would be wrong.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...errors import InputError
from ...exact.linalg import identity, product, solve, zeros
from ...exact.numbers import Array, array, rationals
from ...exact.values import Rational
from ...gate import proved
from ...rows.covariance import check_covariance
from ...rows.data import Intercept
from ..least_squares.solve import LeastSquares, ols
from . import check as proofs

MAX_ORDER = 300
"""The most rows in a system that is solved exactly with the covariance."""


@dataclass(frozen=True, eq=False)
class Generalised(LeastSquares):
    """Every minimiser of a generalised sum of squares, whose minimum is ``rss``."""

    _scores: Array = field(repr=False)
    """``V⁻¹r``, by which the audit proves the fit."""

    @cached_property
    def residuals(self) -> Rational:
        data = self.data
        return Rational(data.per_output(rationals(data.Y)) - self.predict(data.X).entries())


@proved(proofs.Generalised)
def gls(X: Any, y: Any, V: Any, *, intercept: Intercept = "none") -> Generalised:
    """Minimise ``rᵀV⁻¹r`` exactly, at any rank. A 2-D ``y`` is many outputs, each fitted alone.

    >>> gls([1, 1], [0, 3], [[2, 1], [1, 3]]).coef
    [1]
    """
    plain = ols(X, y, intercept=intercept)
    design, Y, V = _design(plain), rationals(plain.data.Y), array("V", V)
    if V.shape != (len(Y), len(Y)):
        raise InputError(f"X has {len(Y)} rows, so V must be {len(Y)}×{len(Y)}, not {V.shape}")
    _check_order(len(V), "rows")
    check_covariance("V", V)
    A, V = design[:, plain.basis], rationals(V)
    VA, VY = np.hsplit(solve(V, np.hstack([A, Y])), [plain.rank])
    b = solve(product(A.T, VA), product(A.T, VY))
    coef, scores = _shortest(plain, b), VY - product(VA, b)
    rss = (scores * Y).sum(axis=0)
    return _answer(plain, coef, scores, plain.data.per_output(rss))


@proved(proofs.ManyOutputs)
def multi_gls(
    X: Any, y: Any, S: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> Generalised:
    """Minimise ``Σ wᵢrᵢᵀSᵢ⁻¹rᵢ`` exactly. ``S`` is K×K, or n×K×K for one to each row.

    >>> multi_gls([1, 1], [[0, 0], [2, 2]], [[[1, 0], [0, 1]], [[1, 0], [0, "1/2"]]]).coef
    [[1, 4/3]]
    """
    plain = ols(X, y, weights=weights, intercept=intercept)
    design, Y, S = _design(plain), rationals(plain.data.Y), array("S", S)
    (n, K), rank = Y.shape, plain.rank
    if S.shape not in ((K, K), (n, K, K)):
        raise InputError(f"y is {n}×{K}, so S must be {K}×{K} or {n}×{K}×{K}, not {S.shape}")
    _check_order(K if S.ndim == 2 else rank * K, "outputs" if S.ndim == 2 else "coefficients")
    P = _inverses(S)
    w = rationals(np.ones(n) if weights is None else np.asarray(plain.data.weights))
    P = w[:, None, None] * P
    if S.ndim == 2:  # the outputs decouple, as the audit confirms
        coef = plain.coef.entries().reshape(-1, K)
    else:
        A = design[:, plain.basis]
        pairs = (A[:, :, None] * A[:, None, :]).reshape(n, -1)
        blocks = product(pairs.T, P.reshape(n, -1)).reshape(rank, rank, K, K)
        normal = blocks.transpose(0, 2, 1, 3).reshape(rank * K, rank * K)
        b = solve(normal, product(A.T, _each_row(P, Y)).reshape(-1, 1))
        coef = _shortest(plain, b.reshape(rank, K))
    scores = _each_row(P, Y - product(design, coef))
    rss = (scores * Y).sum()
    return _answer(plain, coef, scores, rss)


def _check_order(order: int, what: str) -> None:
    if order > MAX_ORDER:
        raise InputError(f"the problem has {order} {what}; the limit is {MAX_ORDER}")


def _inverses(S: Array) -> Array:
    """Check and invert each different covariance once."""
    stack, known = S.reshape(-1, *S.shape[-2:]), {}
    for i, each in enumerate(stack):
        if tuple(each.flat) not in known:
            check_covariance("S" if S.ndim == 2 else f"S[{i}]", each)
            known[tuple(each.flat)] = solve(each, identity(len(each)))
    return np.array([known[tuple(each.flat)] for each in stack])


def _design(plain: LeastSquares) -> Array:
    return rationals(plain.data.design(plain.data.X)) + zeros()


def _each_row(matrices: Array, rows: Array) -> Array:
    products: Array = np.matmul(matrices, rows[:, :, None])[:, :, 0]
    return products


def _shortest(plain: LeastSquares, on_basis: Array) -> Array:
    """Return the minimiser of least norm, given the one that uses only the basis."""
    kernel, slopes = plain.kernel.entries(), plain.data.slopes
    coef = zeros(len(kernel), on_basis.shape[1])
    coef[list(plain.basis)] = on_basis
    across = kernel[slopes].T
    coef -= product(kernel, solve(product(across, across.T), product(across, coef[slopes])))
    return coef


def _answer(plain: LeastSquares, coef: Array, scores: Array, rss: Any) -> Generalised:
    shaped, data = Rational(plain.data.per_output(coef)), plain.data
    return Generalised(shaped, Rational(rss), plain.rank, plain.kernel, plain.basis, data, scores)
