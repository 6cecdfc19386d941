"""What tells the paths apart: the moves that are open at a knot, and where they change."""

from dataclasses import dataclass, field

import numpy as np
from flint import fmpq

from ....algorithms.homotopy import Direction, Loss, Moves, Point, closing, steer
from ....exact.linalg import identity, zeros
from ....exact.numbers import Array, rationals


@dataclass(eq=False)
class Lasso:
    """A column with ``|cⱼ| = λ`` may leave zero on the side of ``cⱼ``, and stops on its return."""

    positive: bool = False
    intercept: list[int] = field(default_factory=list)
    """The place of a coefficient that is in no penalty, if there is one."""

    def pull(self, c: Array) -> Array:
        return c if self.positive else abs(c)

    def dual_norm(self, c: Array) -> fmpq:
        largest: fmpq = max([fmpq(0), *self.pull(c)])
        return largest

    def free(self, here: Point) -> Array:
        free: Array = here.b != 0
        free[self.intercept] = True
        return free

    def direction(self, loss: Loss, here: Point) -> Direction:
        units, free = _signed_units(here.c), self.free(here)
        tied = ~free & (self.pull(here.c) == here.lam)
        return steer(loss, here, Moves(units[:, free], units[:, tied]))

    def room(self, here: Point, rates: Point) -> Array:
        zero = closing(np.delete(here.b, self.intercept), np.delete(rates.b, self.intercept))
        return np.concatenate([zero, self.entries(here, rates)])

    def entries(self, here: Point, rates: Point) -> Array:
        """Return the steps at which a correlation reaches ``λ`` or ``−λ``."""
        above = closing(here.lam - here.c, rates.lam - rates.c)
        if self.positive:
            return above
        return np.concatenate([above, closing(here.lam + here.c, rates.lam + rates.c)])


class Stagewise(Lasso):
    """Every move is one way, on the side of ``cⱼ``, wherever ``bⱼ`` stands."""

    def free(self, here: Point) -> Array:
        return np.zeros(len(here.b), bool)

    def room(self, here: Point, rates: Point) -> Array:
        return self.entries(here, rates)


@dataclass(eq=False)
class LeastAngle(Stagewise):
    """Every column with ``|cⱼ| = λ`` is admitted, and is free from then on.

    Another choice is valid just if the coefficients are not determined, or a column first moves
    against its correlation: had it been held back, that correlation would have fallen below ``λ``.
    """

    moved: Array | bool = False

    def free(self, here: Point) -> Array:
        free: Array = abs(here.c) == here.lam
        return free

    def direction(self, loss: Loss, here: Point) -> Direction:
        rates, determined = super().direction(loss, here)
        contrary = (np.logical_not(self.moved) & (rates.b * here.c < 0)).any()
        self.moved = self.moved | (rates.b != 0)
        return Direction(rates, lambda: not contrary and determined())


@dataclass(frozen=True)
class Box:
    """The penalty ``‖b‖∞``. A coefficient stays on its face of the box until ``cⱼ`` is zero."""

    positive: bool = False

    def corner(self, c: Array) -> Array:
        """Return a corner of the unit box at which ``cᵀb`` is greatest."""
        return rationals(np.where(c >= 0, 1.0, self._floor))

    def dual_norm(self, c: Array) -> fmpq:
        largest: fmpq = self.corner(c) @ c + fmpq(0)
        return largest

    def direction(self, loss: Loss, here: Point) -> Direction:
        if here.b.any():
            return steer(loss, here, self._moves(here.b, here.c))
        # The box is a point, so a column with cⱼ = 0 is on two faces. Combine corners instead,
        # and add one for as long as it lowers the minimum (Wolfe, 1976).
        corners = self.corner(here.c)[:, None]
        while True:
            rates, _ = steer(loss, here, Moves(zeros(len(corners), 0), corners))
            best = self.corner(np.where(here.c == 0, rates.c, here.c))
            if best @ rates.c <= rates.lam:
                return Direction(rates, steer(loss, here, self._moves(rates.b, here.c)).unique)
            corners = np.column_stack([corners, best])

    def room(self, here: Point, rates: Point) -> Array:
        size, growth = abs(here.b).max(), rates.b @ here.c / here.lam
        gaps = np.concatenate([size - here.b, here.b - self._floor * size, here.c])
        changes = np.concatenate([growth - rates.b, rates.b - self._floor * growth, rates.c])
        return closing(gaps, changes)

    def _moves(self, b: Array, c: Array) -> Moves:
        """The box may grow, carrying what is on its faces. From there the way is inward."""
        size = abs(b).max()
        top, bottom = b == size, b == self._floor * size
        carried, inward = top | bottom, _signed_units(-1 * top)
        growth = np.where(carried, b / size, zeros(len(b)))
        return Moves(np.column_stack([growth, inward[:, ~carried]]), inward[:, carried & (c == 0)])

    @property
    def _floor(self) -> int:
        return 0 if self.positive else -1


def _signed_units(sides: Array) -> Array:
    """Return the identity, with −1 where ``sides`` is negative."""
    units, negative = identity(len(sides)), sides < 0
    units[negative, negative] = fmpq(-1)
    return units
