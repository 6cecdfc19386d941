"""Least squares, by the quickest route that the data allow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from ...algorithms.fit import LinearFit, with_intercept_column
from ...algorithms.least_norm import least_norm
from ...algorithms.nearest import nearest_fit, worth_trying
from ...algorithms.refinement import enclose, enclose_in_balls
from ...enclosures.nearest import Nearest
from ...exact.linalg import product, rank_up_to, solve, zeros
from ...exact.numbers import Array, rationals
from ...exact.values import Deferred, Rational
from ...rows.blocks import MAX_LOADED
from ...rows.data import Data
from ...rows.gram import gram
from ...rows.stand_in import StandIn

FEWEST_TO_ENCLOSE = 8
"""With fewer coefficients their fractions cost no more than bounds on them."""

FEWEST_FOR_BALLS = 150
"""The same, where the conditioning is too bad for an inverse in floats."""

FEWEST_FOR_ROWS = 16
"""With fewer coefficients the normal equations are as quick as the Gram matrix of wide rows."""


@dataclass(frozen=True, eq=False)
class Minimisers(LinearFit):
    coef: Rational
    rss: Rational
    kernel: Rational
    basis: tuple[int, ...] = field()
    multipliers: Array | None = field(default=None, kw_only=True)
    """If the fit is exact and was found from the rows: their combination that gives the slopes."""

    @property
    def unique(self) -> bool:
        return not self.kernel.shape[1]

    def estimable(self, X: Array) -> list[bool]:
        """Say for each row whether every minimiser predicts the same."""
        return [not row.any() for row in product(self.data.design(X), self.kernel.entries())]


def least_squares(data: Data) -> Minimisers:
    if worth_trying(data) and (floats := nearest_fit(data)) is not None:
        return _of_full_rank(data, lambda: from_gram(data), nearest=lambda: floats)
    return from_gram(data)


def from_gram(data: Data) -> Minimisers:
    """Fit by an exact Gram matrix, for a caller that will need it anyway."""
    if wide := _interpolating(data):
        return wide
    q = data.shape[0]
    bounds = enclose(data.gram_matrix, q) if FEWEST_TO_ENCLOSE <= q <= len(data.X) else None
    if bounds is None and FEWEST_FOR_BALLS <= q <= len(data.X) and data.Y.shape[1] == 1:
        bounds = enclose_in_balls(data.gram)
    if bounds is None:
        return _in_fractions(data)
    coef, rss = ([data.per_output(end) for end in ends] for ends in bounds)
    return _of_full_rank(data, lambda: _in_fractions(data), coef, rss)


def _in_fractions(data: Data) -> Minimisers:
    gram, q = data.gram, data.shape[0]
    try:
        coef, basis, kernel = solve(gram[:q, :q], gram[:q, q:]), tuple(range(q)), zeros(q, 0)
    except ZeroDivisionError:
        slopes, independent, kernel = least_norm(data.moments.xx, data.moments.xy)
        coef, kernel = data.coefficients(slopes), data.directions(kernel)
        basis = with_intercept_column(data, independent)
    rss = gram.diagonal()[q:] - (gram[:q, q:] * coef).sum(axis=0)
    coef, rss = data.per_output(coef), data.per_output(rss)
    return Minimisers(data, Rational(coef), Rational(rss), Rational(kernel), basis)


def _of_full_rank(
    data: Data,
    find: Callable[[], Minimisers],
    coef_bounds: Sequence[Array] = (),
    rss_bounds: Sequence[Array] = (),
    nearest: Callable[[], Nearest] | None = None,
) -> Minimisers:
    """Return a fit that is proved unique, and leave the rest of the work until it is needed."""
    fit, shape = cache(find), data.shape
    coef = Deferred(shape, lambda: fit().coef, coef_bounds, nearest)
    rss, q = Deferred(shape[1:], lambda: fit().rss, rss_bounds), shape[0]
    return Minimisers(data, coef, rss, Rational(zeros(q, 0)), tuple(range(q)))


def _interpolating(data: Data) -> Minimisers | None:
    """Find the shortest ``b`` with ``Xb = y`` from the Gram matrix of the rows, if that is smaller.

    Return None unless the intercept and the leading columns are a basis.
    """
    n, q, ones = data.n, data.shape[0], int(data.intercept != "none")
    if q < FEWEST_FOR_ROWS or n >= q:
        return None
    if isinstance(data.X, StandIn) and len(data.X) * (q + data.Y.shape[1] + 1) > MAX_LOADED:
        return None
    counted = slice(None) if data.weights is None else data.weights != 0
    X, Y = data.X[counted], rationals(data.Y[counted])
    basis = (*range(n - 1), q - 1) if data.intercept == "last" else tuple(range(n))
    if rank_up_to(data.design(X).take(basis, 1), n) < n:
        return None
    system = zeros(n + ones, n + ones)  # b = Xᵀa, and with an intercept Σa = 0
    system[:n, :n] = gram([X.T])
    system[n:, :n], system[:n, n:] = 1, 1
    a, intercept = np.vsplit(solve(system, np.vstack([Y, zeros(ones, Y.shape[1])])), [n])
    coef, rss = data.place(intercept, product(X.T, a)), zeros(Y.shape[1])
    kernel = Deferred((q, q - n), lambda: _in_fractions(data).kernel)
    coef, rss = data.per_output(coef), data.per_output(rss)
    return Minimisers(data, Rational(coef), Rational(rss), kernel, basis, multipliers=a)
