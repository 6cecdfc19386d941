"""The line of least squares through transformed points, in fractions or in balls."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from flint import arb, ctx, fmpq

from ...errors import InputError
from ...exact.numbers import Array, objects, rational, rationals
from ...exact.values import Enclosed, Rational, Value, elementwise
from ...rows.data import Data
from ..least_squares.solve import least_squares

MAX_EXACT_TERMS = 50
"""Past this many rows, a sum of squares of ``y − 1/(a + bx)`` is enclosed and not written out."""

MAX_EXPONENT = 10**5
"""No exponential of more than this is written out."""

Scale: TypeAlias = Literal["plain", "log", "reciprocal"]


def powers(x: Array, degree: int) -> Array:
    return np.multiply.accumulate(np.repeat(rationals(x)[..., None], degree, axis=-1), axis=-1)


class Line:
    def __init__(self, data: Data, scales: tuple[Scale, Scale]) -> None:
        self.scales = scales
        self._x, self._y, self._w = rationals(data.X[:, 0]), rationals(data.Y[:, 0]), data.w
        counted = self._x[self._w > 0]  # each scale is one to one, so x decides the rank
        self.unique = bool((counted != counted[0]).any())
        self.rank = 1 + self.unique

    @cached_property
    def line(self) -> Value:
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
        def least(line: Array) -> Any:
            u, v = self._points()
            return self._squares(v) - line[0] * self._w.dot(v) - line[1] * self._w.dot(u * v)

        return self._value((), least)

    @cached_property
    def original_rss(self) -> Value:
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
        if self.scales[1] != "reciprocal":
            return None
        a, b = self.line.entries()
        return Rational(-a / b) if b else None

    def predict(self, x: Array) -> Value:
        return self._value(x.shape, lambda line: self._back(self._on(line, x)))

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
            line[0] = least_squares(Data.read(multiples, v, w, "first")).coef.entries()[0]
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
