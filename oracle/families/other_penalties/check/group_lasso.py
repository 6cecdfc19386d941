"""The group lasso has ``‖X_gᵀr‖ ≤ λ√p_g``. Unless ``b_g = 0`` that is tight, and along ``b_g``."""

from dataclasses import dataclass

import numpy as np
from flint import fmpq

from ....checks import fits
from ....checks.compare import at_most, same
from ....checks.cones import is_only
from ....checks.matrices import is_exact, positive_definite, times
from ....exact.numbers import Array
from . import Part, Separable


@dataclass(frozen=True, eq=False)
class Groups(Separable):
    lam: fmpq
    labels: Array

    def linked(self) -> Array:
        links: Array = super().linked() | (self.labels[:, None] == self.labels)
        return links

    def _groups(self, part: Part) -> list[Array]:
        labels = self.labels[part.columns]
        return [np.flatnonzero(labels == label) for label in dict.fromkeys(labels)]

    def accept(self, part: Part) -> None:
        """The conditions are squared, so that fractions are checked exactly."""
        if not self.lam:
            return fits.stationary(part.b, part.pulls, [0] * len(part.b), self.positive)
        same(part.b, part.b, "b is known closely")
        at_most(0, part.b * int(self.positive), "b ≥ 0")
        pulls = self._upward(part.pulls)
        for group in self._groups(part):
            b, pull, limit = part.b[group], pulls[group], self.lam**2 * len(group)
            at_most(pull @ pull, limit, "‖X_gᵀr‖ ≤ λ√p_g")
            at_most(0, pull @ b, "b_g is on the side of X_gᵀr")
            same(pull * (pull @ b), b * limit, "b_g is along X_gᵀr, which is then λ√p_g long")
        return None

    def is_unique(self, part: Part) -> bool:
        """In any minimiser ``b_g`` is a multiple of ``X_gᵀr``, and zero unless that is longest."""
        lam, pulls = self.lam, self._upward(part.pulls)
        if not lam:
            return self.lasso_is_unique(part, 0)
        tight = [g for g in self._groups(part) if not pulls[g] @ pulls[g] < lam * lam * len(g)]
        moves = np.zeros((len(pulls), len(tight)), object)
        for i, group in enumerate(tight):
            moves[group, i] = pulls[group]
        if not is_exact(part.b):
            return positive_definite(times(moves.T, times(part.G, moves)))
        idle = [not part.b[group].any() for group in tight]
        return is_only(part.G, moves, np.eye(len(tight), dtype=object)[idle])

    def _upward(self, pulls: Array) -> Array:
        return (pulls + abs(pulls)) / 2 if self.positive else pulls
