"""Audits of subset selection. They centre nothing, and solve for no coefficients."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from flint import arb, ctx, fmpq, fmpz, fmpz_mat

from ...checks import require, same
from ...checks.audit import Fit
from ...checks.matrices import rank
from ...exact.numbers import Array, matrix

Subset: TypeAlias = tuple[int, ...]


class Referee:
    """Compares choices of columns for one output. An RSS is a ratio of Gram determinants.

    ``gram`` is that of the design and then the outputs, ``slopes`` says where the columns of
    ``X`` stand among the ``q`` of the design, and the intercept is in every model.
    """

    def __init__(self, gram: Array, q: int, slopes: slice, output: int) -> None:
        self._columns = range(q)[slopes]
        self._ones = [j for j in range(q) if j not in self._columns]
        self._y = q + output
        whole, self._denominator = matrix(gram).numer_denom()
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


class Stepwise(Fit):
    """The record's search keeps the trail of subsets that led to its own."""

    backward = False

    @cached_property
    def referees(self) -> list[Referee]:
        return [Referee(self.gram, self.q, self.slopes, i) for i in range(self.data.Y.shape[1])]

    @property
    def start(self) -> Subset:
        return tuple(range(self.p)) if self.backward else ()

    def moves(self, referee: Referee, subset: Subset) -> list[Subset]:
        return referee.steps(subset, int(self.given["k"]))

    def accept(self, referee: Referee, search: Any, subset: Subset) -> None:
        trail = [self.start, *search.trail[1:]]
        for before, after in pairwise(trail):
            require(after in self.moves(referee, before), "each step is a best one")
        require(trail[-1] == subset in self.moves(referee, subset), "the search goes on to its end")

    def ends(self, referee: Referee, search: Any, subset: Subset) -> list[Subset]:
        """Return every subset that tied choices lead to, given one of them."""
        onward, waiting = dict[Subset, list[Subset]](), [self.start]
        while waiting:
            if (here := waiting.pop()) not in onward:
                onward[here] = self.moves(referee, here)
                waiting += onward[here]
        return [here for here, moves in onward.items() if here in moves]

    def each(self, values: Any) -> Iterator[tuple[Referee, Any, Any]]:
        """Yield each output's referee and search, with its entry in a field."""
        values = values if self.data.many else [values]
        require(len(values) == len(self.referees), "each output has a search")
        return zip(self.referees, self.answer.searches, values, strict=True)

    def check_subset(self, subset: Any) -> None:
        for referee, search, chosen in self.each(subset):
            require(chosen == tuple(j for j in range(self.p) if j in chosen), "a subset is columns")
            self.accept(referee, search, chosen)

    def check_subsets(self, subsets: Any) -> None:
        for one, (*_, tied) in zip(self.each(self.get("subset")), self.each(subsets), strict=True):
            require(tied == tuple(sorted(self.ends(*one))), "subsets lists every tied choice")

    def check_coef(self, coef: Array) -> None:
        coef = self.outputs(coef, self.q)
        for i, (referee, _, subset) in enumerate(self.each(self.get("subset"))):
            used, b = referee.design(subset), coef[:, i]
            require(not any(np.delete(b, used)), "columns not chosen have no coefficient")
            same(self.gram[used][:, used] @ b[used], self.gram[used, self.q + i], "XᵀWXb = XᵀWy")

    def check_unique(self, unique: bool) -> None:
        """It is if each tied subset is independent, and has ``coef`` as its fit."""
        due, each = True, self.each(self.get("subsets"))
        for (referee, _, tied), b, rss in zip(
            each, self.coef().T, self.get("rss").flat, strict=True
        ):
            for subset in tied:
                used = referee.design(subset)
                fits = referee.rss(subset) == rss and not any(np.delete(b, used))
                due = due and fits and rank(self.gram[used][:, used]) == len(used)
        same(unique, due, "unique says whether another choice has another fit")


class Backward(Stepwise):
    backward = True


class ByAic(Stepwise):
    def moves(self, referee: Referee, subset: Subset) -> list[Subset]:
        return referee.aic_steps(subset, self.n)


class BestSubset(Stepwise):
    """The solver's order of the columns affects only the speed."""

    def accept(self, referee: Referee, search: Any, subset: Subset) -> None:
        require(len(subset) == self.given["k"], "the subset has k columns")
        better = referee.search(len(subset), search.fits.order, referee.rss(subset), ties=False)
        require(next(better, None) is None, "no subset has less RSS")

    def ends(self, referee: Referee, search: Any, subset: Subset) -> list[Subset]:
        return list(referee.search(len(subset), search.fits.order, referee.rss(subset), ties=True))


def best_subsets(answers: tuple[Any, ...], given: dict[str, Any]) -> None:
    """Audit the answer for each size. The sizes share their referees."""
    audits = [BestSubset(answer, given | {"k": k}) for k, answer in enumerate(answers)]
    require(isinstance(answers, tuple) and len(answers) == audits[0].p + 1, "each size has a fit")
    for audit in audits:
        audit.referees = audits[0].referees
