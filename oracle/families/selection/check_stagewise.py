"""The audit of stagewise regression, which replays its steps in whole numbers."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpz

from ...checks import require, same
from ...checks.audit import Audit
from ...checks.matrices import as_array
from ...exact.numbers import Array, matrix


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
        self._G, self._eps, self._steps, self.tied = whole[:-1], eps, steps, False
        d = fmpz(1) if eps is None else eps.denominator
        self.start = _State(0, d, 0 * whole[-1], d * whole[-1])

    def follow(self, columns: tuple[int, ...]) -> _State:
        state, squares = self.start, self._G.diagonal()
        for j in columns:
            require(0 <= j < len(squares) and state.inner[j], "each step moves")
            rivals, own = state.inner**2 * squares[j], state.inner[j] ** 2 * squares
            require(all(rivals <= own), "each column is a best one")
            level = np.flatnonzero((rivals == own) & (squares != 0))
            require(level[0] == j, "the first column wins a tie")
            self.tied |= len(level) > 1
            state = self._step(state, j)
        require(state.taken <= self._steps and not self._best(state), "the steps are all taken")
        return state

    def ends(self) -> Iterator[tuple[fmpq, ...]]:
        """Yield the slopes that each way of breaking the ties leads to."""
        waiting, seen = [self.start], set()
        while waiting:
            state = waiting.pop()
            if (key := (state.taken, state.slopes)) not in seen:
                seen.add(key)
                if not (best := self._best(state)):
                    yield state.slopes
                waiting += [self._step(state, j) for j in reversed(best)]

    def _best(self, state: _State) -> list[int]:
        moving = np.flatnonzero(state.inner) if state.taken < self._steps else ()
        scores = {int(j): fmpq(state.inner[j] ** 2, self._G[j, j]) for j in moving}
        return [j for j, score in scores.items() if score == max(scores.values())]

    def _step(self, state: _State, j: int) -> _State:
        scale, step = self._G[j, j], state.inner[j]
        if self._eps is not None:
            scale, step = 1, self._eps.numerator * (1 if step > 0 else -1)
        b = state.b * scale
        b[j] += step
        return _State(state.taken + 1, state.d * scale, b, state.inner * scale - step * self._G[j])


class Stagewise(Audit):
    @cached_property
    def _replays(self) -> list[_Replay]:
        """Accept ``coef`` as the end of the steps along ``columns``."""
        (G, S, _), eps, steps = self.centred, self.given.get("eps"), int(self.given["steps"])
        replays = [_Replay(G, c, eps, steps) for c in S.T]
        columns = self.raw("columns") if self.data.many else (self.raw("columns"),)
        require([*map(type, columns)] == [tuple] * len(replays), "each output has its columns")
        ends = [replay.follow(taken).slopes for replay, taken in zip(replays, columns, strict=True)]
        same(self.slopes_of(self.raw("coef").entries()).T, ends, "b is the sum of the steps")
        return replays

    def check_coef(self, _: Any) -> None:
        require(self._replays, "the steps are replayed")

    check_columns = check_coef

    def check_unique(self, unique: bool) -> None:
        pairs = zip(self._replays, self.coef()[self.slopes].T, strict=True)
        due = all(end == tuple(b) for replay, b in pairs if replay.tied for end in replay.ends())
        same(unique, due, "unique says whether another choice ends elsewhere")
