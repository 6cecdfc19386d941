"""What the methods of derived directions share: they centre, and start from least squares."""

from typing import Any

import numpy as np

from ...errors import InputError
from ...exact.derived import derived
from ...exact.linalg import zeros
from ...exact.numbers import Array
from ...exact.values import Rational, Value
from ...rows.data import Data, Intercept
from ..least_squares.solve import LeastSquares, from_gram

MAX_COLUMNS = 64
"""The most predictors, and the most outputs. The work grows about as the fifth power."""


def centred_fit(X: Any, y: Any, weights: Any, intercept: Intercept) -> LeastSquares:
    """Validate the data, and return their least-squares fit of least norm."""
    if intercept == "none":
        raise InputError("this method always centres: the intercept is first or last, not none")
    data = Data.read(X, y, weights, intercept)
    for name, width in ("X", data.X.shape[1]), ("y", data.Y.shape[1]):
        if width > MAX_COLUMNS:
            raise InputError(f"{name} has {width} columns; the limit is {MAX_COLUMNS}")
    return from_gram(data)


def slopes_of(fit: LeastSquares) -> Array:
    """Return the slopes, with a column for each output."""
    slopes: Array = fit.coef.entries().reshape(len(fit.coef), -1)[fit.data.slopes]
    return slopes


def completed(data: Data, change: Value) -> Value:
    """Add the fit of the constant ``ȳ`` to slopes that ``data.directions`` has completed."""
    constant = data.coefficients(zeros(data.X.shape[1], data.Y.shape[1]))
    coef = derived(np.add, Rational(constant), change)
    return coef if data.many else coef[:, 0]
