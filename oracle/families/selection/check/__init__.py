"""Checks of subset selection. They centre nothing, and solve for no coefficients."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, TypeAlias

import numpy as np
from flint import arb, ctx, fmpq, fmpz, fmpz_mat

from ....checks.compare import entries, same
from ....checks.matrices import rank
from ....checks.regression import Regression
from ....errors import require
from ....exact.numbers import Array, matrix
from ....exact.values import Value

Subset: TypeAlias = tuple[int, ...]
Kind: TypeAlias = Literal["best", "forward", "backward", "aic"]


class SubsetScores:
    """Compares choices of columns for one output. An RSS is a ratio of Gram determinants.

    The intercept is in every model.
    """

    def __init__(self, problem: Regression, output: int) -> None:
        self._columns, self._ones = range(problem.q)[problem.slopes], problem.ones
        self._y = problem.q + output
        whole, self._denominator = matrix(problem.gram).numer_denom()
        self._rows = whole.tolist()
        self._known: dict[Subset, fmpq] = {}

    def steps(self, subset: Subset, k: int) -> list[Subset]:
        """Return all the best single steps from ``subset`` toward ``k`` columns."""
        size = len(subset) + (len(subset) < k) - (len(subset) > k)
        return self._least([other for other in self._neighbours(subset) if len(other) == size])

    def aic_steps(self, subset: Subset, n: int) -> list[Subset]:
        """Return all the single steps, or the stay, of least ``n·log RSS + 2k``."""
        near = self._neighbours(subset) if self.rss(subset) else [subset]
        best = [subset]
        for size in {len(other) for other in near} - {len(subset)}:
            rivals = self._least([other for other in near if len(other) == size])
            best = rivals if self._lower_aic(rivals[0], best[0], n) else best
        return best

    def _lower_aic(self, subset: Subset, rival: Subset, n: int) -> bool:
        if not (self.rss(subset) and self.rss(rival)):
            return not self.rss(subset)
        ratio, bits = self.rss(subset) / self.rss(rival), 64
        while True:  # the logarithm of a fraction is 0 or irrational, so the change is not 0
            with ctx.workprec(bits):
                change = n * arb(ratio).log() + 2 * (len(subset) - len(rival))
            if change < 0 or change > 0:
                return bool(change < 0)
            bits *= 2

    def _neighbours(self, subset: Subset) -> list[Subset]:
        return [subset, *(tuple(sorted({j} ^ {*subset})) for j in range(len(self._columns)))]

    def _least(self, subsets: list[Subset]) -> list[Subset]:
        least = min(map(self.rss, subsets))
        return sorted(subset for subset in subsets if self.rss(subset) == least)

    def search(self, k: int, order: Sequence[int], bound: fmpq, ties: bool) -> Iterator[Subset]:
        """Yield the subsets of size ``k`` below the bound. None lies within a set above it."""
        require(sorted(order) == list(range(len(self._columns))), "every column is considered")

        def within(columns: list[int], fixed: int) -> Iterator[Subset]:
            subset = tuple(sorted(columns[:k] if fixed == k else columns))
            if self.rss(subset) > bound or (self.rss(subset) == bound and not ties):
                return
            if len(subset) == k:
                yield subset
                return
            for first in range(fixed, k):  # the first of the columns to be left out
                yield from within(columns[:first] + columns[first + 1 :], first)
            yield from within(columns, k)

        return within(list(order), 0)

    def design(self, subset: Subset) -> list[int]:
        return [*self._ones, *(self._columns[j] for j in subset)]

    def rss(self, subset: Subset) -> fmpq:
        if subset not in self._known:
            basis = self.design(subset)
            if not (volume := self._minor(basis)):
                basis = []
                for j in self.design(subset):
                    basis += [j] if self._minor([*basis, j]) else []
                volume = self._minor(basis)
            self._known[subset] = fmpq(self._minor([*basis, self._y]), volume * self._denominator)
        return self._known[subset]

    def _minor(self, columns: list[int]) -> fmpz:
        return fmpz_mat([[self._rows[i][j] for j in columns] for i in columns]).det()


@dataclass(frozen=True, eq=False)
class Choice(Regression):
    kind: Kind
    k: int
    scores: list[SubsetScores]
    """One for each output."""

    @property
    def start(self) -> Subset:
        return tuple(range(self.p)) if self.kind == "backward" else ()

    def moves(self, scores: SubsetScores, subset: Subset) -> list[Subset]:
        if self.kind == "aic":
            return scores.aic_steps(subset, self.n)
        return scores.steps(subset, self.k)

    def each(self, *fields: Any) -> Iterator[tuple[Any, ...]]:
        """Yield each output's number and scores, with its entry in each field."""
        columns = [field if self.data.many else [field] for field in fields]
        require(all(len(x) == len(self.scores) for x in columns), "each output has a search")
        return zip(itertools.count(), self.scores, *columns, strict=False)


def subset(problem: Choice, claim: Any, witness: Any) -> None:
    """The witness is the trail of a stepwise search, or an order in which to branch and bound."""
    for i, scores, chosen in problem.each(claim):
        require(chosen == tuple(j for j in range(problem.p) if j in chosen), "a subset is columns")
        search = witness.searches[i]
        if problem.kind == "best":
            require(len(chosen) == problem.k, "the subset has k columns")
            better = scores.search(problem.k, search.fits.order, scores.rss(chosen), ties=False)
            require(next(better, None) is None, "no subset has less RSS")
        else:
            trail = [problem.start, *search.trail[1:]]
            for before, after in pairwise(trail):
                require(after in problem.moves(scores, before), "each step is a best one")
            require(trail[-1] == chosen in problem.moves(scores, chosen), "the search has ended")


def subsets(problem: Choice, claim: Any, subset: Any, witness: Any) -> None:
    for i, scores, tied, chosen in problem.each(claim, subset):
        if problem.kind == "best":
            order = witness.searches[i].fits.order
            due = scores.search(problem.k, order, scores.rss(chosen), ties=True)
        else:
            due = _ends(problem, scores)
        require(tied == tuple(sorted(due)), "subsets lists every tied choice")


def _ends(problem: Choice, scores: SubsetScores) -> Iterator[Subset]:
    """Yield every subset at which a stepwise search may stop."""
    onward, waiting = dict[Subset, list[Subset]](), [problem.start]
    while waiting:
        if (here := waiting.pop()) not in onward:
            onward[here] = problem.moves(scores, here)
            waiting += onward[here]
    return (here for here, moves in onward.items() if here in moves)


def coef(problem: Choice, claim: Array, subset: Any) -> None:
    B, gram = problem.outputs(claim, problem.q), problem.gram
    for i, scores, chosen in problem.each(subset):
        used, b = scores.design(chosen), B[:, i]
        require(not any(np.delete(b, used)), "columns not chosen have no coefficient")
        same(gram[used][:, used] @ b[used], gram[used, problem.q + i], "XᵀWXb = XᵀWy")


def unique(problem: Choice, claim: bool, subsets: Any, coef: Value, rss: Value) -> None:
    """It is if each tied subset is independent, and has ``coef`` as its fit."""
    due, B, minima = True, problem.columns(coef), problem.outputs(entries(rss))
    for i, scores, tied in problem.each(subsets):
        for chosen in tied:
            used = scores.design(chosen)
            due = due and scores.rss(chosen) == minima[i] and not any(np.delete(B[:, i], used))
            due = due and rank(problem.gram[used][:, used]) == len(used)
    same(claim, due, "unique says whether another choice has another fit")
