"""Curves in one variable: polynomials, and five models that a transformation makes straight."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Literal, TypeAlias

import numpy as np
from flint import arb, ctx, fmpq

from ...errors import InputError
from ...exact.numbers import Array, array, objects, rational, rationals
from ...exact.values import Enclosed, Rational, Value, elementwise
from ...gate import Answer, proved
from ...rows.counts import read_count
from ...rows.data import Data
from ..least_squares import check as fits
from ..least_squares.solve import LeastSquares, Prediction, ols
from . import check as proofs

MAX_DEGREE = 50
MAX_RECIPROCALS = 10_000
"""The most rows of a reciprocal model, whose fractions lengthen with each."""
MAX_EXACT_TERMS = 50
"""Past this many rows, a sum of squares of ``y − 1/(a + bx)`` is enclosed and not written out."""
MAX_EXPONENT = 10**5
"""No exponential of more than this is written out."""

Scale: TypeAlias = Literal["plain", "log", "reciprocal"]


@dataclass(frozen=True, eq=False)
class Polynomial(LeastSquares):
    """A least-squares fit on the powers of ``x``. The constant term is its intercept."""

    def predict(self, X: Any) -> Prediction:
        """Evaluate the polynomial at a point, or at each of a vector of points."""
        return super().predict(_powers(array("x", X), len(self.coef) - 1))


@proved(fits.Polynomial)
def polynomial(x: Any, y: Any, degree: Any, *, weights: Any = None) -> Polynomial:
    """Fit a polynomial, lowest power first. The powers of ``x`` are exact.

    >>> polynomial([0, 1, 2], [1, 2, 2], 2).coef
    [1, 3/2, -1/2]
    """
    order, data = read_count("degree", degree, MAX_DEGREE), _read(x, y, weights)
    X, Y = _powers(data.X[:, 0], order), data.per_output(data.Y)
    return Polynomial(**vars(ols(X, Y, weights=data.weights, intercept="first")))


def _powers(x: Array, degree: int) -> Array:
    return np.multiply.accumulate(np.repeat(rationals(x)[..., None], degree, axis=-1), axis=-1)


def _read(x: Any, y: Any, weights: Any) -> Data:
    x, y = array("x", x), array("y", y)
    if not x.size or x.shape[1:] not in ((), (1,)) or not x.ndim:
        raise InputError(f"x must be a vector that is not empty; its shape is {x.shape}")
    if y.ndim and len(y) != len(x):
        raise InputError(f"x has {len(x)} rows but y has {len(y)}")
    return Data.read(x, y, weights)


@dataclass(frozen=True, eq=False)
class Curve(Answer):
    """The line ``v = α + βu`` of least squares, with ``u`` and ``v`` on the scales of the model.

    Its values are enclosed if either scale is logarithmic, and else rational. If ``x`` has only
    one value, every line through the mean point is a minimiser, and this is the level one.
    """

    scales: tuple[Scale, Scale]
    rank: int
    data: Data = field(repr=False)
    _x: Array = field(repr=False)
    _y: Array = field(repr=False)
    _w: Array = field(repr=False)

    @property
    def unique(self) -> bool:
        return self.rank == 2

    @cached_property
    def line(self) -> Value:
        """``(α, β)``."""
        return Enclosed((2,), self._solve) if "log" in self.scales else Rational(self._solve())

    @cached_property
    def a(self) -> Value:
        return self._value((), lambda line: _exp(line[0]) if self.scales[1] == "log" else line[0])

    @cached_property
    def b(self) -> Value:
        base = self.scales == ("plain", "log")
        return self._value((), lambda line: _exp(line[1]) if base else line[1])

    @cached_property
    def rss(self) -> Value:
        """The sum of squares that is minimised: that of ``v``."""

        def least(line: Array) -> Any:
            u, v = self._points()
            return self._squares(v) - line[0] * self._w.dot(v) - line[1] * self._w.dot(u * v)

        return self._value((), least)

    @cached_property
    def original_rss(self) -> Value:
        """The sum of squares of ``y − ŷ``, which other values of ``a`` and ``b`` make smaller."""

        def squares(line: Array) -> Any:
            return self._squares(self._y - self._back(self._on(line)))

        if self.scales[1] == "plain":
            return self.rss
        if len(self._x) <= MAX_EXACT_TERMS:
            return self._value((), squares)
        return Enclosed((), lambda: squares(self.line.entries(ctx.prec) * arb(1)))

    @cached_property
    def fitted(self) -> Value:
        return self.predict(self._x)

    @cached_property
    def pole(self) -> Rational | None:
        """``−a/b``, where ``1/(a + bx)`` is infinite. The other models have none."""
        if self.scales[1] != "reciprocal":
            return None
        a, b = self.line.entries()
        return Rational(-a / b) if b else None

    def predict(self, x: Any) -> Value:
        """Evaluate the curve at a point, or at each of a vector of points."""
        points = rationals(array("x", x))
        _check_domain("x", points, self.scales[0])
        return self._value(points.shape, lambda line: self._back(self._on(line, points)))

    def __iter__(self) -> Any:
        return iter((self.a, self.b))

    def _value(self, shape: tuple[int, ...], of_line: Callable[[Array], Any]) -> Value:
        if "log" in self.scales:
            return Enclosed(shape, lambda: of_line(self.line.entries(ctx.prec)))
        return Rational(of_line(self.line.entries()))

    def _points(self) -> tuple[Array, Array]:
        return straightened(self._x, self.scales[0]), straightened(self._y, self.scales[1])

    def _on(self, line: Array, x: Array | None = None) -> Array:
        return np.asarray(
            line[0] + line[1] * straightened(self._x if x is None else x, self.scales[0])
        )

    def _back(self, v: Array) -> Array:
        if self.scales[1] == "reciprocal":
            for index in np.argwhere(v == 0)[:1].tolist():
                raise InputError(f"x{index or ''} is at the pole of the fitted curve")
        return elementwise(_exp, v) if self.scales[1] == "log" else straightened(v, self.scales[1])

    def _squares(self, residuals: Array) -> Any:
        return self._w.dot(residuals * residuals)

    def _solve(self) -> Array:
        """Evaluate the closed form, in fractions or in balls that hold the true line.

        It uses only sums of short terms: a mean of reciprocals is as long as all of them together.
        """
        (u, v), w = self._points(), self._w
        total, slope = w.sum(), fmpq(0)
        u_mean, v_mean = w.dot(u) / total, w.dot(v) / total
        if self.unique:
            spread = self._squares(u) / total - u_mean * u_mean
            slope = (w.dot(u * v) / total - u_mean * v_mean) / spread
        line = np.array([v_mean - slope * u_mean, slope], object)
        if (
            self.scales == ("log", "plain")
            and (multiples := _multiples_of_one_log(self._x)) is not None
        ):
            # α is then a fraction, whose rounding no ball could decide if it were a tie.
            line[0] = ols(multiples, v, weights=w, intercept="first").coef.entries()[0]
        return line


def straightened(values: Array, scale: Scale) -> Array:
    """Put fractions or balls on a scale. A logarithm is a ball, at the working precision."""
    if scale == "plain":
        return values
    return elementwise((lambda z: arb(z).log()) if scale == "log" else (lambda z: 1 / z), values)


def _multiples_of_one_log(x: Array) -> Array | None:
    """Return short fractions ``k`` with ``log x = k·log g``, if there are such.

    >>> _multiples_of_one_log(rationals(np.array([1.0, 4.0, 8.0]))).tolist()
    [0, 1, 3/2]
    """
    g, multiples = next((value for value in x if value != 1), fmpq(2)), []
    for value in x:
        ratio = arb(value).log() / arb(g).log()
        if not abs(ratio) < 1000:
            return None
        k = rational(Fraction(float(ratio)).limit_denominator(64))
        if not ratio.overlaps(arb(k)) or value ** int(k.denominator) != g ** int(k.numerator):
            return None
        multiples.append(k)
    return objects(multiples, x.shape)


def _exp(value: fmpq | arb) -> arb:
    if abs(float(arb(value))) > MAX_EXPONENT:
        raise InputError(f"exp({float(value):.3g}) is past the limit of exp(±{MAX_EXPONENT})")
    return arb(value).exp()


def _check_domain(name: str, values: Array, scale: Scale) -> None:
    if scale != "plain":
        for index in np.argwhere(values <= 0 if scale == "log" else values == 0)[:1].tolist():
            value, what = float(values[tuple(index)]), scale.replace("log", "logarithm")
            raise InputError(f"{name}{index or ''} is {value:g}, which has no {what}")


def _curve(x: Any, y: Any, weights: Any, *scales: Scale) -> Curve:
    data = _read(x, y, weights)
    if data.many:
        raise InputError(f"y must be a vector; its shape is {data.Y.shape}")
    if "reciprocal" in scales and len(data.X) > MAX_RECIPROCALS:
        raise InputError(f"x has {len(data.X)} rows; the limit is {MAX_RECIPROCALS}")
    x, y = rationals(data.X[:, 0]), rationals(data.Y[:, 0])
    _check_domain("x", x, scales[0])
    _check_domain("y", y, scales[1])
    w = rationals(np.ones(len(x)) if data.weights is None else data.weights)
    counted = x[w > 0]  # each scale is one to one, so x decides the rank
    return Curve((scales[0], scales[1]), 1 + bool((counted != counted[0]).any()), data, x, y, w)


@proved(partial(proofs.Curve, ("log", "log")))
def power(x: Any, y: Any, *, weights: Any = None) -> Curve:
    """Fit ``y = a·xᵇ`` by least squares of ``log y`` on ``log x``.

    >>> [float(value) for value in power([1, 2, 4], [3, 12, 48])]
    [3.0, 2.0]
    """
    return _curve(x, y, weights, "log", "log")


@proved(partial(proofs.Curve, ("plain", "log")))
def exponential(x: Any, y: Any, *, weights: Any = None) -> Curve:
    """Fit ``y = a·bˣ`` by least squares of ``log y`` on ``x``.

    >>> [float(value) for value in exponential([0, 1, 2], [2, 6, 18])]
    [2.0, 3.0]
    """
    return _curve(x, y, weights, "plain", "log")


@proved(partial(proofs.Curve, ("log", "plain")))
def logarithmic(x: Any, y: Any, *, weights: Any = None) -> Curve:
    """Fit ``y = a + b·log x`` by least squares.

    >>> round(1 / float(logarithmic([1, 2, 4], [5, 6, 7]).b), 4)  # log 2
    0.6931
    """
    return _curve(x, y, weights, "log", "plain")


@proved(partial(proofs.Curve, ("reciprocal", "plain")))
def reciprocal_input(x: Any, y: Any, *, weights: Any = None) -> Curve:
    """Fit ``y = a + b/x`` by least squares.

    >>> tuple(reciprocal_input([1, 2, 4], [5, 3, 2]))
    (1, 4)
    """
    return _curve(x, y, weights, "reciprocal", "plain")


@proved(partial(proofs.Curve, ("plain", "reciprocal")))
def reciprocal_response(x: Any, y: Any, *, weights: Any = None) -> Curve:
    """Fit ``y = 1/(a + bx)`` by least squares of ``1/y`` on ``x``.

    >>> fit = reciprocal_response([0, 1, 2], [1, "1/2", "1/4"])
    >>> fit.a, fit.b, fit.pole
    (5/6, 3/2, -5/9)
    """
    return _curve(x, y, weights, "plain", "reciprocal")
