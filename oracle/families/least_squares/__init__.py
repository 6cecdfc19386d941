"""Ordinary, weighted, least-norm and non-negative least squares."""

from typing import Any, Literal, overload

import numpy as np

from ...algorithms.fit import Solution
from ...answer import WITNESS, Field, Ranked, checked, public
from ...checks import fits
from ...checks.regression import Regression
from ...errors import InputError
from ...exact.values import Rational
from ...rows.data import Data, Intercept
from ..penalised import ConvexFit, even_fit
from . import check, solve

__all__ = ["LeastSquares", "min_norm", "nnls", "ols", "wls"]


class Prediction(Rational):
    """Predictions of the least-norm solution.

    ``unique`` says for each row whether every minimiser predicts the same there.
    """

    def __init__(self, entries: Any, unique: Any) -> None:
        super().__init__(entries)
        self.unique = unique

    def __repr__(self) -> str:
        return super().__repr__() + ("" if np.all(self.unique) else " (not unique)")


class LeastSquares(Ranked):
    """Every minimiser of ``Σ wᵢrᵢ²``: the set ``coef + kernel @ t``.

    ``rank``, ``kernel`` and ``basis`` count the intercept's column.
    """

    _shown: tuple[str, ...] = "coef", "rss", "rank", "kernel"

    coef = Field[Rational](check.coef, WITNESS, shape=fits.coef_shape, floats=fits.floats)
    """The minimiser of least norm, with the intercept left out of the norm."""
    rss = Field[Rational](check.rss, coef, shape=fits.rss_shape)
    kernel = Field[Rational](check.kernel, shape=check.kernel_shape)
    """A basis of the kernel, in columns."""
    unique = Field[bool](fits.full_rank)
    fitted = Field[Rational](fits.fitted, coef)
    """They are unique on the rows whose weight is not zero."""
    residuals = Field[Rational](fits.residuals, coef)

    @property
    def min_norm(self) -> Rational:
        return self.coef

    def predict(self, X: Any) -> Prediction:
        """Predict at one row of predictors, or at each row of a matrix.

        >>> fit = ols([2, 2, 2], [1, 2, 3], intercept="first")
        >>> fit.predict([2]), fit.predict([3])
        (2, 2 (not unique))
        """
        (X, single), problem = self.data.read_rows(X), self._problem
        values = checked(self._solution.predict(X), fits.predictions, problem, self.coef, X)
        unique = checked(self._solution.estimable(X), check.estimable, problem, self.kernel, X)
        if single:
            return Prediction(values.entries()[0], unique[0])
        return Prediction(values.entries(), np.array(unique, bool))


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
@public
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
    return LeastSquares(Regression(data), solve.least_squares(data))


@public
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


@public
def nnls(X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none") -> ConvexFit:
    """Minimise ``‖y − Xb‖²`` subject to ``b ≥ 0``. The intercept is free.

    >>> nnls([[1, 0], [1, 1], [1, 2]], [2, 2, 1]).coef
    [5/3, 0]
    """
    return even_fit(Data.read(X, y, weights, intercept), positive=True, halved=False)


@public
def min_norm(X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none") -> LeastSquares:
    """Find the least-squares solution of least norm, the intercept left out of the norm.

    >>> min_norm([[1, 2], [1, 2], [1, 2]], [1, 2, 3]).coef
    [2/5, 4/5]
    """
    return ols(X, y, weights=weights, intercept=intercept)


def design_basis(data: Data) -> tuple[int, ...]:
    """Return independent columns that span the design, the intercept's among them."""
    return Ranked(Regression(data), Solution(data)).basis
