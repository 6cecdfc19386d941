"""The Dantzig selector, as an exact linear programme."""

from dataclasses import dataclass

import numpy as np
from flint import fmpq

from ...algorithms.fit import Solution
from ...algorithms.simplex import maximise
from ...exact.linalg import identity, zeros
from ...exact.numbers import Array
from ...exact.values import Rational
from ...rows.data import Data


class _Programme:
    """One output's programme, with the slopes as differences of parts that are not negative.

    It maximises the fall of ``‖Xᵀr‖∞`` from its value at ``b = 0``, which is feasible.
    """

    def __init__(self, xx: Array, xy: Array, t: fmpq, positive: bool) -> None:
        p = len(xx)
        self._signs = identity(p) if positive else np.hstack([identity(p), -identity(p)])
        effects, ones = xx @ self._signs, zeros(self._signs.shape[1]) + 1
        start = max([fmpq(0), *abs(xy)])
        self._A = np.vstack([-effects, effects, ones, 0 * ones])
        self._b = np.array([*(start - xy), *(start + xy), t, start])
        self._fall = np.array([*(zeros(2 * p) + 1), fmpq(0), fmpq(1)])

        x, multipliers = maximise(
            np.array([*(0 * ones), fmpq(1)]), np.column_stack([self._A, self._fall]), self._b
        )
        self._parts, self._fallen = x[:-1], x[-1]
        self.slopes, self.objective = self._signs @ self._parts + zeros(p), start - self._fallen
        self.dual = multipliers[:p] - multipliers[p : 2 * p]

    def unique(self) -> bool:
        """Push each slope both ways, from the optimum found, as far as it stays optimal."""
        room = self._b - self._A @ self._parts - self._fall * self._fallen
        down = identity(len(self._parts))[:, self._parts > 0]
        steps = np.hstack([identity(len(self._parts)), -down])
        A = np.vstack([self._A, -down.T]) @ steps
        b = np.append(room, self._parts[self._parts > 0])
        pushes = np.vstack([self._signs, -self._signs]) @ steps
        return not any(push @ maximise(push, A, b)[0] for push in pushes)


@dataclass(frozen=True, eq=False)
class Vertex(Solution):
    coef: Rational
    objective: Rational
    dual: Rational
    programmes: list[_Programme]

    @property
    def unique(self) -> bool:
        return all(programme.unique() for programme in self.programmes)


def dantzig(data: Data, t: fmpq, positive: bool) -> Vertex:
    solved = [_Programme(data.moments.xx, xy, t, positive) for xy in data.moments.xy.T]
    coef = data.coefficients(np.column_stack([one.slopes for one in solved]))
    dual = np.column_stack([one.dual for one in solved])
    objective = np.array([one.objective for one in solved])
    coef, objective, dual = map(data.per_output, (coef, objective, dual))
    return Vertex(data, Rational(coef), Rational(objective), Rational(dual), solved)
