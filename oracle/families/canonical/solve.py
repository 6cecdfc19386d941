"""Canonical correlation, and the two regressions that shrink along its directions."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from flint import fmpq

from ...algorithms.spectrum import Spectrum, side_by_side
from ...errors import InputError
from ...exact.derived import derived, square_root
from ...exact.linalg import identity, product, solve
from ...exact.numbers import Array, array, matrix, rationals
from ...exact.values import Rational, Value
from ...gate import Answer, proved
from ...rows.counts import read_count
from ...rows.covariance import check_covariance
from ...rows.data import Intercept, read_penalty
from ..directions import check as proofs
from ..directions.solve_centred import centred_fit, completed, slopes_of
from ..least_squares.solve import LeastSquares


@dataclass(frozen=True, eq=False)
class Canonical(Answer):
    """The first canonical correlations, and directions whose centred variates have unit length."""

    corr: Value
    V: Value
    U: Value
    rank: int
    unique: bool
    """Whether the directions are the only ones, up to sign."""
    spaces: tuple[tuple[Value, Value], ...] = field(repr=False)
    """For each pair, orthonormal bases of all the ``v`` and all the ``u`` of its correlation."""
    ols: LeastSquares = field(repr=False)

    def __iter__(self) -> Iterator[Value]:
        return iter((self.corr, self.V, self.U))


@dataclass(frozen=True, eq=False)
class ReducedRank(Answer):
    """A best fit of low rank. ``rank`` is that of the design, with its ones."""

    coef: Value
    components: int
    """The rank of the slopes: ``k``, unless that of least squares is lower."""
    rank: int
    tie: range
    """The directions that tie with the last one used, if some of them are left out."""
    spectrum: Spectrum = field(repr=False)
    ols: LeastSquares = field(repr=False)

    @property
    def unique(self) -> bool:
        return not self.tie

    @property
    def U(self) -> Value:
        """The directions in the outputs, with those that tie with the last. ``UᵀΣU = I``."""
        spaces = self.spectrum.first(max(self.components, 1))
        bases = side_by_side([self.spectrum.basis(space) for space in spaces])
        return bases[:, : max(self.components, self.tie.stop)]


@dataclass(frozen=True, eq=False)
class CurdsWhey(Answer):
    """The shrunken fit, whose slopes are those of ridge times ``shrinkage``, ``UΛU⁻¹``."""

    coef: Rational
    shrinkage: Rational
    rank: int
    ols: LeastSquares = field(repr=False)
    unique: bool = True


@proved(proofs.Canonical)
def cca(
    X: Any, y: Any, k: int, *, weights: Any = None, intercept: Intercept = "first"
) -> Canonical:
    """Find the first ``k`` canonical correlations of the centred ``X`` and ``y``.

    >>> corr, V, U = cca([1, -1, 1, -1], [7, 1, -1, -7], 1)
    >>> corr, V, U
    ([3/5], [[1/2]], [[1/10]])
    """
    k, fit = read_count("k", k, least=1), _full_rank_fit(X, y, weights, intercept)
    G, S, YY = fit.data.moments.xx, fit.data.moments.xy, fit.data.moments.yy
    if k > min(S.shape):
        raise InputError(f"k is {k}, but there are only min(p, K) = {min(S.shape)} correlations")
    B = slopes_of(fit)
    spectrum = Spectrum(product(S.T, B), YY)
    squares: list[Value] = []
    spaces: list[tuple[Value, Value]] = []
    for space in spectrum.first(k):
        square, (Z, lengths) = spectrum.value(space), spectrum.vectors(space)
        if isinstance(square, Rational) and not square:
            # Nothing pairs the directions, and those of X have a kernel of their own.
            mirror = Spectrum(product(S, solve(YY, S.T)), G)
            V = mirror.basis(mirror.spaces[-1])
        else:  # the variate of v is the projection of that of u, whose length is c
            fitted = square_root(derived(np.multiply, lengths, square))
            V = derived(lambda B, Z, length: B @ Z / length, Rational(B), Z, fitted)
        squares += [square] * len(space.span)
        spaces += [(V, derived(np.divide, Z, square_root(lengths)))] * len(space.span)
    starts = [space.span.start for space in spectrum.first(k)]
    V, U = (side_by_side([spaces[m][side] for m in starts])[:, :k] for side in (0, 1))
    unique = all(basis.shape[1] == 1 for pair in spaces for basis in pair)
    corr = square_root(side_by_side(squares[:k])[0])
    return Canonical(corr, V, U, fit.rank, unique, tuple(spaces[:k]), fit)


@proved(proofs.ReducedRank)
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
    k, fit = read_count("k", k, least=1), _full_rank_fit(X, y, weights, intercept)
    data, B = fit.data, slopes_of(fit)
    metric = data.moments.yy if Sigma is None else _read_sigma(Sigma, B.shape[1])
    spectrum = Spectrum(product(data.moments.xy.T, B), metric)
    if k >= (rank := matrix(B).rank()):
        return ReducedRank(fit.coef, rank, fit.rank, range(0), spectrum, fit)
    coef = completed(data, spectrum.leading(k, data.directions(B), identity(len(metric))))
    return ReducedRank(coef, k, fit.rank, spectrum.tie(k), spectrum, fit)


@proved(proofs.ReducedRank)
def reduced_rank_sigma(
    X: Any, y: Any, k: int, Sigma: Any, *, weights: Any = None, intercept: Intercept = "first"
) -> ReducedRank:
    """As ``reduced_rank``, under the name of the method whose subjects are given ``Σ``."""
    return reduced_rank(X, y, k, Sigma, weights=weights, intercept=intercept)


@proved(proofs.CurdsWhey)
def curds_whey(
    X: Any, y: Any, lam: Any = 0, *, weights: Any = None, intercept: Intercept = "first"
) -> CurdsWhey:
    """Shrink the ridge fit along each canonical direction by ``c²/(c² + (p/n)(1 − c²))``.

    Here least squares has the slope 3, ``c² = 9/25`` and ``p/n = 1/4``:

    >>> curds_whey([1, -1, 1, -1], [7, 1, -1, -7]).coef
    [0, 27/13]
    """
    penalty = read_penalty("lam", lam)
    fit = _full_rank_fit(X, y, weights, intercept)
    data, B = fit.data, slopes_of(fit)
    G, S, YY = data.moments.xx, data.moments.xy, data.moments.yy
    rows = len(data.X) if data.weights is None else int(np.count_nonzero(data.weights))
    share = fmpq(len(G), rows)
    M = solve(YY, product(S.T, B))
    shrinkage = solve(M * (1 - share) + identity(len(M)) * share, M)
    slopes = product(solve(G + identity(len(G)) * penalty, S), shrinkage)
    coef = data.per_output(data.coefficients(slopes))
    return CurdsWhey(Rational(coef), Rational(shrinkage), fit.rank, fit)


def _full_rank_fit(X: Any, y: Any, weights: Any, intercept: Intercept) -> LeastSquares:
    fit = centred_fit(X, y, weights, intercept)
    moments = fit.data.moments
    for name, rank, size in (
        ("X", fit.rank - 1, len(moments.xx)),
        ("y", matrix(moments.yy).rank(), len(moments.yy)),
    ):
        if rank < size:
            raise InputError(f"{name} needs full rank, {size}, but once centred its rank is {rank}")
    return fit


def _read_sigma(Sigma: Any, size: int) -> Array:
    values = rationals(array("Sigma", Sigma))
    if values.shape != (size, size):
        raise InputError(f"y has {size} output(s), but Sigma has shape {values.shape}")
    check_covariance("Sigma", values)
    return values
