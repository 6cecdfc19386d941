"""Curves in one variable: polynomials, and five models that a transformation makes straight."""

from typing import Any

import numpy as np

from ...answer import Answer, Field, checked, public
from ...checks.regression import Regression
from ...errors import InputError
from ...exact.numbers import Array, array, rationals
from ...exact.values import Rational, Value
from ...rows.counts import read_count
from ...rows.data import Data
from ..least_squares import LeastSquares, Prediction
from ..least_squares.solve import least_squares
from . import check, solve
from .solve import Scale

__all__ = [
    "Curve",
    "Polynomial",
    "exponential",
    "logarithmic",
    "polynomial",
    "power",
    "reciprocal_input",
    "reciprocal_response",
]

MAX_DEGREE = 50

MAX_RECIPROCALS = 10_000
"""The most rows of a reciprocal model, whose fractions lengthen with each."""


class Polynomial(LeastSquares):
    """A least-squares fit on the powers of ``x``. The constant term is its intercept."""

    def predict(self, X: Any) -> Prediction:
        """Evaluate the polynomial at a point, or at each of a vector of points."""
        return super().predict(_powers(array("x", X), self.data.X.shape[1]))


@public
def polynomial(x: Any, y: Any, degree: Any, *, weights: Any = None) -> Polynomial:
    """Fit a polynomial, lowest power first. The powers of ``x`` are exact.

    >>> polynomial([0, 1, 2], [1, 2, 2], 2).coef
    [1, 3/2, -1/2]
    """
    order, data = read_count("degree", degree, MAX_DEGREE), _read(x, y, weights)
    data = Data.read(_powers(data.X[:, 0], order), data.per_output(data.Y), data.weights, "first")
    return Polynomial(Regression(data), least_squares(data))


def _powers(x: Array, degree: int) -> Array:
    check.powers(rationals(x), degree, columns := solve.powers(x, degree))
    return columns


def _read(x: Any, y: Any, weights: Any) -> Data:
    x, y = array("x", x), array("y", y)
    if not x.size or x.shape[1:] not in ((), (1,)) or not x.ndim:
        raise InputError(f"x must be a vector that is not empty; its shape is {x.shape}")
    if y.ndim and len(y) != len(x):
        raise InputError(f"x has {len(x)} rows but y has {len(y)}")
    return Data.read(x, y, weights)


class Curve(Answer):
    """The line ``v = α + βu`` of least squares, with ``u`` and ``v`` on the scales of the model.

    Its values are enclosed if either scale is logarithmic, and else rational. If ``x`` has only
    one value, every line through the mean point is a minimiser, and this is the level one.
    """

    _shown = "scales", "rank"
    scales: tuple[Scale, Scale]

    unique = Field[bool](check.unique)
    line = Field[Value](check.line)
    """``(α, β)``."""
    a = Field[Value](check.a, line)
    b = Field[Value](check.b, line)
    rss = Field[Value](check.rss, line)
    """The sum of squares that is minimised: that of ``v``."""
    original_rss = Field[Value](check.original_rss, line)
    """The sum of squares of ``y − ŷ``, which other values of ``a`` and ``b`` make smaller."""
    fitted = Field[Value](check.fitted, line)
    pole = Field[Rational | None](check.pole, line)
    """``−a/b``, where ``1/(a + bx)`` is infinite. The other models have none."""

    def predict(self, x: Any) -> Value:
        """Evaluate the curve at a point, or at each of a vector of points."""
        x = rationals(array("x", x))
        _check_domain("x", x, self.scales[0])
        values: Value = checked(
            self._solution.predict(x), check.on_curve, self._problem, self.line, x
        )
        return values

    def __iter__(self) -> Any:
        return iter((self.a, self.b))


def _check_domain(name: str, values: Array, scale: Scale) -> None:
    if scale != "plain":
        for index in np.argwhere(values <= 0 if scale == "log" else values == 0)[:1].tolist():
            value, what = float(values[tuple(index)]), scale.replace("log", "logarithm")
            raise InputError(f"{name}{index or ''} is {value:g}, which has no {what}")


def _curve(x: Any, y: Any, weights: Any, of_x: Scale, of_y: Scale) -> Curve:
    data, scales = _read(x, y, weights), (of_x, of_y)
    if data.many:
        raise InputError(f"y must be a vector; its shape is {data.Y.shape}")
    if "reciprocal" in scales and len(data.X) > MAX_RECIPROCALS:
        raise InputError(f"x has {len(data.X)} rows; the limit is {MAX_RECIPROCALS}")
    _check_domain("x", data.X[:, 0], of_x)
    _check_domain("y", data.Y[:, 0], of_y)
    return Curve(check.Transformed(data, scales), solve.Line(data, scales), scales=scales)


@public
def power(x: Any, y: Any, *, weights: Any = None) -> Curve:
    """Fit ``y = a·xᵇ`` by least squares of ``log y`` on ``log x``.

    >>> [float(value) for value in power([1, 2, 4], [3, 12, 48])]
    [3.0, 2.0]
    """
    return _curve(x, y, weights, "log", "log")


@public
def exponential(x: Any, y: Any, *, weights: Any = None) -> Curve:
    """Fit ``y = a·bˣ`` by least squares of ``log y`` on ``x``.

    >>> [float(value) for value in exponential([0, 1, 2], [2, 6, 18])]
    [2.0, 3.0]
    """
    return _curve(x, y, weights, "plain", "log")


@public
def logarithmic(x: Any, y: Any, *, weights: Any = None) -> Curve:
    """Fit ``y = a + b·log x`` by least squares.

    >>> round(1 / float(logarithmic([1, 2, 4], [5, 6, 7]).b), 4)  # log 2
    0.6931
    """
    return _curve(x, y, weights, "log", "plain")


@public
def reciprocal_input(x: Any, y: Any, *, weights: Any = None) -> Curve:
    """Fit ``y = a + b/x`` by least squares.

    >>> tuple(reciprocal_input([1, 2, 4], [5, 3, 2]))
    (1, 4)
    """
    return _curve(x, y, weights, "reciprocal", "plain")


@public
def reciprocal_response(x: Any, y: Any, *, weights: Any = None) -> Curve:
    """Fit ``y = 1/(a + bx)`` by least squares of ``1/y`` on ``x``.

    >>> fit = reciprocal_response([0, 1, 2], [1, "1/2", "1/4"])
    >>> fit.a, fit.b, fit.pole
    (5/6, 3/2, -5/9)
    """
    return _curve(x, y, weights, "plain", "reciprocal")
