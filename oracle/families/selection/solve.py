"""Best subset, and the three stepwise searches."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from flint import fmpq

from ...algorithms.least_norm import Ranked
from ...errors import InputError, UndecidedError
from ...exact.values import Rational
from ...gate import proved
from ...rows.counts import read_count
from ...rows.data import Data, Intercept
from . import check as proofs
from .solve_subsets import ZERO, Fits, Subset, ends

MAX_SUBSET_COLUMNS = 24
MAX_CANDIDATES = 2500
"""The most that a stepwise search may weigh: p columns, times the size of its largest model."""


class Search:
    """One method's search on one output."""

    def __init__(self, fits: Fits, k: int) -> None:
        self.fits, self.k = fits, k
        self.trail: list[Subset] = []
        """The subsets on the way to ``first``, by which the audit follows it."""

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


@dataclass(frozen=True, eq=False)
class Selection(Ranked):
    """Least squares on the chosen columns of ``X``, which are numbered from 0.

    With many outputs each has a search of its own, and an entry in ``subset`` and ``subsets``.
    """

    coef: Rational
    """Zero off the subset, and on each chosen column that depends on earlier ones."""
    rss: Rational
    subset: Any
    data: Data = field(repr=False)
    searches: tuple[Search, ...] = field(repr=False)

    @property
    def subsets(self) -> Any:
        """Every subset that tied choices lead to. Raises UndecidedError if they are too many."""
        return self._subsets if self.data.many else self._subsets[0]

    @cached_property
    def unique(self) -> bool:
        """Whether ``coef`` is the only right answer."""
        for search, subsets in zip(self.searches, self._subsets, strict=True):
            bases, slopes = zip(*map(search.fits.fit, subsets), strict=True)
            if bases != subsets or len(set(map(tuple, slopes))) > 1:
                return False
        return True

    @cached_property
    def _subsets(self) -> tuple[tuple[Subset, ...], ...]:
        return tuple(tuple(search.every()) for search in self.searches)


@proved(proofs.BestSubset)
def best_subset(
    X: Any, y: Any, k: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> Selection:
    """Find the ``k`` columns with the least RSS.

    >>> fit = best_subset([[1, 0, 0], [0, 1, 0], [0, 0, 1]], [3, 2, -2], 2)
    >>> fit.subsets, fit.rss, fit.unique
    (((0, 1), (0, 2)), 4, False)
    """
    data = _read_for_best(X, y, weights, intercept)
    return _selector(data, _Exhaustive)(read_count("k", k, data.X.shape[1]))


@proved(proofs.best_subsets)
def best_subsets(
    X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> tuple[Selection, ...]:
    """Find the best subset of every size from 0 to p. The sizes share their fits.

    >>> [fit.subset for fit in best_subsets([[1, 0, 1], [0, 1, 1], [0, 0, 1]], [3, 4, 1])]
    [(), (2,), (0, 1), (0, 1, 2)]
    """
    data = _read_for_best(X, y, weights, intercept)
    return tuple(map(_selector(data, _Exhaustive), range(data.X.shape[1] + 1)))


@proved(proofs.Stepwise)
def forward_stepwise(
    X: Any, y: Any, k: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> Selection:
    """Add the column that lowers the refitted RSS most, ``k`` times.

    >>> forward_stepwise([[1, 0, 1], [0, 1, 1], [0, 0, 1]], [3, 4, 1], 2).coef
    [0, 2, 2]
    """
    data = Data.read(X, y, weights, intercept)
    size = read_count("k", k, data.X.shape[1])
    _check_candidates(data, size)
    return _selector(data, Search)(size)


@proved(proofs.Backward)
def backward_stepwise(
    X: Any, y: Any, k: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> Selection:
    """From all the columns, drop the one that raises RSS least until ``k`` remain.

    >>> backward_stepwise([[1, 0, 1], [0, 1, 1], [0, 0, 1]], [3, 4, 1], 1).coef
    [0, 4, 0]
    """
    data = Data.read(X, y, weights, intercept)
    size = read_count("k", k, data.X.shape[1])
    _check_candidates(data, data.X.shape[1])
    return _selector(data, _Backward)(size)


@proved(proofs.ByAic)
def stepwise(X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none") -> Selection:
    """From no columns, take the best add or drop while ``n·log(RSS/n) + 2k`` falls and RSS > 0.

    >>> stepwise([[1, 0], [0, 1], [0, 0]], [5, 1, 2]).coef
    [5, 0]
    """
    data = Data.read(X, y, weights, intercept)
    _check_candidates(data, min(data.X.shape))
    return _selector(data, _ByAic)(0)


def _read_for_best(X: Any, y: Any, weights: Any, intercept: Intercept) -> Data:
    data = Data.read(X, y, weights, intercept)
    if (p := data.X.shape[1]) > MAX_SUBSET_COLUMNS:
        raise InputError(f"X has {p} columns; the limit for best subset is {MAX_SUBSET_COLUMNS}")
    return data


def _check_candidates(data: Data, largest: int) -> None:
    if (p := data.X.shape[1]) * largest > MAX_CANDIDATES:
        raise InputError(
            f"X has {p} columns and a model may hold {largest}; "
            f"the limit of their product for a stepwise search is {MAX_CANDIDATES}"
        )


def _selector(data: Data, kind: type[Search]) -> Callable[[int], Selection]:
    """Return a function from ``k`` to the answer, which remembers the fits that it has made."""
    each = [Fits(data, output) for output in range(data.Y.shape[1])]

    def select(k: int) -> Selection:
        searches = tuple(kind(fits, k) for fits in each)
        subsets = tuple(search.first() for search in searches)
        found = list(zip(each, subsets, strict=True))
        coef = data.coefficients(np.column_stack([fits.fit(subset)[1] for fits, subset in found]))
        rss = np.array([fits.rss(subset) for fits, subset in found])
        coef, rss = data.per_output(coef), data.per_output(rss)
        chosen = subsets if data.many else subsets[0]
        return Selection(Rational(coef), Rational(rss), chosen, data, searches)

    return select
