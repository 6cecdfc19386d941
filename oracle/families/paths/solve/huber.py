"""Huber's loss, as the path follower sees it."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq

from ....algorithms.homotopy import closing, times
from ....exact.linalg import product
from ....exact.numbers import Array


@dataclass(frozen=True, eq=False)
class Huber:
    """``Σ wᵢρ(yᵢ − aᵢᵀb)``, with every weight above zero."""

    A: Array
    y: Array
    w: Array
    delta: Any
    """A fraction above zero."""

    def correlations(self, b: Array) -> Array:
        return times(self.A.T, self._pulls(self.y - times(self.A, b)))

    def curvature(self, b: Array) -> Array:
        """Only rows with ``|r| ≤ δ`` curve. One at ``δ`` gets a variable to take it outward.

        This is ``ρ(r)`` as the minimum of ``½(r − u)² + δ|u|``, where ``u`` is about to leave zero.
        """
        r = self.y - times(self.A, b)
        inside = abs(r) <= self.delta
        edge = abs(r[inside]) == self.delta
        outward = np.where(np.eye(len(edge), dtype=bool)[:, edge], r[inside][edge] / self.delta, 0)
        rows = np.hstack([self.A[inside], outward])
        return product(rows.T * self.w[inside], rows)

    def room(self, b: Array, d: Array) -> Array:
        r, rates = self.y - times(self.A, b), -times(self.A, d)
        return np.concatenate([closing(r - self.delta, rates), closing(r + self.delta, rates)])

    def location(self) -> fmpq:
        """Return the least constant that minimises the loss."""

        def pull(level: fmpq) -> fmpq:
            total: fmpq = self._pulls(self.y - level).sum()
            return total

        kinks = sorted([*(self.y - self.delta), *(self.y + self.delta)])
        above = bisect_left(kinks, True, key=lambda level: pull(level) <= 0)
        low, high = kinks[above - 1 : above + 1]
        root: fmpq = low + (high - low) * pull(low) / (pull(low) - pull(high))
        return root

    def rises_above(self, level: fmpq) -> bool:
        """Whether no constant above this minimiser is one too: some row must curve there."""
        r = self.y - level
        return bool(((-self.delta < r) & (r <= self.delta)).any())

    def _pulls(self, r: Array) -> Array:
        pulls: Array = self.w * np.clip(r, -self.delta, self.delta)
        return pulls
