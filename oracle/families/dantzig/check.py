"""The audit of the Dantzig selector: a feasible point, and a dual point of equal value."""

from functools import cached_property

import numpy as np

from ...checks import require, same
from ...checks.audit import Audit
from ...checks.cones import ball_moves, only_zero
from ...checks.matrices import times
from ...exact.numbers import Array


class Dantzig(Audit):
    """If ``‖u‖₁ ≤ 1``, every feasible ``b`` has ``‖Xᵀr‖∞ ≥ uᵀXᵀr ≥ uᵀXᵀy − t·‖XᵀXu‖∞``."""

    @cached_property
    def _proof(self) -> tuple[Array, Array, Array]:
        """Accept the three fields together. Return the slopes, ``Xᵀr`` and the objectives."""
        (G, S, _), t = self.centred, self.given["t"]
        b = self.slopes_of(self.raw("coef").entries())
        u = self.outputs(self.raw("dual").entries(), self.p)
        objective = self.outputs(self.raw("objective").entries())
        pulls, image = S - times(G, b), times(G, u)
        require((abs(b).sum(axis=0) <= t).all(), "‖b‖₁ ≤ t")
        require(not self.positive or (b >= 0).all(), "b ≥ 0")
        same(objective, abs(pulls).max(axis=0, initial=0), "the objective is ‖XᵀWr‖∞")
        require((abs(u).sum(axis=0) <= 1).all(), "‖u‖₁ ≤ 1")
        reach = (image if self.positive else abs(image)).max(axis=0, initial=0)
        same(objective, (u * S).sum(axis=0) - t * reach, "there is no duality gap")
        return b, pulls, objective

    def check_coef(self, _: Array) -> None:
        require(self._proof, "the minimum is proved")

    check_dual = check_objective = check_coef

    def check_unique(self, unique: bool) -> None:
        b, pulls, objective = self._proof
        due = all(map(self._is_unique, b.T, pulls.T, objective))
        same(unique, due, "unique says whether another minimiser exists")

    def _is_unique(self, b: Array, pulls: Array, objective: Array) -> bool:
        """Another minimiser stays in the ball, and lets none of the largest pulls grow."""
        moves, limits = ball_moves(b, self.given["t"], self.positive)
        falls = times(self.centred[0], moves)
        rows = np.vstack([limits, falls[pulls == objective], -falls[pulls == -objective]])
        return only_zero(rows[:0], rows)
