"""Forward stagewise regression, with full steps and with steps of a fixed size."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpz

from ....algorithms.fit import Solution
from ....exact.linalg import entries
from ....exact.numbers import matrix
from ....exact.values import Rational
from ....rows.data import Data
from .subsets import ends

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
class Walked(Solution):
    coef: Rational
    columns: Any
    walks: tuple[_Walk, ...]

    @property
    def unique(self) -> bool:
        return all(walk.unique() for walk in self.walks)


def stagewise(data: Data, eps: fmpq | None, steps: int) -> Walked:
    walks = tuple(_Walk(data, output, eps, steps) for output in range(data.Y.shape[1]))
    columns, slopes = zip(*(walk.first() for walk in walks), strict=True)
    coef = data.coefficients(np.array(slopes, object).T)
    chosen = columns if data.many else columns[0]
    return Walked(data, Rational(data.per_output(coef)), chosen, walks)
