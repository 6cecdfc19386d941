"""The Dantzig selector, as an exact linear programme."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from ...algorithms.least_norm import Ranked
from ...algorithms.simplex import maximise
from ...errors import InputError
from ...exact.linalg import identity, zeros
from ...exact.numbers import Array
from ...exact.values import Rational
from ...gate import proved
from ...rows.data import Data, Intercept, read_penalty
from . import check as proofs

MAX_COLUMNS = 40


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
class Dantzig(Ranked):
    """One minimiser of ``‖Xᵀr‖∞`` subject to ``‖b‖₁ ≤ t``."""

    coef: Rational
    objective: Rational
    dual: Rational
    """A ``u`` with ``‖u‖₁ ≤ 1`` and ``objective = uᵀXᵀy − t·‖XᵀXu‖∞``, which is the proof."""
    data: Data = field(repr=False)
    _programmes: tuple[_Programme, ...] = field(repr=False)

    @cached_property
    def unique(self) -> bool:
        """Whether ``coef`` is the only minimiser. This solves 2p more programmes."""
        return all(programme.unique() for programme in self._programmes)


@proved(proofs.Dantzig)
def dantzig(
    X: Any,
    y: Any,
    t: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
) -> Dantzig:
    """Minimise ``‖Xᵀr‖∞`` subject to ``‖b‖₁ ≤ t``.

    >>> fit = dantzig([[1, 0], [0, 1]], [3, -2], 2)
    >>> fit.coef, fit.objective, fit.unique
    ([3/2, -1/2], 3/2, True)
    """
    data, bound = Data.read(X, y, weights, intercept), read_penalty("t", t)
    if (p := data.X.shape[1]) > MAX_COLUMNS:
        raise InputError(f"X has {p} columns; the limit for the Dantzig selector is {MAX_COLUMNS}")
    solved = tuple(_Programme(data.moments.xx, xy, bound, positive) for xy in data.moments.xy.T)
    coef = data.coefficients(np.column_stack([one.slopes for one in solved]))
    dual = np.column_stack([one.dual for one in solved])
    objective = np.array([one.objective for one in solved])
    coef, objective, dual = map(data.per_output, (coef, objective, dual))
    return Dantzig(Rational(coef), Rational(objective), Rational(dual), data, solved)
