"""Standard errors, tests and intervals of least squares."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ...algorithms.refinement import enclose_inverse
from ...errors import InputError
from ...exact.distributions import f_tail, t_quantile
from ...exact.linalg import entries, identity, solve, zeros
from ...exact.numbers import Array, array, matrix, rationals
from ...exact.values import Deferred, Enclosed, Rational, elementwise, symbolic
from ...gate import proved
from ...rows.data import Data, Intercept
from ..least_squares.solve import LeastSquares, from_gram, ols
from . import check as statistics

FEWEST_TO_ENCLOSE = 16
"""With fewer coefficients the exact inverse costs no more than balls that hold it."""
FEWEST_BITS, MOST_BITS = 192, 1024
"""A rounding that is still open past the latter may be a tie, which takes fractions."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Inference(LeastSquares):
    """The statistics of a fit, each computed on first use. One that is not defined is None.

    ``dataclasses.replace`` with another ``n``, ``centred`` or ``constant`` gives those of another
    convention.
    """

    n: int
    """The number of rows of positive weight."""
    centred: bool = field(repr=False)
    """Whether ``tss`` is taken about the mean."""
    constant: int = field(repr=False)
    """The degrees of freedom that ``tss`` gives up: 1 with an intercept, else 0."""

    @property
    def df(self) -> int:
        return self.n - self.rank

    @cached_property
    def tss(self) -> Rational:
        data = self.data
        if self.centred == (data.intercept != "none"):
            return Rational(data.moments.yy[0, 0])
        if not self.centred:
            return Rational(data.gram[-1, -1])
        return ols(data.X[:, :0], data.Y[:, 0], weights=data.weights, intercept="first").rss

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
        """``(XᵀWX)⁻¹``. Without full rank, that of the columns in ``basis``."""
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
        """Two-sided, from Student's t on ``df`` degrees of freedom."""
        if self.t is None:
            return None

        def enclose() -> Any:
            b, variances = self._estimates()
            return [f_tail(f, 1, self.df) for f in b * b / variances]

        return Enclosed(self.coef.shape, enclose)

    @cached_property
    def ci(self) -> Enclosed | None:
        """The 95% intervals, as a (low, high) row for each coefficient."""
        if self.stderr is None:
            return None

        def enclose() -> Any:
            b, variances = self._estimates()
            return b[:, None] + np.outer(_roots(variances) * t_quantile(self.df), [-1, 1])

        return Enclosed((len(self.coef), 2), enclose)

    @cached_property
    def leverage(self) -> Rational:
        data = self.data
        leverage = self._spread(data.design(data.X)[:, self.basis])
        if data.weights is not None:
            leverage *= rationals(data.weights)
        return Rational(leverage)

    def prediction_variance(self, X: Any) -> Rational:
        """Return ``σ²(1 + x₀ᵀ(XᵀWX)⁻¹x₀)`` for a new row of weight 1, or for each of a matrix.

        >>> ols_inference([0, 1, 2], [1, 2, 2], intercept="first").prediction_variance([3])
        5/9
        """
        prediction = self.predict(X)
        if not np.all(prediction.unique):
            row = np.argmin(prediction.unique)
            raise InputError(f"row {row} of X has no unique prediction, and so no variance")
        if not self.df:
            raise InputError("σ² is not defined: there are no more rows than the rank")
        rows = self.data.rows(X)[0][:, self.basis]
        return Rational(((1 + self._spread(rows)) * self._rss / self.df).reshape(prediction.shape))

    def nested_f(self, dropped: Any) -> Rational:
        """Return the F statistic against the model without these columns of ``X``, from 0.

        >>> ols_inference([0, 1, 2], [1, 2, 2], intercept="first").nested_f([0])
        3
        """
        return self._nested(dropped)[0]

    def nested_p(self, dropped: Any) -> Enclosed:
        """Return the p-value of ``nested_f``."""
        f, lost = self._nested(dropped)
        return Enclosed((), lambda: f_tail(f.entries().item(), lost, self.df))

    def _nested(self, dropped: Any) -> tuple[Rational, int]:
        data = self.data
        columns, named = range(data.X.shape[1]), list(rationals(array("dropped", dropped)).flat)
        for j in named:
            if j not in columns:
                raise InputError(f"dropped: X has {len(columns)} columns, and none is number {j}")
        X = data.X.copy()
        X[:, [j for j in columns if j in named]] *= 0
        smaller = ols(X, data.Y[:, 0], weights=data.weights, intercept=data.intercept)
        if not (lost := self.rank - smaller.rank):
            raise InputError("dropped: the model is the same without those columns")
        if (f := self._f(smaller.rss.entries().item(), lost)) is None:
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
        known = vars(self).setdefault("_known_balls", {})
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

    def _spread(self, rows: Array) -> Array:
        """Return ``xᵀ(XᵀWX)⁻¹x`` for each row, in whole numbers until the last step."""
        whole, unit = matrix(rows).numer_denom()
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


@proved(statistics.Inference)
def ols_inference(
    X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> Inference:
    """Fit one output by least squares, and offer the statistics of the fit.

    >>> fit = ols_inference([0, 1, 2], [1, 2, 2], intercept="first")
    >>> fit.sigma2, fit.r2, fit.leverage, fit.stderr[1].exact
    (1/6, 3/4, [5/6, 1/3, 5/6], sqrt(3)/6)
    """
    data, constant = Data.read(X, y, weights, intercept), intercept != "none"
    if data.many:
        raise InputError(f"y must be a vector for inference; its shape is {data.Y.shape}")
    n = len(data.X) if data.weights is None else int(np.count_nonzero(data.weights))
    return Inference(**vars(from_gram(data)), n=n, centred=constant, constant=int(constant))


def _roots(values: Array) -> Array:
    return elementwise(lambda value: arb(value).sqrt(), values)
