"""Least squares, by the quickest route that the data allow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from flint import fmpq

from ...algorithms.dual import dual_fit, is_wide
from ...algorithms.fit import LinearFit, with_intercept_column
from ...algorithms.least_norm import least_norm
from ...algorithms.nearest import nearest_fit, worth_trying
from ...algorithms.refinement import enclose, enclose_in_balls
from ...enclosures.nearest import Nearest
from ...exact.linalg import product, solve, zeros
from ...exact.numbers import Array
from ...exact.values import Deferred, Rational
from ...rows.data import Data

FEWEST_TO_ENCLOSE = 8
"""With fewer coefficients their fractions cost no more than bounds on them."""

FEWEST_FOR_BALLS = 150
"""The same, where the conditioning is too bad for an inverse in floats."""


@dataclass(frozen=True, eq=False)
class Minimisers(LinearFit):
    coef: Rational
    rss: Rational
    kernel: Rational
    independent: tuple[int, ...] | None
    """A basis of the columns, if one was found on the way."""
    multipliers: Rational | None = field(default=None, kw_only=True)
    """If the fit was found from the rows: their combination that gives the slopes."""

    @cached_property
    def basis(self) -> tuple[int, ...]:
        return super().basis if self.independent is None else self.independent

    @property
    def rank(self) -> int:
        return len(self.coef) - self.kernel.shape[1]

    @property
    def unique(self) -> bool:
        return not self.kernel.shape[1]

    def estimable(self, X: Array) -> list[bool]:
        """Say for each row whether every minimiser predicts the same."""
        return [not row.any() for row in product(self.data.design(X), self.kernel.entries())]


def least_squares(data: Data) -> Minimisers:
    if worth_trying(data) and (floats := nearest_fit(data)) is not None:
        if is_wide(data):
            return _from_rows(data, floats)
        return _of_full_rank(data, lambda: from_gram(data), nearest=lambda: floats)
    return from_gram(data)


def from_gram(data: Data) -> Minimisers:
    """Fit by an exact Gram matrix, for a caller that will need it anyway."""
    if is_wide(data):
        return _from_rows(data)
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


def _from_rows(data: Data, floats: Nearest | None = None) -> Minimisers:
    """Fit wide data. Proved floats show that the rows are independent, so fractions can wait."""
    fit, (q, *outputs) = cache(lambda: dual_fit(data, fmpq(0))), data.shape

    def exact() -> Rational:
        return Rational(data.per_output(fit().coef))

    coef = Deferred(data.shape, exact, nearest=lambda: floats) if floats else exact()
    rank = data.n if floats else fit().rank
    rss = Rational(zeros(*outputs)) if rank == data.n else LinearFit(data, coef).rss_of_rows()
    multipliers = Deferred((data.n, data.Y.shape[1]), lambda: Rational(fit().multipliers))
    kernel = Deferred((q, q - rank), lambda: _in_fractions(data).kernel)
    return Minimisers(data, coef, rss, kernel, None, multipliers=multipliers)
