"""Best subset, the stepwise searches, and forward stagewise regression."""

from collections.abc import Iterable
from typing import Any

from flint import fmpq

from ...answer import WITNESS, Field, Ranked, public
from ...checks import fits
from ...checks.regression import Regression
from ...errors import InputError
from ...exact.values import Rational
from ...rows.counts import read_count
from ...rows.data import Data, Intercept, read_penalty
from . import check, solve
from .check import stagewise as check_stagewise
from .solve import stagewise as solve_stagewise

__all__ = [
    "Selection",
    "Stagewise",
    "backward_stepwise",
    "best_subset",
    "best_subsets",
    "forward_stagewise",
    "forward_stepwise",
    "incremental_stagewise",
    "stepwise",
]

MAX_SUBSET_COLUMNS = 24

MAX_CANDIDATES = 2500
"""The most that a stepwise search may weigh: p columns, times the size of its largest model."""

MAX_FULL_STEPS = 1000
"""Each full step lengthens the fractions."""


class Selection(Ranked):
    """Least squares on the chosen columns of ``X``, which are numbered from 0.

    With many outputs each has a search of its own, and an entry in ``subset`` and ``subsets``.
    """

    _shown = "coef", "rss", "subset"

    subset = Field[Any](check.subset, WITNESS)
    subsets = Field[Any](check.subsets, subset, WITNESS)
    """Every subset that tied choices lead to. Raises UndecidedError if they are too many."""
    coef = Field[Rational](check.coef, subset)
    """Zero off the subset, and on each chosen column that depends on earlier ones."""
    rss = Field[Rational](fits.rss, coef)
    unique = Field[bool](check.unique, subsets, coef, rss)
    """Whether ``coef`` is the only right answer."""

    @property
    def searches(self) -> tuple[solve.Search, ...]:
        """Each output's search, to be run again with near ties allowed. That is not checked."""
        searches: tuple[solve.Search, ...] = self._solution.searches
        return searches


def _select(data: Data, kind: check.Kind, sizes: Iterable[int]) -> tuple[Selection, ...]:
    """Search for each size. The sizes share their fits."""
    scores = [check.SubsetScores(Regression(data), i) for i in range(data.Y.shape[1])]
    select = solve.selector(data, kind)
    return tuple(Selection(check.Choice(data, kind, k, scores), select(k)) for k in sizes)


@public
def best_subset(
    X: Any, y: Any, k: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> Selection:
    """Find the ``k`` columns with the least RSS.

    >>> fit = best_subset([[1, 0, 0], [0, 1, 0], [0, 0, 1]], [3, 2, -2], 2)
    >>> fit.subsets, fit.rss, fit.unique
    (((0, 1), (0, 2)), 4, False)
    """
    data = _read_for_best(X, y, weights, intercept)
    return _select(data, "best", [read_count("k", k, data.X.shape[1])])[0]


@public
def best_subsets(
    X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> tuple[Selection, ...]:
    """Find the best subset of every size from 0 to p. The sizes share their fits.

    >>> [fit.subset for fit in best_subsets([[1, 0, 1], [0, 1, 1], [0, 0, 1]], [3, 4, 1])]
    [(), (2,), (0, 1), (0, 1, 2)]
    """
    data = _read_for_best(X, y, weights, intercept)
    return _select(data, "best", range(data.X.shape[1] + 1))


@public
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
    return _select(data, "forward", [size])[0]


@public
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
    return _select(data, "backward", [size])[0]


@public
def stepwise(X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none") -> Selection:
    """From no columns, take the best add or drop while ``n·log(RSS/n) + 2k`` falls and RSS > 0.

    >>> stepwise([[1, 0], [0, 1], [0, 0]], [5, 1, 2]).coef
    [5, 0]
    """
    data = Data.read(X, y, weights, intercept)
    _check_candidates(data, min(data.X.shape))
    return _select(data, "aic", [0])[0]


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


class Stagewise(Ranked):
    """Where the steps end, if the first column wins each tie."""

    _shown = "coef", "columns"

    columns = Field[Any](check_stagewise.columns)
    """The column of each step that moves, numbered from 0. With many outputs, a tuple for each."""
    coef = Field[Rational](check_stagewise.coef)
    unique = Field[bool](check_stagewise.unique)
    """Whether all tied choices end at ``coef``. Raises UndecidedError if they are too many."""


@public
def forward_stagewise(
    X: Any, y: Any, steps: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> Stagewise:
    """Add ``⟨xⱼ,r⟩/⟨xⱼ,xⱼ⟩`` to the ``bⱼ`` of greatest ``|⟨xⱼ,r⟩|/‖xⱼ‖``, ``steps`` times.

    >>> fit = forward_stagewise([[1, 1], [0, 1]], [1, 2], 3)
    >>> fit.columns, fit.coef
    ((1, 0, 1), [-1/2, 7/4])
    """
    data, steps = Data.read(X, y, weights, intercept), read_count("steps", steps, MAX_FULL_STEPS)
    return _stagewise(data, None, steps)


@public
def incremental_stagewise(
    X: Any, y: Any, eps: Any, steps: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> Stagewise:
    """Add ``eps·sign⟨xⱼ,r⟩`` to the ``bⱼ`` of greatest ``|⟨xⱼ,r⟩|/‖xⱼ‖``, ``steps`` times.

    >>> incremental_stagewise([[1, 0], [0, 1]], [2, "-1.2"], "1/2", 3).coef
    [1, -1/2]
    """
    data, eps = Data.read(X, y, weights, intercept), read_penalty("eps", eps)
    return _stagewise(data, eps, read_count("steps", steps, solve_stagewise.MAX_SMALL_STEPS))


def _stagewise(data: Data, eps: fmpq | None, steps: int) -> Stagewise:
    arguments = data, eps, steps
    return Stagewise(check_stagewise.Steps(*arguments), solve_stagewise.stagewise(*arguments))
