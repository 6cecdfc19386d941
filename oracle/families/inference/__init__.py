"""Standard errors, tests and intervals of least squares."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...answer import WITNESS, Check, Field, checked, public
from ...errors import InputError
from ...exact.numbers import array, rationals
from ...exact.values import Enclosed, Rational
from ...rows.data import Data, Intercept
from ..least_squares import LeastSquares
from . import check, solve

__all__ = ["Inference", "ols_inference"]


class Inference(LeastSquares):
    """The statistics of a fit. One that is not defined is None."""

    _shown = "coef", "rss", "rank", "kernel", "n"
    coef, rss, basis = LeastSquares.coef, LeastSquares.rss, LeastSquares.basis

    n = Field[int](check.n)
    """The number of rows of positive weight."""
    constant = Field[int](check.constant)
    """The degrees of freedom that ``tss`` gives up: 1 with an intercept, else 0."""
    df = Field[int](check.df)
    tss = Field[Rational](check.tss)
    sigma2 = Field[Rational | None](check.sigma2, rss)
    r2 = Field[Rational | None](check.r2, rss)
    adj_r2 = Field[Rational | None](check.adj_r2, rss)
    f = Field[Rational | None](check.f, rss)
    unscaled = Field[Rational](check.unscaled, basis)
    """``(XᵀWX)⁻¹``. Without full rank, that of the columns in ``basis``."""
    cov = Field[Rational | None](check.cov, unscaled, sigma2)
    stderr = Field[Enclosed | None](check.stderr, sigma2)
    t = Field[Enclosed | None](check.t, coef, stderr, rss)
    p = Field[Enclosed | None](check.p, t)
    """Two-sided, from Student's t on ``df`` degrees of freedom."""
    ci = Field[Enclosed | None](check.ci, coef, stderr, WITNESS)
    """The 95% intervals, as a (low, high) row for each coefficient."""
    leverage = Field[Rational](check.leverage, unscaled, basis)

    def prediction_variance(self, X: Any) -> Rational:
        """Return ``σ²(1 + x₀ᵀ(XᵀWX)⁻¹x₀)`` for a new row of weight 1, or for each of a matrix.

        >>> ols_inference([0, 1, 2], [1, 2, 2], intercept="first").prediction_variance([3])
        5/9
        """
        if not np.all(unique := self.predict(X).unique):
            row = np.argmin(unique)
            raise InputError(f"row {row} of X has no unique prediction, and so no variance")
        if not self.df:
            raise InputError("σ² is not defined: there are no more rows than the rank")
        X, single = self.data.read_rows(X)
        found, needs = (
            self._solution.prediction_variance(X),
            (self.unscaled, self.basis, self.sigma2),
        )
        values: Rational = checked(found, check.prediction_variance, self._problem, *needs, X)
        return values[0] if single else values

    def nested_f(self, dropped: Any) -> Rational:
        """Return the F statistic against the model without these columns of ``X``, from 0.

        >>> ols_inference([0, 1, 2], [1, 2, 2], intercept="first").nested_f([0])
        3
        """
        f: Rational = self._nested(dropped, self._solution.nested_f, check.nested_f)
        return f

    def nested_p(self, dropped: Any) -> Enclosed:
        """Return the p-value of ``nested_f``."""
        p: Enclosed = self._nested(dropped, self._solution.nested_p, check.nested_p)
        return p

    def _nested(self, dropped: Any, find: Callable[[list[int]], Any], test: Check) -> Any:
        columns, named = (
            range(self.data.X.shape[1]),
            list(rationals(array("dropped", dropped)).flat),
        )
        for j in named:
            if j not in columns:
                raise InputError(f"dropped: X has {len(columns)} columns, and none is number {j}")
        kept = [j for j in columns if j not in named]
        return checked(find(kept), test, self._problem, self.rss, kept)


def restated(fit: Inference, *, n: int | None = None, constant: int | None = None) -> Inference:
    """Return the statistics in another convention.

    ``n`` replaces the number of rows. With ``constant``, TSS is about the mean even without an
    intercept, and gives up that many degrees of freedom.
    """
    changes: dict[str, Any] = {} if n is None else {"rows": n}
    if constant is not None:
        data = fit.data
        mean = Data.read(np.empty((len(data.X), 0)), data.Y[:, 0], data.weights, "first")
        changes |= {"null": mean, "constant": constant}
    return Inference(replace(fit._problem, **changes), replace(fit._solution, **changes))


@public
def ols_inference(
    X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> Inference:
    """Fit one output by least squares, and offer the statistics of the fit.

    >>> fit = ols_inference([0, 1, 2], [1, 2, 2], intercept="first")
    >>> fit.sigma2, fit.r2, fit.leverage, fit.stderr[1].exact
    (1/6, 3/4, [5/6, 1/3, 5/6], sqrt(3)/6)
    """
    data, constant = Data.read(X, y, weights, intercept), int(intercept != "none")
    if data.many:
        raise InputError(f"y must be a vector for inference; its shape is {data.Y.shape}")
    convention = data.n, data, constant
    return Inference(check.Model(data, *convention), solve.statistics(data, *convention))
