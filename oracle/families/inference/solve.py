"""The statistics of a least-squares fit, in fractions or in balls."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ...algorithms.least_norm import least_norm
from ...algorithms.refinement import enclose_inverse
from ...errors import InputError
from ...exact.distributions import f_tail, t_quantile
from ...exact.linalg import entries, identity, solve, zeros
from ...exact.numbers import Array, matrix
from ...exact.values import Deferred, Enclosed, Rational, elementwise, symbolic
from ...rows.data import Data
from ..least_squares.solve import Minimisers, from_gram

FEWEST_TO_ENCLOSE = 16
"""With fewer coefficients the exact inverse costs no more than balls that hold it."""
FEWEST_BITS, MOST_BITS = 192, 1024
"""A rounding that is still open past the latter may be a tie, which takes fractions."""


@dataclass(frozen=True, eq=False)
class Statistics(Minimisers):
    """Each statistic is computed on first use. One that is not defined is None."""

    rows: int
    null: Data
    """The data whose RSS without slopes is TSS."""
    constant: int
    """The degrees of freedom that TSS gives up."""
    _known_balls: dict[int, Any] = field(default_factory=dict)

    @property
    def n(self) -> int:
        return self.rows

    @property
    def df(self) -> int:
        return self.n - self.rank

    @cached_property
    def tss(self) -> Rational:
        return Rational(self.null.moments.yy[0, 0])

    @cached_property
    def sigma2(self) -> Rational | None:
        return self._of_rss(lambda rss: rss / self.df) if self.df else None

    @cached_property
    def r2(self) -> Rational | None:
        return self._of_rss(lambda rss: 1 - rss / self._tss) if self._tss else None

    @cached_property
    def adj_r2(self) -> Rational | None:
        if not (self._tss and self.df):
            return None
        return self._of_rss(lambda rss: 1 - rss / self.df * (self.n - self.constant) / self._tss)

    @cached_property
    def f(self) -> Rational | None:
        return self._f(self._tss, self.rank - self.constant)

    @cached_property
    def unscaled(self) -> Rational:
        gram, basis = self.data.gram, self.basis
        inverse = solve(gram.take(basis, 0).take(basis, 1), identity(self.rank))
        return Rational(inverse)

    @cached_property
    def cov(self) -> Rational | None:
        if not (self.unique and self.df):
            return None
        return Rational(self.unscaled.entries() * (self._rss / self.df))

    @cached_property
    def stderr(self) -> Enclosed | None:
        if not (self.unique and self.df):
            return None
        return Enclosed(
            self.coef.shape,
            lambda: _roots(self._estimates()[1]),
            lambda: elementwise(lambda v: symbolic(v) ** symbolic(fmpq(1, 2)), self._variances),
        )

    @cached_property
    def t(self) -> Enclosed | None:
        if self.stderr is None or self._perfect:
            return None

        def enclose() -> Any:
            b, variances = self._estimates()
            return b / _roots(variances)

        return Enclosed(
            self.coef.shape,
            enclose,
            lambda: np.asarray(self.coef, object) / np.asarray(self.stderr, object),
        )

    @cached_property
    def p(self) -> Enclosed | None:
        if self.t is None:
            return None

        def enclose() -> Any:
            b, variances = self._estimates()
            return [f_tail(f, 1, self.df) for f in b * b / variances]

        return Enclosed(self.coef.shape, enclose)

    @cached_property
    def ci(self) -> Enclosed | None:
        if self.stderr is None:
            return None

        def enclose() -> Any:
            b, variances = self._estimates()
            return b[:, None] + np.outer(_roots(variances) * self.quantile, [-1, 1])

        return Enclosed((len(self.coef), 2), enclose)

    @property
    def quantile(self) -> arb:
        return t_quantile(self.df)

    @cached_property
    def leverage(self) -> Rational:
        leverage = self._spread(self.data.X)
        return Rational(leverage if self.data.weights is None else leverage * self.data.w)

    def prediction_variance(self, X: Array) -> Rational:
        return Rational((1 + self._spread(X)) * self._rss / self.df)

    def nested_f(self, kept: list[int]) -> Rational:
        return self._nested(kept)[0]

    def nested_p(self, kept: list[int]) -> Enclosed:
        f, lost = self._nested(kept)
        return Enclosed((), lambda: f_tail(f.entries().item(), lost, self.df))

    def _nested(self, kept: list[int]) -> tuple[Rational, int]:
        moments = self.data.moments
        xy = moments.xy[kept]
        b, independent, _ = least_norm(moments.xx[kept][:, kept], xy)
        if not (lost := self.rank - len(independent) - (self.data.intercept != "none")):
            raise InputError("dropped: the model is the same without those columns")
        if (f := self._f(moments.yy[0, 0] - (xy * b).sum(), lost)) is None:
            raise InputError("F is not defined: the fit leaves no residual")
        return f, lost

    def _f(self, larger_rss: fmpq, lost: int) -> Rational | None:
        if self._perfect or lost <= 0:
            return None
        return self._of_rss(lambda rss: (larger_rss - rss) / lost / (rss / self.df))

    def _of_rss(self, formula: Callable[[fmpq], fmpq]) -> Rational:
        """Apply a formula that is monotone where the RSS is positive."""
        if not self._rss_bounds:
            return Rational(formula(self._rss))
        ends = [np.array(formula(end), object) for end in self._rss_bounds]
        return Deferred((), lambda: Rational(formula(self._rss)), ends)

    def _estimates(self) -> tuple[Array, Array]:
        """Return the coefficients and their variances: fractions, or balls at Arb's precision."""
        if not (balls := self._balls(ctx.prec)):
            return self.coef.entries(), self._variances
        diagonal, b, rss = balls
        if any(ball.contains(0) for ball in b):  # only a fraction shows that it is zero
            b = self.coef.entries()
        if self._perfect:
            return self.coef.entries(), zeros(len(b))
        return b, diagonal * (rss if rss > 0 else self._rss) / self.df

    def _balls(self, bits: int) -> tuple[Array, Array, arb] | None:
        if self.rank < FEWEST_TO_ENCLOSE or (bits := max(bits, FEWEST_BITS)) > MOST_BITS:
            return None
        known = self._known_balls
        if bits not in known:
            with ctx.workprec(bits):
                known[bits] = enclose_inverse(self.data.gram)
        balls: tuple[Array, Array, arb] | None = known[bits]
        return balls

    @property
    def _rss_bounds(self) -> list[fmpq]:
        """Bounds on the RSS, if it has positive ones."""
        ends = [end.item() for end in self.rss.bounds] if isinstance(self.rss, Deferred) else []
        return ends if ends and ends[0] > 0 else []

    @property
    def _perfect(self) -> bool:
        return not (self._rss_bounds or self._rss)

    @property
    def _variances(self) -> Array:
        variances: Array = self.unscaled.entries().diagonal() * (self._rss / self.df)
        return variances

    def _spread(self, X: Array) -> Array:
        """Return ``xᵀ(XᵀWX)⁻¹x`` for each row, in whole numbers until the last step."""
        whole, unit = matrix(self.data.design(X)[:, self.basis]).numer_denom()
        inverse, denominator = matrix(self.unscaled.entries()).numer_denom()
        sums = (entries(whole * inverse) * entries(whole)).sum(axis=1)
        spread: Array = sums * fmpq(1, denominator * unit**2)
        return spread

    @property
    def _rss(self) -> fmpq:
        rss: fmpq = self.rss.entries().item()
        return rss

    @property
    def _tss(self) -> fmpq:
        tss: fmpq = self.tss.entries().item()
        return tss


def statistics(data: Data, rows: int, null: Data, constant: int) -> Statistics:
    return Statistics(**vars(from_gram(data)), rows=rows, null=null, constant=constant)


def _roots(values: Array) -> Array:
    return elementwise(lambda value: arb(value).sqrt(), values)
