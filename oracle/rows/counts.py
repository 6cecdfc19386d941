"""Validates an argument that counts something."""

from typing import Any

from ..errors import InputError
from ..exact.numbers import array, rationals


def read_count(name: str, value: Any, most: int | None = None, least: int = 0) -> int:
    """Return a whole number from ``least`` to ``most``, or raise InputError."""
    number = rationals(array(name, value))
    if not number.ndim and number.item().denominator == 1:
        count = int(number.item().numerator)
        if least <= count and (most is None or count <= most):
            return count
    end = "up" if most is None else f"to {most:,}"
    raise InputError(f"{name} must be a whole number from {least} {end}, not {value}")
