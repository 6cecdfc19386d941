"""Ordinary, weighted, least-norm and non-negative least squares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, overload

import numpy as np

from ...algorithms.convex import ConvexFit
from ...algorithms.least_norm import least_norm, spanning
from ...algorithms.nearest import even_fit, nearest_fit, worth_trying
from ...algorithms.refinement import enclose, enclose_in_balls
from ...checks.nearest import Nearest
from ...errors import InputError
from ...exact.linalg import product, solve, zeros
from ...exact.numbers import Array, rationals
from ...exact.values import Deferred, Rational
from ...gate import Answer, proved
from ...rows.data import Data, Intercept
from ..penalised import check as convex
from . import check as fits
from .solve_wide import interpolant

FEWEST_TO_ENCLOSE = 8
"""With fewer coefficients their fractions cost no more than bounds on them."""
FEWEST_FOR_BALLS = 150
"""The same, where the conditioning is too bad for an inverse in floats."""


class Prediction(Rational):
    """Predictions of the least-norm solution.

    ``unique`` says for each row whether every minimiser predicts the same there.
    """

    def __init__(self, entries: Any, unique: Any) -> None:
        super().__init__(entries)
        self.unique = unique

    def __repr__(self) -> str:
        return super().__repr__() + ("" if np.all(self.unique) else " (not unique)")


@dataclass(frozen=True, eq=False)
class LeastSquares(Answer):
    """Every minimiser of ``Σ wᵢrᵢ²``: the set ``coef + kernel @ t``.

    ``rank``, ``kernel`` and ``basis`` count the intercept's column.
    """

    coef: Rational
    """The minimiser of least norm, with the intercept left out of the norm."""
    rss: Rational
    rank: int
    kernel: Rational
    """A basis of the kernel, in columns."""
    basis: tuple[int, ...] = field(repr=False)
    """Independent columns that span the design."""
    data: Data = field(repr=False)

    @property
    def min_norm(self) -> Rational:
        return self.coef

    @property
    def unique(self) -> bool:
        """Whether ``coef`` is the only minimiser."""
        return not self.kernel.shape[1]

    @cached_property
    def residuals(self) -> Rational:
        data = self.data
        fitted = product(data.design(rationals(data.X)), self._columns)
        return Rational(data.per_output(rationals(data.Y) - fitted))

    @cached_property
    def fitted(self) -> Rational:
        """The fitted values. They are unique on the rows whose weight is not zero."""
        return Rational(self.data.per_output(rationals(self.data.Y)) - self.residuals.entries())

    def predict(self, X: Any) -> Prediction:
        """Predict at one row of predictors, or at each row of a matrix.

        >>> fit = ols([2, 2, 2], [1, 2, 3], intercept="first")
        >>> fit.predict([2]), fit.predict([3])
        (2, 2 (not unique))
        """
        (design, single), kernel = self.data.rows(X), self.kernel.entries()
        values = product(design, self._columns)
        unique = (product(design, kernel) == 0).all(axis=1)
        values = self.data.per_output(values)
        return Prediction(values[0], bool(unique[0])) if single else Prediction(values, unique)

    @property
    def _columns(self) -> Array:
        return self.coef.entries().reshape(len(self.coef), -1)


@overload
def ols(
    X: Any,
    y: Any,
    *,
    weights: Any = ...,
    intercept: Intercept = ...,
    positive: Literal[False] = ...,
) -> LeastSquares: ...
@overload
def ols(
    X: Any, y: Any, *, weights: Any = ..., intercept: Intercept = ..., positive: bool
) -> LeastSquares | ConvexFit: ...
@proved(fits.least_squares)
def ols(
    X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none", positive: bool = False
) -> LeastSquares | ConvexFit:
    """Minimise ``‖y − Xb‖²`` exactly, at any rank. A 2-D ``y`` is many outputs.

    With ``positive`` this is ``nnls``.

    >>> fit = ols([[1, 0], [1, 1], [1, 2]], [1, 2, 2])
    >>> fit.coef, fit.residuals, fit.rss
    ([7/6, 1/2], [-1/6, 1/3, -1/6], 1/6)
    """
    if positive:
        return nnls(X, y, weights=weights, intercept=intercept)
    data = Data.read(X, y, weights, intercept)
    if worth_trying(data) and (floats := nearest_fit(data)) is not None:
        return _of_full_rank(data, lambda: from_gram(data), nearest=lambda: floats)
    return from_gram(data)


def _interpolating(data: Data, coef: Array, basis: tuple[int, ...]) -> LeastSquares:
    kernel = Deferred((len(coef), len(coef) - len(basis)), lambda: _in_fractions(data).kernel)
    coef, rss = data.per_output(coef), data.per_output(zeros(coef.shape[1]))
    return LeastSquares(Rational(coef), Rational(rss), len(basis), kernel, basis, data)


def from_gram(data: Data) -> LeastSquares:
    """Fit by an exact Gram matrix, for a caller that will need it anyway."""
    if wide := interpolant(data):
        return _interpolating(data, *wide)
    q = data.shape[0]
    bounds = enclose(data.gram_matrix, q) if FEWEST_TO_ENCLOSE <= q <= len(data.X) else None
    if bounds is None and FEWEST_FOR_BALLS <= q <= len(data.X) and data.Y.shape[1] == 1:
        bounds = enclose_in_balls(data.gram)
    if bounds is None:
        return _in_fractions(data)
    coef, rss = ([data.per_output(end) for end in ends] for ends in bounds)
    return _of_full_rank(data, lambda: _in_fractions(data), coef, rss)


@dataclass
class _Later:
    find: Callable[[], LeastSquares]

    @cached_property
    def fit(self) -> LeastSquares:
        return self.find()


def _of_full_rank(
    data: Data,
    find: Callable[[], LeastSquares],
    coef_bounds: Sequence[Array] = (),
    rss_bounds: Sequence[Array] = (),
    nearest: Callable[[], Nearest] | None = None,
) -> LeastSquares:
    """Return a fit that is proved unique, and leave the rest of the work until it is needed."""
    later, shape = _Later(find), data.shape
    coef = Deferred(shape, lambda: later.fit.coef, coef_bounds, nearest)
    rss, q = Deferred(shape[1:], lambda: later.fit.rss, rss_bounds), shape[0]
    return LeastSquares(coef, rss, q, Rational(zeros(q, 0)), tuple(range(q)), data)


def _in_fractions(data: Data) -> LeastSquares:
    gram, q = data.gram, data.shape[0]
    try:
        coef, basis, kernel = solve(gram[:q, :q], gram[:q, q:]), tuple(range(q)), zeros(q, 0)
    except ZeroDivisionError:
        slopes, independent, kernel = least_norm(data.moments.xx, data.moments.xy)
        coef, (basis, kernel) = data.coefficients(slopes), spanning(data, independent, kernel)
    rss = gram.diagonal()[q:] - (gram[:q, q:] * coef).sum(axis=0)
    coef, rss = data.per_output(coef), data.per_output(rss)
    return LeastSquares(Rational(coef), Rational(rss), len(basis), Rational(kernel), basis, data)


@proved(fits.least_squares)
def wls(
    X: Any, y: Any, w: Any, *, intercept: Intercept = "none", positive: bool = False
) -> LeastSquares | ConvexFit:
    """Minimise ``Σ wᵢrᵢ²`` exactly.

    >>> wls([[1], [1]], [0, 1], [1, 2]).coef
    [2/3]
    """
    if w is None:
        raise InputError("wls needs weights, but w is None: use ols for a fit without them")
    return ols(X, y, weights=w, intercept=intercept, positive=positive)


@proved(convex.NonNegative)
def nnls(X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none") -> ConvexFit:
    """Minimise ``‖y − Xb‖²`` subject to ``b ≥ 0``. The intercept is free.

    >>> nnls([[1, 0], [1, 1], [1, 2]], [2, 2, 1]).coef
    [5/3, 0]
    """
    data = Data.read(X, y, weights, intercept)
    return even_fit(data, positive=True, halved=False)


@proved(fits.LeastSquares)
def min_norm(X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none") -> LeastSquares:
    """Find the least-squares solution of least norm, the intercept left out of the norm.

    >>> min_norm([[1, 2], [1, 2], [1, 2]], [1, 2, 3]).coef
    [2/5, 4/5]
    """
    return ols(X, y, weights=weights, intercept=intercept)
