"""Polynomials, and the curves that become a line when ``x`` or ``y`` is transformed."""

from typing import Any

import numpy as np
import sympy

from ..errors import InputError
from .core.algebra import Array, cancelled, least_norm, symbols_in
from .core.answer import Answer
from .core.data import Data
from .core.inputs import array, at_most, count
from .core.numerics import DIGITS, context
from .least_squares import freedom

__all__ = [
    "exponential",
    "logarithmic",
    "polynomial",
    "power",
    "reciprocal_input",
    "reciprocal_response",
]


def polynomial(x: Any, y: Any, degree: Any, *, weights: Any = None) -> Answer:
    """Regress ``y`` on ``1, x, x², …``. As with an intercept, the constant is left out of the norm.

    >>> polynomial([0, 1, 2], [1, 2, 2], 2).coef
    [1, 3/2, -1/2]
    """
    at_most(10, degree := count("degree", degree), "as the degree")

    def powers(x: Any, *ndims: int) -> Array:
        return array("x", x, *ndims, symbols=True)[..., None] ** np.arange(degree + 1, dtype=object)

    data = Data(powers(x, 1), y, weights, "none", columns=11, symbols=True)
    at_most(100, len(data.X), "rows")
    B = least_norm(data.G, data.S, counted=slice(1, None))
    return data.fit(B, predict=lambda x: data.per_output(powers(x, 0, 1) @ B), **freedom(data))


def power(x: Any, y: Any, *, weights: Any = None, digits: int = DIGITS) -> Answer:
    """Fit ``y = a·xᵇ``, as the line ``log y = log a + b·log x``.

    >>> power([1, 2, 4], [3, 12, 48], digits=5)
    Answer(a=3.0000, b=2.0000)
    """
    return _curve(x, y, weights, digits, x_scale="log", y_scale="log", a_scale="log")


def exponential(x: Any, y: Any, *, weights: Any = None, digits: int = DIGITS) -> Answer:
    """Fit ``y = a·bˣ``, as the line ``log y = log a + x·log b``.

    >>> exponential([0, 1, 2], [2, 6, 18], digits=5)
    Answer(a=2.0000, b=3.0000)
    """
    return _curve(x, y, weights, digits, y_scale="log", a_scale="log", b_scale="log")


def logarithmic(x: Any, y: Any, *, weights: Any = None, digits: int = DIGITS) -> Answer:
    """Fit ``y = a + b·log x``.

    >>> logarithmic([1, 2, 4], [1, 2, 3], digits=5)
    Answer(a=1.0000, b=1.4427)
    """
    return _curve(x, y, weights, digits, x_scale="log")


def reciprocal_input(x: Any, y: Any, *, weights: Any = None) -> Answer:
    """Fit ``y = a + b/x``.

    >>> reciprocal_input([1, 2, 4], [5, 3, 2])
    Answer(a=1, b=4)
    """
    return _curve(x, y, weights, DIGITS, x_scale="reciprocal")


def reciprocal_response(x: Any, y: Any, *, weights: Any = None) -> Answer:
    """Fit ``y = 1/(a + bx)``, as the line ``1/y = a + bx``.

    >>> reciprocal_response([0, 1, 2], [1, "1/2", "1/4"])
    Answer(a=5/6, b=3/2)
    """
    return _curve(x, y, weights, DIGITS, y_scale="reciprocal")


def _curve(x: Any, y: Any, weights: Any, digits: int, **scales: str) -> Answer:
    """Fit a line to ``u`` and ``v``, which are ``x`` and ``y`` on their scales.

    If ``x`` has only one value, the line is the level one.
    """
    data = Data(x := array("x", x, 1, symbols=True), y, weights, "first", columns=1, symbols=True)
    data.need_one_output()
    data.limit_symbols(data.Y)
    at_most(4 if symbols_in(x, data.Y, data.w) else 50, len(x), "rows")
    y, mp = data.Y[:, 0], context(digits, x, data.Y, data.w)

    def change(name: str, value: Any, back: bool = False) -> Any:
        """Take a value to the scale on which ``name`` is fitted, or back from it."""
        scale, library = scales.get(f"{name}_scale"), sympy if symbols_in(value) else mp
        if scale == "reciprocal":
            if cancelled(value) == 0:
                raise InputError(
                    "the curve has a pole at x" if back else f"{name} must not be zero"
                )
            return 1 / value
        if scale == "log" and not back and value.is_nonpositive:
            raise InputError(f"{name} must be positive, but it holds {value}")
        return (library.exp if back else library.log)(value) if scale else value

    to = np.frompyfunc(change, 2, 1)
    u, v = to("x", x), to("y", y)
    du, dv = u - data.mean(u), v - data.mean(v)
    b = cancelled(data.inner(du, dv) / data.inner(du, du)) if data.rank == 2 else sympy.S.Zero
    a = cancelled(data.mean(v - b * u))

    def predict(x: Any) -> Array:
        line = a + b * to("x", array("x", x, 0, 1, symbols=True))
        return np.frompyfunc(change, 3, 1)("y", line, True)

    return Answer(
        "a b",
        digits,
        a=change("a", a, back=True),
        b=change("b", b, back=True),
        line=[a, b],
        rss=lambda: data.w @ (v - a - b * u) ** 2,
        fitted=lambda: predict(x),
        original_rss=lambda: data.w @ (y - predict(x)) ** 2,
        predict=predict,
        pole=-a / b if scales.get("y_scale") == "reciprocal" and b else None,
        rank=data.rank,
        unique=data.rank == 2,
    )
