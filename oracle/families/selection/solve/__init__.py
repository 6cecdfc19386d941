"""Best subset, and the three stepwise searches."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from flint import fmpq

from ....algorithms.fit import Solution
from ....errors import UndecidedError
from ....exact.values import Rational
from ....rows.data import Data
from .subsets import ZERO, Fits, Subset, ends


class Search:
    """One method's search on one output."""

    def __init__(self, fits: Fits, k: int) -> None:
        self.fits, self.k = fits, k
        self.trail: list[Subset] = []
        """The subsets on the way to ``first``, by which the checker follows it."""

    def start(self) -> Subset:
        return ()

    def moves(self, subset: Subset, slack: fmpq) -> list[Subset]:
        if len(subset) == self.k:
            return [subset]
        near = self.fits.larger(subset) if len(subset) < self.k else self.fits.smaller(subset)
        return self.fits.least(near, slack)

    def first(self) -> Subset:
        self.trail = [self.start()]
        while (onward := self.moves(self.trail[-1], ZERO)[0]) != self.trail[-1]:
            self.trail.append(onward)
        return onward

    def every(self) -> list[Subset]:
        return sorted(ends(self.start(), lambda subset: self.moves(subset, ZERO)))

    def within(self, slack: fmpq, most: int) -> list[Subset]:
        """Return where it may end, if differences in RSS up to ``slack`` count as ties.

        Raises UndecidedError past ``most`` models.
        """
        return list(ends(self.start(), lambda subset: self.moves(subset, slack), most))


class _Backward(Search):
    def start(self) -> Subset:
        return tuple(range(self.fits.p))


class _ByAic(Search):
    def moves(self, subset: Subset, slack: fmpq) -> list[Subset]:
        return self.fits.by_aic(subset, slack)


class _Exhaustive(Search):
    def first(self) -> Subset:
        return self.fits.best(self.k)

    def every(self) -> list[Subset]:
        return sorted(self.fits.all_best(self.k))

    def within(self, slack: fmpq, most: int) -> list[Subset]:
        subsets = list(islice(self.fits.all_best(self.k, slack), most + 1))
        if len(subsets) > most:
            raise UndecidedError(f"more than {most:,} subsets tie")
        return subsets


_SEARCHES = {"forward": Search, "backward": _Backward, "aic": _ByAic, "best": _Exhaustive}


@dataclass(frozen=True, eq=False)
class Chosen(Solution):
    coef: Rational
    rss: Rational
    subset: Any
    searches: tuple[Search, ...]

    @property
    def subsets(self) -> Any:
        return self._subsets if self.data.many else self._subsets[0]

    @cached_property
    def unique(self) -> bool:
        for search, subsets in zip(self.searches, self._subsets, strict=True):
            bases, slopes = zip(*map(search.fits.fit, subsets), strict=True)
            if bases != subsets or len(set(map(tuple, slopes))) > 1:
                return False
        return True

    @cached_property
    def _subsets(self) -> tuple[tuple[Subset, ...], ...]:
        return tuple(tuple(search.every()) for search in self.searches)


def selector(data: Data, kind: str) -> Callable[[int], Chosen]:
    """Return a function from ``k`` to the solution, which remembers the fits that it has made."""
    each = [Fits(data, output) for output in range(data.Y.shape[1])]

    def select(k: int) -> Chosen:
        searches = tuple(_SEARCHES[kind](fits, k) for fits in each)
        subsets = tuple(search.first() for search in searches)
        found = list(zip(each, subsets, strict=True))
        coef = data.coefficients(np.column_stack([fits.fit(subset)[1] for fits, subset in found]))
        rss = np.array([fits.rss(subset) for fits, subset in found])
        coef, rss = data.per_output(coef), data.per_output(rss)
        chosen = subsets if data.many else subsets[0]
        return Chosen(data, Rational(coef), Rational(rss), chosen, searches)

    return select
