"""Searches among the subsets of the columns, on the exact Gram matrix.

With a ``slack`` of zero a search follows exact ties. With more, it also follows every choice
whose RSS is within that much of the best, as code that rounds may.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import takewhile
from typing import Any, TypeAlias, TypeVar

import numpy as np
from flint import arb, ctx, fmpq, fmpz_mat

from ....errors import UndecidedError
from ....exact.linalg import independent_columns, zeros
from ....exact.numbers import Array, matrix
from ....rows.data import Data

Subset: TypeAlias = tuple[int, ...]
"""Columns of ``X``, in rising order."""
State = TypeVar("State")

MAX_STATES = 50_000
"""The most models that a search for ties may visit, or that best subset may fit for one size."""

ZERO = fmpq(0)


class Fits:
    """The least-squares fits of one output on subsets of the columns, at any rank."""

    def __init__(self, data: Data, output: int) -> None:
        moments, self.output = data.moments, output
        self.p = len(moments.xx)
        self.n = data.n
        self._xx, self._total = moments.xx, moments.yy[output, output]
        whole, self._denominator = matrix(
            np.column_stack([moments.xx, moments.xy[:, output]])
        ).numer_denom()
        self._rows = whole.tolist()
        self._known: dict[Subset, fmpq] = {}

    def rss(self, subset: Subset) -> fmpq:
        if subset not in self._known:
            basis, slopes = self._solve(subset)
            explained = (self._products(basis).transpose() * slopes)[0, 0]
            self._known[subset] = self._total - explained / self._denominator
        return self._known[subset]

    def fit(self, subset: Subset) -> tuple[Subset, Array]:
        """Return independent columns that span the subset, and all p slopes of the fit on them."""
        basis, values = self._solve(subset)
        slopes = zeros(self.p)
        slopes[list(basis)] = values.entries()
        return basis, slopes

    def _products(self, subset: Subset) -> fmpz_mat:
        return fmpz_mat(len(subset), 1, [self._rows[j][-1] for j in subset])

    def _solve(self, subset: Subset) -> tuple[Subset, Any]:
        square = fmpz_mat([[self._rows[i][j] for j in subset] for i in subset])
        try:
            return subset, square.solve(self._products(subset))
        except ZeroDivisionError:
            independent, _ = independent_columns(self._xx[np.ix_(subset, subset)])
            return self._solve(tuple(subset[j] for j in independent))

    def larger(self, subset: Subset) -> list[Subset]:
        return [tuple(sorted((*subset, j))) for j in range(self.p) if j not in subset]

    def smaller(self, subset: Subset) -> list[Subset]:
        return [subset[:i] + subset[i + 1 :] for i in range(len(subset))]

    def least(self, subsets: list[Subset], slack: fmpq = ZERO) -> list[Subset]:
        """Return those of least RSS, the best first."""
        ranked = sorted(subsets, key=self.rss)
        bound = self.rss(ranked[0]) + slack if ranked else ZERO
        return list(takewhile(lambda subset: self.rss(subset) <= bound, ranked))

    @cached_property
    def order(self) -> list[int]:
        """The columns as backward elimination ranks them, the most useful first."""
        subset, dropped = tuple(range(self.p)), list[int]()
        while subset:
            smaller = min(self.smaller(subset), key=self.rss)
            dropped += set(subset) - set(smaller)
            subset = smaller
        return dropped[::-1]

    def branch(self, k: int, worthwhile: Callable[[fmpq], bool]) -> Iterator[Subset]:
        """Yield the subsets of size ``k`` whose RSS is ``worthwhile``, by branch and bound.

        Each column in turn is kept or left out. Leaving columns out never lowers RSS, so the
        fit on all that are not yet left out bounds the branch (Furnival and Wilson, 1974).
        """
        most = len(self._known) + MAX_STATES
        branches: list[tuple[list[int], list[int]]] = [([], self.order)]
        while branches:
            if len(self._known) > most:
                raise UndecidedError(f"best subset is still open after {MAX_STATES:,} fits")
            kept, undecided = branches.pop()
            widest = tuple(sorted(kept if len(kept) == k else kept + undecided))
            if not worthwhile(self.rss(widest)):
                continue
            if len(widest) == k:
                yield widest
            else:
                branches += (kept, undecided[1:]), (kept + undecided[:1], undecided[1:])

    def best(self, k: int) -> Subset:
        """Return a subset of size ``k`` with the least RSS."""
        best = tuple(sorted(self.order[:k]))

        def better(rss: fmpq) -> bool:
            return bool(rss < self.rss(best))

        for subset in self.branch(k, better):
            best = subset
        return best

    def all_best(self, k: int, slack: fmpq = ZERO) -> Iterator[Subset]:
        """Yield every subset of size ``k`` with the least RSS."""
        bound = self.rss(self.best(k)) + slack
        return self.branch(k, lambda rss: rss <= bound)

    def by_aic(self, subset: Subset, slack: fmpq = ZERO) -> list[Subset]:
        """Return the best of adding a column, dropping one and staying, by ``RSS·e^(2k/n)``."""
        if not slack and not self.rss(subset):
            return [subset]
        moves = (self.least(self.larger(subset), slack), self.least(self.smaller(subset), slack))
        groups = [[subset], *filter(None, moves)]

        def unbeaten(move: Subset) -> bool:
            rivals = (rival for rival, *_ in groups if len(rival) != len(move))
            return all(
                _at_most(
                    self.rss(move),
                    self.rss(rival) + slack,
                    fmpq(2 * (len(rival) - len(move)), self.n),
                )
                for rival in rivals
            )

        return [move for group in groups for move in takewhile(unbeaten, group)]


def _at_most(a: fmpq, b: fmpq, power: fmpq) -> bool:
    """Decide ``a ≤ b·e^power``. That power is irrational, or 1, so some precision will do."""
    if not (a and b and power) or (a <= b) == (power > 0):
        return bool(a <= b)
    bits = 64
    while True:
        with ctx.workprec(bits):
            gap = b * arb(power).exp() - a
        if not gap.contains(0):
            return bool(gap > 0)
        bits *= 4


def ends(
    start: State, moves: Callable[[State], Iterable[State]], most: int = MAX_STATES
) -> Iterator[State]:
    """Yield each state at which a walk from ``start`` may stop, first that of the first moves.

    A walk may stop where staying is one of the moves.

    >>> list(ends(1, lambda n: [n] if n > 3 else [2 * n, 3 * n]))
    [4, 6, 9]
    """
    seen, waiting = set[State](), [start]
    while waiting:
        if (state := waiting.pop()) in seen:
            continue
        seen.add(state)
        if len(seen) > most:
            raise UndecidedError(f"tied choices lead to more than {most:,} models")
        onward = list(moves(state))
        if state in onward:
            yield state
        waiting += reversed(onward)
