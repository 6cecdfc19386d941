"""A recipe draws problems of one kind, and says how many of them a deck holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ...oracle.exact.numbers import Floats
from .definition import Options
from .thresholds import PRECISIONS, Class


class Draw:
    """A random generator that knows the options for which it draws."""

    def __init__(self, rng: np.random.Generator, options: Options) -> None:
        self.rng, self.options = rng, options
        self.ones = options.ones
        self.precision = PRECISIONS[options.dtype]

    def pick(self, *choices: Any) -> Any:
        return choices[self.rng.integers(len(choices))]

    def either(self, *choices: Floats | Callable[[], Floats]) -> Floats:
        """Pick an array. One that is costly may be given as a function."""
        choice = choices[self.rng.integers(len(choices))]
        return choice() if callable(choice) else choice

    def between(self, low: int, high: int) -> int:
        """Draw a whole number, both ends included."""
        return int(self.rng.integers(low, high + 1))

    def normal(self, *shape: int) -> Floats:
        return self.rng.standard_normal(shape)

    def whole(self, low: int, high: int, *shape: int) -> Floats:
        return self.rng.integers(low, high + 1, shape).astype(float)

    def decades(self, low: float, high: float, *shape: int) -> Any:
        """Draw powers of ten, with exponents uniform between the two."""
        return 10.0 ** self.rng.uniform(low, high, shape or None)

    def severity(self, low: float, high: float, *shape: int) -> Any:
        """As ``decades``, with exponents meant for float64 and shrunk to suit the dtype."""
        share = np.log(self.precision.unit) / np.log(PRECISIONS["float64"].unit)
        return self.decades(low * share, high * share, *shape)

    def shape(self, least_columns: int = 1) -> tuple[int, int]:
        """Draw a small tall shape. There are few, so that each comes up again."""
        p = max(least_columns, self.pick(1, 2, 2, 3, 3, 4, 5, 6))
        return max(self.pick(4, 6, 8, 12, 20, 30), p + self.ones + 1), p


Drawn: TypeAlias = Mapping[str, Any]
"""Arguments by name."""
Design: TypeAlias = Callable[[Draw], Floats]
Companion: TypeAlias = Callable[[Draw, Floats], Floats]
"""Draws a response or weights to go with ``X``."""


@dataclass(frozen=True)
class Recipe:
    name: str
    target: Class
    """A draw is kept if the exam puts it in this class."""
    quota: int
    design: Design
    response: Companion
    weights: Companion
    when: Callable[[Options], object]
    """The options under which it can land in its class."""
    also: tuple[Class, ...] = ()
    """Other classes in which a draw is kept. Real data fall in one or another by the dtype."""
    rare: bool = False
    """Whether its faults show on so few draws that even a quick run needs the whole quota."""
    damping: Callable[[Draw, Floats], float] | None = None
    """Given the design, what its penalties are divided by."""
