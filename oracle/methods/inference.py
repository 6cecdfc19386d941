"""Standard errors, tests and intervals of least squares."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, fmpq

from ..data import Intercept
from ..distributions import f_tail, t_quantile
from ..errors import InputError
from ..linalg import entries, identity, solve
from ..numbers import Array, array, matrix, rationals
from ..proofs import inference as proofs
from ..values import Enclosed, Rational, elementwise, symbolic
from .least_squares import LeastSquares, ols

__all__ = ["Inference", "ols_inference"]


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
        return Rational(self._rss / self.df) if self.df else None

    @cached_property
    def r2(self) -> Rational | None:
        return Rational(1 - self._rss / self._tss) if self._tss else None

    @cached_property
    def adj_r2(self) -> Rational | None:
        if not (self._tss and self.df):
            return None
        return Rational(1 - self._rss / self.df * (self.n - self.constant) / self._tss)

    @cached_property
    def f(self) -> Rational | None:
        return self._f(self._tss, self.rank - self.constant)

    @cached_property
    def unscaled(self) -> Rational:
        """``(XᵀWX)⁻¹``. Without full rank, that of the columns in ``basis``."""
        gram, basis = self.data.gram, self.basis
        inverse = solve(gram.take(basis, 0).take(basis, 1), identity(self.rank))
        proofs.check_inverse(gram, basis, inverse)
        return Rational(inverse)

    @cached_property
    def cov(self) -> Rational | None:
        if not (self.unique and self.df):
            return None
        return Rational(self.unscaled.entries() * (self._rss / self.df))

    @cached_property
    def stderr(self) -> Enclosed | None:
        if self.cov is None:
            return None
        variances = self.cov.entries().diagonal()
        return Enclosed(
            variances.shape,
            lambda: _roots(variances),
            lambda: elementwise(lambda v: symbolic(v) ** symbolic(fmpq(1, 2)), variances),
        )

    @cached_property
    def t(self) -> Enclosed | None:
        if self.cov is None or not self._rss:
            return None
        b, variances = self.coef.entries(), self.cov.entries().diagonal()
        return Enclosed(
            b.shape,
            lambda: b / _roots(variances),
            lambda: np.asarray(self.coef, object) / np.asarray(self.stderr, object),
        )

    @cached_property
    def p(self) -> Enclosed | None:
        """Two-sided, from Student's t on ``df`` degrees of freedom."""
        if self.cov is None or not self._rss:
            return None
        squares = self.coef.entries() ** 2 / self.cov.entries().diagonal()
        return Enclosed(squares.shape, lambda: [f_tail(f, 1, self.df) for f in squares])

    @cached_property
    def ci(self) -> Enclosed | None:
        """The 95% intervals, as a (low, high) row for each coefficient."""
        if self.cov is None:
            return None
        b, variances = self.coef.entries(), self.cov.entries().diagonal()
        return Enclosed(
            (len(b), 2),
            lambda: b[:, None] + np.outer(_roots(variances) * t_quantile(self.df), [-1, 1]),
        )

    @cached_property
    def leverage(self) -> Rational:
        data = self.data
        leverage = self._spread(data.design(data.X)[:, self.basis])
        if data.weights is not None:
            leverage *= rationals(data.weights)
        proofs.check_leverage(leverage, self.rank)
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
        if not (self._rss and lost > 0):
            return None
        return Rational((larger_rss - self._rss) / lost / (self._rss / self.df))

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


def ols_inference(
    X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> Inference:
    """Fit one output by least squares, and offer the statistics of the fit.

    >>> fit = ols_inference([0, 1, 2], [1, 2, 2], intercept="first")
    >>> fit.sigma2, fit.r2, fit.leverage, fit.stderr[1].exact
    (1/6, 3/4, [5/6, 1/3, 5/6], sqrt(3)/6)
    """
    fit = ols(X, y, weights=weights, intercept=intercept)
    data, constant = fit.data, intercept != "none"
    if data.many:
        raise InputError(f"y must be a vector for inference; its shape is {data.Y.shape}")
    n = len(data.X) if data.weights is None else int(np.count_nonzero(data.weights))
    return Inference(**vars(fit), n=n, centred=constant, constant=int(constant))


def _roots(values: Array) -> Array:
    return elementwise(lambda value: arb(value).sqrt(), values)
