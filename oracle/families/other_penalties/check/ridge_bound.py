"""Least squares within a ball has ``Xᵀr = λb``, so that ``λ = bᵀXᵀr/t``."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq

from ....checks import fits
from ....checks.compare import at_most, entries, same
from ....checks.cones import reachable
from ....checks.matrices import is_exact
from ....errors import require
from ....exact.numbers import Array
from ....exact.values import Value
from . import Part, Separable


@dataclass(frozen=True, eq=False)
class Ball(Separable):
    t: fmpq

    def linked(self) -> Array:
        return np.ones((self.p, self.p), bool)

    def multiplier(self, part: Part) -> Any:
        if self.t:
            return part.b @ part.pulls / self.t
        return None if (part.c > 0 if self.positive else part.c).any() else fmpq(0)

    def accept(self, part: Part) -> None:
        b, t = part.b, self.t
        at_most(b @ b, t, "‖b‖² ≤ t")
        if t:
            lam = self.multiplier(part)
            at_most(0, lam, "λ ≥ 0")
            same(lam * (b @ b), lam * t, "the bound is tight unless λ = 0")
            fits.stationary(b, part.pulls, abs(b) * lam, self.positive)
        if is_exact(b) and self.rank < self.q:
            stops = np.eye(len(b), dtype=object)[:, (b == 0) & self.positive]
            require(reachable(np.hstack([part.G, -part.G, stops]), b), "b is the shortest")

    def is_unique(self, part: Part) -> bool:
        """A minimiser on the sphere with ``λ > 0``, or that is the shortest, is the only one."""
        if not is_exact(part.b):
            return bool(self.multiplier(part) > 0)
        return part.b @ part.b == self.t or self.lasso_is_unique(part, 0)


def lam(problem: Ball, claim: Array | None, coef: Value) -> None:
    due = [problem.multiplier(part) for part in problem.parts(entries(coef))]
    due = due or [0] * problem.data.Y.shape[1]
    finite = all(each is not None for each in due)
    same(claim if claim is None else problem.outputs(claim), due if finite else None, "Xᵀr = λb")
