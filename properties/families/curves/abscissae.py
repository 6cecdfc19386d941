"""Values of ``x`` on which code that fits a curve goes wrong."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ....oracle.exact.numbers import Floats
from ...core.recipe import Draw
from ...generate.quantities import Quantity

Abscissae: TypeAlias = Callable[[Draw, int], Floats]
"""Draws this many."""


def general(draw: Draw, n: int) -> Floats:
    z = draw.normal(n)
    return draw.either(z, z + 2, np.exp(z / 2), draw.rng.uniform(0, 3, n), np.round(2 * z, 1))


def grid(draw: Draw, n: int) -> Floats:
    """Evenly spaced, rising or falling."""
    low, high = draw.pick((0, 1), (-1, 1), (1, 3), (-3, -1), (0, n - 1), (1, n))
    x = np.linspace(low, high, n)
    return draw.either(x, x, x[::-1])


def whole(draw: Draw, n: int) -> Floats:
    """Small, with repeats."""
    return draw.whole(*draw.pick((-2, 2), (0, 4), (1, 5), (1, 9)), n)


def geometric(draw: Draw, n: int) -> Floats:
    return np.asarray(draw.pick(2.0, 1.5, 10.0) ** draw.whole(-2, 2, n))


def outlying(draw: Draw, n: int) -> Floats:
    x = general(draw, n)
    x[draw.between(0, n - 1)] *= draw.pick(10, -30, 0.05)
    return x


def small_or_large(draw: Draw, n: int) -> Floats:
    return general(draw, n) * float(draw.pick(0.02, 0.1, 30, 200))


def offset(draw: Draw, n: int) -> Floats:
    """A mean far above the spread, such as that of years."""
    ratio = float(draw.severity(1, draw.pick(3, 5, 9)))
    return draw.either(draw.normal(n) + ratio, 1 + draw.normal(n) / ratio)


def measured(*kinds: Quantity) -> Abscissae:
    """Values of one of these quantities, often in rising order."""

    def abscissae(draw: Draw, n: int) -> Floats:
        x = draw.pick(*kinds)(draw, draw.normal(n))
        return draw.either(x, np.sort(x))

    return abscissae


def extreme(draw: Draw, n: int) -> Floats:
    return general(draw, n) * float(draw.severity(1, draw.pick(3, 9)) ** draw.pick(-1, 1))
