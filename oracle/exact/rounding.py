"""Correct rounding of rationals to floats: to nearest, ties to even."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from .numbers import Array, rationals


def rounded(values: Array, dtype: Any = np.float64) -> Array:
    """Round each entry once. Past the largest float the result is infinite.

    >>> rounded(np.array([fmpq(1, 3), fmpq(10) ** 400]))
    array([0.33333333,        inf])
    """
    entries = rationals(values).flat
    if np.dtype(dtype) == np.float64:
        floats = [_double(value) for value in entries]
    else:
        floats = [_any_width(value, np.finfo(dtype)) for value in entries]
    return np.array(floats, dtype).reshape(values.shape)


def _double(value: fmpq) -> float:
    try:
        return int(value.numerator) / int(value.denominator)  # Python rounds this correctly
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _any_width(value: fmpq, info: "np.finfo[Any]") -> Any:
    """Round directly, since going through float64 would round twice."""
    exact = Fraction(int(value.numerator), int(value.denominator))
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    exponent -= abs(exact) < Fraction(2) ** exponent
    last_place = max(exponent, info.minexp) - info.nmant
    units = info.dtype.type(round(abs(exact) / Fraction(2) ** last_place))
    with np.errstate(over="ignore"):
        return np.ldexp(-units if exact < 0 else units, last_place)
