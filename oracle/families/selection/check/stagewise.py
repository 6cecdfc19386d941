"""Checks of stagewise regression, which take its steps again in whole numbers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpz

from ....checks.compare import same
from ....checks.matrices import as_array
from ....checks.regression import Regression
from ....errors import require
from ....exact.numbers import Array, matrix


class _State(NamedTuple):
    """The slopes are ``b/d``, and ``⟨xⱼ,r⟩`` is in proportion to ``inner/d``."""

    taken: int
    d: fmpz
    b: Array
    inner: Array

    @property
    def slopes(self) -> tuple[fmpq, ...]:
        return tuple(fmpq(top, self.d) for top in self.b)


class _Replay:
    """One output's steps. They are full if ``eps`` is None."""

    def __init__(self, G: Array, c: Array, eps: fmpq | None, steps: int) -> None:
        whole = as_array(matrix(np.vstack([G, c])).numer_denom()[0])
        self._G, self._eps, self._steps = whole[:-1], eps, steps
        d = fmpz(1) if eps is None else eps.denominator
        self._start = state = _State(0, d, 0 * whole[-1], d * whole[-1])
        self.columns, self._tied = list[int](), False
        while best := self._best(state):
            self.columns.append(best[0])
            self._tied |= len(best) > 1
            state = self._step(state, best[0])
        self.slopes = state.slopes

    def is_unique(self) -> bool:
        """Whether each way of breaking the ties leads to the same slopes."""
        waiting, seen = [self._start] * self._tied, set()
        while waiting:
            state = waiting.pop()
            if (key := (state.taken, state.slopes)) not in seen:
                seen.add(key)
                if not (best := self._best(state)) and state.slopes != self.slopes:
                    return False
                waiting += [self._step(state, j) for j in reversed(best)]
        return True

    def _best(self, state: _State) -> list[int]:
        """Return the columns of greatest ``⟨xⱼ,r⟩²/‖xⱼ‖²``, compared without dividing."""
        best, top, bottom = list[int](), 0, 1
        for j, inner in enumerate(state.inner if state.taken < self._steps else ()):
            if inner and (lead := (square := inner * inner) * bottom - top * self._G[j, j]) >= 0:
                best, top, bottom = [j] if lead else [*best, j], square, self._G[j, j]
        return best

    def _step(self, state: _State, j: int) -> _State:
        scale, step = self._G[j, j], state.inner[j]
        if self._eps is not None:
            scale, step = 1, self._eps.numerator * (1 if step > 0 else -1)
        b = state.b * scale
        b[j] += step
        return _State(state.taken + 1, state.d * scale, b, state.inner * scale - step * self._G[j])


@dataclass(frozen=True, eq=False)
class Steps(Regression):
    eps: fmpq | None
    steps: int

    @cached_property
    def replays(self) -> list[_Replay]:
        G, S, _ = self.centred
        return [_Replay(G, c, self.eps, self.steps) for c in S.T]


def columns(problem: Steps, claim: Any) -> None:
    due = tuple(tuple(replay.columns) for replay in problem.replays)
    require(claim == (due if problem.data.many else due[0]), "each column is the first best one")


def coef(problem: Steps, claim: Array) -> None:
    due = [replay.slopes for replay in problem.replays]
    same(problem.slopes_of(claim).T, due, "b is the sum of the steps")


def unique(problem: Steps, claim: bool) -> None:
    due = all(replay.is_unique() for replay in problem.replays)
    same(claim, due, "unique says whether another choice ends elsewhere")
