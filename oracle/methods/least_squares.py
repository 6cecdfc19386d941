"""Ordinary, weighted and least-norm least squares."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..data import Data, Intercept
from ..errors import InputError
from ..linalg import independent_columns, product, solve, zeros
from ..numbers import Array, array, rationals
from ..proofs import least_squares as proofs
from ..values import Rational

__all__ = ["LeastSquares", "min_norm", "ols", "wls"]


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
class LeastSquares:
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
        design, Y = data.design(rationals(data.X)), rationals(data.Y)
        residuals = Y - product(design, self._columns)
        proofs.check_residuals(design, Y, data.weights, residuals, self.rss.entries().reshape(-1))
        if data.weights is not None:
            idle = data.weights == 0
            proofs.check_predictions(design[idle], self._columns, Y[idle] - residuals[idle])
        return Rational(data.per_output(residuals))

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
        rows, p = array("X", X), self.data.X.shape[1]
        if rows.ndim > 2 or np.atleast_1d(rows).shape[-1] != p:
            raise InputError(f"the fit has {p} predictors, but X has shape {rows.shape}")
        design, kernel = self.data.design(np.atleast_2d(rationals(rows))), self.kernel.entries()
        values = product(design, self._columns)
        unique = (product(design, kernel) == 0).all(axis=1)
        proofs.check_predictions(design, self._columns, values)
        proofs.check_uniqueness(design, kernel, unique)
        values = self.data.per_output(values)
        if rows.ndim == 2:
            return Prediction(values, unique)
        return Prediction(values[0], bool(unique[0]))

    @property
    def _columns(self) -> Array:
        return self.coef.entries().reshape(len(self.coef), -1)


def ols(X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none") -> LeastSquares:
    """Minimise ``‖y − Xb‖²`` exactly, at any rank. A 2-D ``y`` is many outputs.

    >>> fit = ols([[1, 0], [1, 1], [1, 2]], [1, 2, 2])
    >>> fit.coef, fit.residuals, fit.rss
    ([7/6, 1/2], [-1/6, 1/3, -1/6], 1/6)
    """
    data = Data.read(X, y, weights, intercept)
    moments = data.moments
    slopes, independent, kernel = _least_norm(moments.xx, moments.xy)
    rss = moments.yy.diagonal() - (moments.xy * slopes).sum(axis=0)
    coef, kernel = data.coefficients(slopes), data.directions(kernel)
    dependent = {data.slopes.start + j for j in range(len(slopes)) if j not in independent}
    basis = tuple(j for j in range(len(coef)) if j not in dependent)

    proofs.check_minimiser(data.gram, coef, rss)
    proofs.check_kernel(data.gram, basis, kernel)
    proofs.check_least_norm(coef[data.slopes], kernel[data.slopes])
    coef, rss = data.per_output(coef), data.per_output(rss)
    return LeastSquares(Rational(coef), Rational(rss), len(basis), Rational(kernel), basis, data)


def wls(X: Any, y: Any, w: Any, *, intercept: Intercept = "none") -> LeastSquares:
    """Minimise ``Σ wᵢrᵢ²`` exactly.

    >>> wls([[1], [1]], [0, 1], [1, 2]).coef
    [2/3]
    """
    return ols(X, y, weights=w, intercept=intercept)


def min_norm(X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none") -> LeastSquares:
    """Find the least-squares solution of least norm, the intercept left out of the norm.

    >>> min_norm([[1, 2], [1, 2], [1, 2]], [1, 2, 3]).coef
    [2/5, 4/5]
    """
    return ols(X, y, weights=weights, intercept=intercept)


def _least_norm(xx: Array, xy: Array) -> tuple[Array, list[int], Array]:
    """Solve ``xx·b = xy``. Return the shortest ``b``, the independent columns and the kernel."""
    p = len(xx)
    try:
        return solve(xx, xy), list(range(p)), zeros(p, 0)
    except ZeroDivisionError:
        independent, kernel = independent_columns(xx)
    # The shortest solution lies in the range of xx, which its independent columns span.
    span = xx[:, independent]
    return product(span, solve(product(span.T, span), xy[independent])), independent, kernel
