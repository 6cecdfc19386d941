"""Checkers for selection. They centre nothing, and solve for no coefficients."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from flint import arb, ctx, fmpq, fmpz, fmpz_mat

from ..numbers import Array, matrix
from . import require
from .least_squares import check_minimiser

Subset: TypeAlias = tuple[int, ...]


class Referee:
    """Checks choices of columns for one output. An RSS is a ratio of Gram determinants.

    ``gram`` is that of the design and then the outputs, ``slopes`` says where the columns of
    ``X`` stand among the ``q`` of the design, and the intercept is in every model.
    """

    def __init__(self, gram: Array, q: int, slopes: slice, output: int) -> None:
        self._columns = range(q)[slopes]
        self._ones = [j for j in range(q) if j not in self._columns]
        self._gram, self._y = gram, q + output
        whole, self._denominator = matrix(gram).numer_denom()
        self._rows = whole.tolist()
        self._known: dict[Subset, fmpq] = {}

    def check_fit(self, subset: Subset, coef: Array, rss: fmpq) -> None:
        """Accept ``coef`` as least squares on the subset, and zero elsewhere."""
        used = self._design(subset)
        require(not any(np.delete(coef, used)), "columns not chosen have no coefficient")
        both = [*used, self._y]
        check_minimiser(self._gram[np.ix_(both, both)], coef[used, None], np.array([rss]))

    def check_best(self, subset: Subset, k: int, order: Sequence[int]) -> None:
        """Accept that no subset of size ``k`` has less RSS. ``order`` affects only the speed."""
        require(len(set(subset)) == len(subset) == k, "the subset has k columns")
        better = self._search(k, order, self._rss(subset), ties=False)
        require(next(better, None) is None, "no subset has less RSS")

    def check_ties(self, subsets: Sequence[Subset], order: Sequence[int]) -> None:
        """Accept these as all the best subsets of their size."""
        least = min(map(self._rss, subsets))
        found = list(self._search(len(subsets[0]), order, least, ties=True))
        require(sorted(found) == sorted(subsets), "no other subset is as good")
        require(max(map(self._rss, subsets)) == least, "the subsets tie")

    def check_step(self, subset: Subset, moves: Sequence[Subset], k: int) -> None:
        """Accept ``moves`` as all the best single steps from ``subset`` toward ``k`` columns."""
        size = len(subset) + (len(subset) < k) - (len(subset) > k)
        rivals = [other for other in self._neighbours(subset) if len(other) == size]
        require(sorted(moves) == self._least(rivals), "each step is a best one")

    def check_aic_step(self, subset: Subset, moves: Sequence[Subset], n: int) -> None:
        """Accept ``moves`` as all the single steps, or the stay, of least ``n·log RSS + 2k``."""
        near = self._neighbours(subset) if self._rss(subset) else [subset]
        sizes = {len(other) for other in near}
        groups = [self._least([other for other in near if len(other) == size]) for size in sizes]
        require(sorted(moves) in groups, "each step is the best of its size")
        for rival, *_ in groups:
            if len(rival) != len(moves[0]):
                require(self._lower_aic(moves[0], rival, n), "each step has the least AIC")

    def _lower_aic(self, subset: Subset, rival: Subset, n: int) -> bool:
        if not (self._rss(subset) and self._rss(rival)):
            return not self._rss(subset)
        ratio, bits = self._rss(subset) / self._rss(rival), 64
        while True:  # the logarithm of a fraction is 0 or irrational, so the change is not 0
            with ctx.workprec(bits):
                change = n * arb(ratio).log() + 2 * (len(subset) - len(rival))
            if change < 0 or change > 0:
                return bool(change < 0)
            bits *= 2

    def _neighbours(self, subset: Subset) -> list[Subset]:
        return [subset, *(tuple(sorted({j} ^ {*subset})) for j in range(len(self._columns)))]

    def _least(self, subsets: list[Subset]) -> list[Subset]:
        least = min(map(self._rss, subsets))
        return sorted(subset for subset in subsets if self._rss(subset) == least)

    def _search(self, k: int, order: Sequence[int], bound: fmpq, ties: bool) -> Iterator[Subset]:
        """Yield the subsets of size ``k`` below the bound. None lies within a set above it."""
        require(sorted(order) == list(range(len(self._columns))), "every column is considered")

        def within(columns: list[int], fixed: int) -> Iterator[Subset]:
            subset = tuple(sorted(columns[:k] if fixed == k else columns))
            if self._rss(subset) > bound or (self._rss(subset) == bound and not ties):
                return
            if len(subset) == k:
                yield subset
                return
            for first in range(fixed, k):  # the first of the columns to be left out
                yield from within(columns[:first] + columns[first + 1 :], first)
            yield from within(columns, k)

        return within(list(order), 0)

    def _design(self, subset: Subset) -> list[int]:
        return [*self._ones, *(self._columns[j] for j in subset)]

    def _rss(self, subset: Subset) -> fmpq:
        if subset not in self._known:
            basis = self._design(subset)
            if not (volume := self._minor(basis)):
                basis = []
                for j in self._design(subset):
                    basis += [j] if self._minor([*basis, j]) else []
                volume = self._minor(basis)
            self._known[subset] = fmpq(self._minor([*basis, self._y]), volume * self._denominator)
        return self._known[subset]

    def _minor(self, columns: list[int]) -> fmpz:
        return fmpz_mat([[self._rows[i][j] for j in columns] for i in columns]).det()


def check_stagewise(
    gram: Array, slopes: slice, eps: fmpq | None, steps: int, columns: Sequence[int], coef: Array
) -> None:
    """Accept ``coef`` as the end of steps along ``columns``, each a best choice at its turn.

    ``gram`` is that of the design and then one output. The steps are full if ``eps`` is None.
    """
    q = len(coef)
    whole = np.array(matrix(gram[:q]).numer_denom()[0].tolist(), object)
    for ones in np.delete(np.arange(q), slopes):
        require(whole[ones, :q] @ coef == whole[ones, q], "the intercept makes Σwr = 0")
        whole = whole * whole[ones, ones] - np.outer(whole[:, ones], whole[ones])
    G = whole[slopes, :q][:, slopes]
    # The slopes are b/d, and ⟨xⱼ,r⟩ is in proportion to inner/d. Whole numbers need no gcds.
    d = fmpz(1) if eps is None else eps.denominator
    squares, b, inner = G.diagonal(), 0 * G.diagonal(), d * whole[slopes, q]
    for j in columns:
        require(squares[j], "no step is along a zero column")
        require(all(inner**2 * squares[j] <= inner[j] ** 2 * squares), "each column is a best one")
        if eps is None:
            step, b, inner, d = inner[j], b * squares[j], inner * squares[j], d * squares[j]
        else:
            step = eps.numerator * ((inner[j] > 0) - (inner[j] < 0))
        b[j] += step
        inner = inner - step * G[j]
    require(len(columns) == steps or (len(columns) < steps and not any(inner)), "no step is missed")
    require(list(b) == list(d * coef[slopes]), "the slopes are the sum of the steps")
