"""The statement of a convex penalty, which solvers and checkers are both given."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from flint import fmpq

from ..exact.numbers import Array


@dataclass(frozen=True, eq=False)
class Terms:
    """``½Σ wᵢrᵢ² + Σ l1ⱼ|bⱼ| + ½·l2‖b‖²``. The arrays have a column for each output."""

    l1: Array
    l2: fmpq
    positive: bool
    allowed: Array
    """Where this is false the slope is held at zero."""
    halved: bool = True
    """Whether the method states its objective as above, or as twice that."""

    @classmethod
    def even(
        cls, data: Any, l1: Any = 0, l2: Any = 0, positive: bool = False, halved: bool = True
    ) -> Self:
        """Treat every column alike."""
        shape = data.X.shape[1], data.Y.shape[1]
        penalties = np.zeros(shape, object) + fmpq(0) + l1
        return cls(penalties, fmpq(l2), bool(positive), np.ones(shape, bool), halved)
