"""Canonical correlation, and the regressions that shrink along its directions.

``X`` and ``Y`` are centred, and must then have full rank.
"""

from typing import Any

import numpy as np
import sympy

from ..errors import InputError
from .core.algebra import Array, identity, rank, solve
from .core.answer import Answer
from .core.data import Data
from .core.inputs import array, check_covariance, count, number
from .core.numerics import DIGITS, context, real, svd

__all__ = ["cca", "curds_whey", "reduced_rank", "reduced_rank_sigma"]

MAX_COLUMNS = 8


def cca(
    X: Any, y: Any, k: Any, *, weights: Any = None, intercept: str = "first", digits: int = DIGITS
) -> Answer:
    """Find the first ``k`` canonical correlations, by the SVD of ``(YᵀY)^-½·YᵀX·(XᵀX)^-½``.

    The variates ``XV`` and ``YU`` have unit length.

    >>> cca([1, -1, 1, -1], [7, 1, -1, -7], 1, digits=3)
    Answer(corr=[0.600], V=[[0.500]], U=[[0.100]])
    """
    data = Data(X, y, weights, intercept, MAX_COLUMNS)
    YY, k = _full_rank(data), count("k", k, least=1)
    if k > min(data.S.shape):
        raise InputError(f"k is {k}, but there are only {min(data.S.shape)} correlations")
    mp = context(digits, data.G, data.S, YY)
    whiten_X, whiten_Y = _inverse_root(mp, data.G), _inverse_root(mp, YY)
    U, corr, V = svd(mp, whiten_Y @ real(mp, data.S.T) @ whiten_X)
    V, U = whiten_X @ V[:, :k], whiten_Y @ U[:, :k]
    return Answer("corr V U", digits, corr=corr[:k], V=V, U=U, rank=data.rank)


def reduced_rank(
    X: Any,
    y: Any,
    k: Any,
    Sigma: Any = None,
    *,
    weights: Any = None,
    intercept: str = "first",
    digits: int = DIGITS,
) -> Answer:
    """Minimise ``Σ rᵢᵀΣ⁻¹rᵢ`` over slopes of rank at most ``k``. By default ``Σ = YᵀY``.

    The slopes are ``B·UUᵀΣ``, where ``B`` is least squares, and ``U`` holds the first ``k``
    solutions of ``ŶᵀŶu = c²Σu``, with ``UᵀΣU = I``.

    >>> X, Y = [[1, 1], [1, -1], [-1, 1], [-1, -1]], [[1, 3], [1, -3], [-1, 1], [-1, -1]]
    >>> reduced_rank(X, Y, 1, digits=3).coef[1:]
    [[1.00, 0], [0, 0]]
    """
    data = Data(X, y, weights, intercept, MAX_COLUMNS)
    YY, k = _full_rank(data), count("k", k, least=1)
    Sigma = YY if Sigma is None else array("Sigma", Sigma, 2)
    check_covariance("Sigma", Sigma, len(YY))
    B, mp = solve(data.G, data.S), context(digits, data.G, data.S, Sigma)
    k, whiten = min(k, rank(B)), _inverse_root(mp, Sigma)
    U = whiten @ svd(mp, whiten @ real(mp, data.S.T @ B) @ whiten)[2][:, :k]
    return data.fit(real(mp, B) @ U @ U.T @ real(mp, Sigma), U=U, components=k, digits=digits)


def reduced_rank_sigma(
    X: Any,
    y: Any,
    k: Any,
    Sigma: Any,
    *,
    weights: Any = None,
    intercept: str = "first",
    digits: int = DIGITS,
) -> Answer:
    """As ``reduced_rank``, with ``Σ`` required.

    >>> X, Y = [[1, 1], [1, -1], [-1, 1], [-1, -1]], [[1, 3], [1, -3], [-1, 1], [-1, -1]]
    >>> reduced_rank_sigma(X, Y, 1, [[1, 0], [0, 1]], digits=3).coef[1:]
    [[0, 0], [0, 2.00]]
    """
    return reduced_rank(X, y, k, Sigma, weights=weights, intercept=intercept, digits=digits)


def curds_whey(
    X: Any, y: Any, lam: Any = 0, *, weights: Any = None, intercept: str = "first"
) -> Answer:
    """Shrink the ridge fit along each canonical direction by ``c²/(c² + (p/n)(1 − c²))``.

    The ``c²`` and their directions are the eigenvalues and eigenvectors of ``M = (YᵀY)⁻¹ŶᵀŶ``,
    so the shrinkage is that same function of ``M``.

    >>> curds_whey([1, -1, 1, -1], [7, 1, -1, -7]).coef
    [0, 27/13]
    """
    data = Data(X, y, weights, intercept, MAX_COLUMNS, symbols=True)
    data.limit_symbols(data.Y, lam := number("lam", lam, symbols=True))
    YY = _full_rank(data)
    M = solve(YY, data.S.T @ solve(data.G, data.S))
    shrinkage = solve(M + (identity(len(M)) - M) * sympy.Rational(data.p, data.n), M)
    ridge = solve(data.G + identity(data.p) * lam, data.S)
    return data.fit(ridge @ shrinkage, shrinkage=shrinkage)


def _full_rank(data: Data) -> Array:
    """Check the ranks, and return ``YᵀY``."""
    data.need_intercept()
    YY = data.inner(data.Yc, data.Yc)
    for name, A in ("X", data.G), ("y", YY):
        if rank(A) < len(A):
            raise InputError(f"{name} needs full rank, {len(A)}, but centred it has {rank(A)}")
    return YY


def _inverse_root(mp: Any, A: Array) -> Array:
    _, d, V = svd(mp, real(mp, A))
    return V / np.array([mp.sqrt(value) for value in d]) @ V.T
