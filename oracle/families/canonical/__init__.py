"""Canonical correlation, and the two regressions that shrink along its directions."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ...answer import WITNESS, Answer, Field, checked, public
from ...checks import fits
from ...errors import InputError, require
from ...exact.numbers import Array, array, matrix, rationals
from ...exact.values import Rational, Value
from ...rows.counts import read_count
from ...rows.covariance import check_covariance
from ...rows.data import Intercept, read_penalty
from ..directions import centred_fit
from ..directions import check as truncated
from ..least_squares import LeastSquares
from ..least_squares.solve import Minimisers
from . import check, solve

__all__ = [
    "Canonical",
    "CurdsWhey",
    "ReducedRank",
    "cca",
    "curds_whey",
    "reduced_rank",
    "reduced_rank_sigma",
]


class Canonical(Answer):
    """The first canonical correlations, and directions whose centred variates have unit length."""

    _shown = "corr", "V", "U", "rank", "unique"
    ols: LeastSquares

    corr = Field[Value](check.corr)
    U = Field[Value](check.U)
    V = Field[Value](check.V, U, corr)
    unique = Field[bool](check.unique_pairs)
    """Whether the directions are the only ones, up to sign."""

    @cached_property
    def spaces(self) -> tuple[tuple[Value, Value], ...]:
        """For each pair, orthonormal bases of all the ``v`` and ``u`` of its correlation."""
        problem, found = self._problem, self._solution.spaces
        require(len(found) == problem.k, "each pair has its spaces")
        return tuple(
            (checked(V, check.space, problem, 0, m), checked(U, check.space, problem, 1, m))
            for m, (V, U) in enumerate(found)
        )

    def __iter__(self) -> Iterator[Value]:
        return iter((self.corr, self.V, self.U))


@public
def cca(
    X: Any, y: Any, k: int, *, weights: Any = None, intercept: Intercept = "first"
) -> Canonical:
    """Find the first ``k`` canonical correlations of the centred ``X`` and ``y``.

    >>> corr, V, U = cca([1, -1, 1, -1], [7, 1, -1, -7], 1)
    >>> corr, V, U
    ([3/5], [[1/2]], [[1/10]])
    """
    k, (fit, ols) = read_count("k", k, least=1), _full_rank_fit(X, y, weights, intercept)
    if k > (most := min(fit.data.X.shape[1], fit.data.Y.shape[1])):
        raise InputError(f"k is {k}, but there are only min(p, K) = {most} correlations")
    return Canonical(check.Pairs(fit.data, ols, k), solve.cca(fit, k), ols=ols)


class ReducedRank(Answer):
    """A best fit of low rank."""

    _shown = "coef", "components", "rank", "tie"
    ols: LeastSquares

    coef = Field[Value](check.low_rank_coef, WITNESS)
    components = Field[int](truncated.components)
    """The rank of the slopes: ``k``, unless that of least squares is lower."""
    tie = Field[range](truncated.tie)
    """The directions that tie with the last one used, if some of them are left out."""
    U = Field[Value](truncated.vectors)
    """The directions in the outputs, with those that tie with the last. ``UᵀΣU = I``."""

    @property
    def unique(self) -> bool:
        return not self.tie


@public
def reduced_rank(
    X: Any,
    y: Any,
    k: int,
    Sigma: Any = None,
    *,
    weights: Any = None,
    intercept: Intercept = "first",
) -> ReducedRank:
    """Minimise ``Σ rᵢᵀΣ⁻¹rᵢ`` over slopes of rank at most ``k``. By default ``Σ`` is ``YᵀY``.

    The first output is fitted exactly, and the second is the larger:

    >>> X, Y = [[1, 1], [1, -1], [-1, 1], [-1, -1]], [[1, 3], [1, -3], [-1, 1], [-1, -1]]
    >>> reduced_rank(X, Y, 1).coef[1:].exact
    Matrix([
    [1, 0],
    [0, 0]])
    >>> reduced_rank(X, Y, 1, Sigma=[[1, 0], [0, 1]]).coef[1:].exact
    Matrix([
    [0, 0],
    [0, 2]])
    """
    k, (fit, ols) = read_count("k", k, least=1), _full_rank_fit(X, y, weights, intercept)
    metric = None if Sigma is None else _read_sigma(Sigma, fit.data.Y.shape[1])
    return ReducedRank(
        check.LowRank(fit.data, ols, k, metric), solve.LowRank(fit, k, metric), ols=ols
    )


@public
def reduced_rank_sigma(
    X: Any, y: Any, k: int, Sigma: Any, *, weights: Any = None, intercept: Intercept = "first"
) -> ReducedRank:
    """As ``reduced_rank``, under the name of the method whose subjects are given ``Σ``."""
    return reduced_rank(X, y, k, Sigma, weights=weights, intercept=intercept)


class CurdsWhey(Answer):
    """The shrunken fit, whose slopes are those of ridge times ``shrinkage``, ``UΛU⁻¹``."""

    _shown = "coef", "shrinkage", "rank", "unique"
    ols: LeastSquares

    shrinkage = Field[Rational](check.shrinkage)
    coef = Field[Rational](check.shrunken_coef, shrinkage)
    unique = Field[bool](fits.full_rank)


@public
def curds_whey(
    X: Any, y: Any, lam: Any = 0, *, weights: Any = None, intercept: Intercept = "first"
) -> CurdsWhey:
    """Shrink the ridge fit along each canonical direction by ``c²/(c² + (p/n)(1 − c²))``.

    Here least squares has the slope 3, ``c² = 9/25`` and ``p/n = 1/4``:

    >>> curds_whey([1, -1, 1, -1], [7, 1, -1, -7]).coef
    [0, 27/13]
    """
    lam, (fit, ols) = read_penalty("lam", lam), _full_rank_fit(X, y, weights, intercept)
    problem = check.Shrunken(fit.data, ols, fit.data.Y.shape[1], lam)
    return CurdsWhey(problem, solve.curds_whey(fit, lam), ols=ols)


def _full_rank_fit(
    X: Any, y: Any, weights: Any, intercept: Intercept
) -> tuple[Minimisers, LeastSquares]:
    fit, ols = centred_fit(X, y, weights, intercept)
    moments = fit.data.moments
    for name, rank, size in (
        ("X", ols.rank - 1, len(moments.xx)),
        ("y", matrix(moments.yy).rank(), len(moments.yy)),
    ):
        if rank < size:
            raise InputError(f"{name} needs full rank, {size}, but once centred its rank is {rank}")
    return fit, ols


def _read_sigma(Sigma: Any, size: int) -> Array:
    values = rationals(array("Sigma", Sigma))
    if values.shape != (size, size):
        raise InputError(f"y has {size} output(s), but Sigma has shape {values.shape}")
    check_covariance("Sigma", values)
    return values
