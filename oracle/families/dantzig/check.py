"""Checks of the Dantzig selector: a feasible point, and a dual point of equal value.

If ``‖u‖₁ ≤ 1``, every feasible ``b`` has ``‖Xᵀr‖∞ ≥ uᵀXᵀr ≥ uᵀXᵀy − t·‖XᵀXu‖∞``.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq

from ...checks.compare import entries, same
from ...checks.cones import ball_moves, only_zero
from ...checks.matrices import times
from ...checks.regression import Regression
from ...errors import require
from ...exact.numbers import Array
from ...exact.values import Value


@dataclass(frozen=True, eq=False)
class Bounded(Regression):
    t: fmpq
    positive: bool

    def pulls(self, b: Array) -> Array:
        """Return ``XᵀWr`` for these slopes."""
        pulls: Array = self.centred[1] - times(self.centred[0], b)
        return pulls

    def lower_bound(self, dual: Array) -> Any:
        (G, S, _), u = self.centred, self.outputs(dual, self.p)
        require((abs(u).sum(axis=0) <= 1).all(), "‖u‖₁ ≤ 1")
        image = times(G, u) if self.positive else abs(times(G, u))
        return (u * S).sum(axis=0) - self.t * image.max(axis=0, initial=0)


def coef(problem: Bounded, claim: Array, witness: Any) -> None:
    b = problem.slopes_of(claim)
    require((abs(b).sum(axis=0) <= problem.t).all(), "‖b‖₁ ≤ t")
    require(not problem.positive or (b >= 0).all(), "b ≥ 0")
    largest = abs(problem.pulls(b)).max(axis=0, initial=0)
    same(largest, problem.lower_bound(witness.dual.entries()), "there is no duality gap")


def objective(problem: Bounded, claim: Array, coef: Value) -> None:
    pulls = problem.pulls(problem.columns(coef)[problem.slopes])
    same(problem.outputs(claim), abs(pulls).max(axis=0, initial=0), "the objective is ‖XᵀWr‖∞")


def dual(problem: Bounded, claim: Array, objective: Value) -> None:
    same(problem.lower_bound(claim), problem.outputs(entries(objective)), "there is no duality gap")


def unique(problem: Bounded, claim: bool, coef: Value) -> None:
    """Another minimiser stays in the ball, and lets none of the largest pulls grow."""
    slopes, due = problem.columns(coef)[problem.slopes], True
    for b, pulls in zip(slopes.T, problem.pulls(slopes).T, strict=True):
        moves, limits = ball_moves(b, problem.t, problem.positive)
        falls, largest = times(problem.centred[0], moves), abs(pulls).max(initial=0)
        rows = np.vstack([limits, falls[pulls == largest], -falls[pulls == -largest]])
        due = due and only_zero(rows[:0], rows)
    same(claim, due, "unique says whether another minimiser exists")
