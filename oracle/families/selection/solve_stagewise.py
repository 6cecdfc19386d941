"""Forward stagewise regression, with full steps and with steps of a fixed size."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpz

from ...algorithms.least_norm import Ranked
from ...exact.linalg import entries
from ...exact.numbers import matrix
from ...exact.values import Rational
from ...gate import proved
from ...rows.counts import read_count
from ...rows.data import Data, Intercept, read_penalty
from . import check_stagewise as proofs
from .solve_subsets import ends

MAX_FULL_STEPS = 1000
"""Each full step lengthens the fractions."""
MAX_SMALL_STEPS = 100_000


class _Place(NamedTuple):
    """Whole numbers over one denominator, which spares the fractions' gcds."""

    steps_left: int
    denominator: fmpz
    slopes: tuple[fmpz, ...]
    products: tuple[fmpz, ...]
    """``⟨xⱼ,r⟩`` for each column."""

    def fractions(self) -> tuple[fmpq, ...]:
        return tuple(fmpq(slope, self.denominator) for slope in self.slopes)


class _Walk:
    """The steps for one output. They are full ones if ``eps`` is None."""

    def __init__(self, data: Data, output: int, eps: fmpq | None, steps: int) -> None:
        whole, _ = matrix(np.vstack([data.moments.xx, data.moments.xy[:, output]])).numer_denom()
        *self._xx, xy = entries(whole)
        self._eps, denominator = eps, fmpz(1) if eps is None else eps.denominator
        self._start = _Place(steps, denominator, tuple(0 * xy), tuple(denominator * xy))

    def first(self) -> tuple[tuple[int, ...], tuple[fmpq, ...]]:
        """Return the columns taken and the slopes reached, if the first column wins each tie."""
        place, columns = self._start, []
        while best := self._best(place):
            place = self._step(place, best[0])
            columns.append(best[0])
        return tuple(columns), place.fractions()

    def unique(self) -> bool:
        def moves(place: _Place) -> list[_Place]:
            return [self._step(place, j) for j in self._best(place)] or [place]

        reached = map(_Place.fractions, ends(self._start, moves, 2 * MAX_SMALL_STEPS))
        first = next(reached)
        return all(other == first for other in reached)

    def _best(self, place: _Place) -> list[int]:
        """Return the columns of greatest ``|⟨xⱼ,r⟩|/‖xⱼ‖``, or none if no step would move."""
        if not place.steps_left:
            return []
        scores = {j: fmpq(c**2, self._xx[j][j]) for j, c in enumerate(place.products) if c}
        greatest = max(scores.values(), default=None)
        return [j for j, score in scores.items() if score == greatest]

    def _step(self, place: _Place, j: int) -> _Place:
        if self._eps is None:
            factor, step = self._xx[j][j], place.products[j]
        else:
            factor, step = 1, self._eps.numerator * (1 if place.products[j] > 0 else -1)
        slopes = np.array(place.slopes, object) * factor
        slopes[j] += step
        products = np.array(place.products, object) * factor - step * self._xx[j]
        return _Place(
            place.steps_left - 1, place.denominator * factor, tuple(slopes), tuple(products)
        )


@dataclass(frozen=True, eq=False)
class Stagewise(Ranked):
    """Where the steps end, if the first column wins each tie."""

    coef: Rational
    columns: Any
    """The column of each step that moves, numbered from 0. With many outputs, a tuple for each."""
    data: Data = field(repr=False)
    _walks: tuple[_Walk, ...] = field(repr=False)

    @cached_property
    def unique(self) -> bool:
        """Whether all tied choices end at ``coef``. Raises UndecidedError if they are too many."""
        return all(walk.unique() for walk in self._walks)


@proved(proofs.Stagewise)
def forward_stagewise(
    X: Any, y: Any, steps: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> Stagewise:
    """Add ``⟨xⱼ,r⟩/⟨xⱼ,xⱼ⟩`` to the ``bⱼ`` of greatest ``|⟨xⱼ,r⟩|/‖xⱼ‖``, ``steps`` times.

    >>> fit = forward_stagewise([[1, 1], [0, 1]], [1, 2], 3)
    >>> fit.columns, fit.coef
    ((1, 0, 1), [-1/2, 7/4])
    """
    data = Data.read(X, y, weights, intercept)
    return _stagewise(data, None, read_count("steps", steps, MAX_FULL_STEPS))


@proved(proofs.Stagewise)
def incremental_stagewise(
    X: Any, y: Any, eps: Any, steps: Any, *, weights: Any = None, intercept: Intercept = "none"
) -> Stagewise:
    """Add ``eps·sign⟨xⱼ,r⟩`` to the ``bⱼ`` of greatest ``|⟨xⱼ,r⟩|/‖xⱼ‖``, ``steps`` times.

    >>> incremental_stagewise([[1, 0], [0, 1]], [2, "-1.2"], "1/2", 3).coef
    [1, -1/2]
    """
    data = Data.read(X, y, weights, intercept)
    return _stagewise(data, read_penalty("eps", eps), read_count("steps", steps, MAX_SMALL_STEPS))


def _stagewise(data: Data, eps: fmpq | None, steps: int) -> Stagewise:
    walks = tuple(_Walk(data, output, eps, steps) for output in range(data.Y.shape[1]))
    columns, slopes = zip(*(walk.first() for walk in walks), strict=True)
    coef = data.coefficients(np.array(slopes, object).T)
    chosen = columns if data.many else columns[0]
    return Stagewise(Rational(data.per_output(coef)), chosen, data, walks)
