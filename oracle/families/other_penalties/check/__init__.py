"""Checks of the fits whose penalties curve. Each penalty has its conditions in a file of its own.

Each set of columns that is orthogonal to the rest is a part, and is checked alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from ....checks.compare import entries, proved_just_if, same
from ....checks.cones import is_only, l1_moves
from ....checks.matrices import times
from ....checks.regression import Regression
from ....errors import require
from ....exact.numbers import Array
from ....exact.values import Value


class Part(NamedTuple):
    """``½bᵀGb − cᵀb`` on some columns for one output, and the record's ``b``."""

    columns: list[int]
    output: int
    G: Array
    c: Array
    b: Array

    @property
    def pulls(self) -> Array:
        pulls: Array = self.c - times(self.G, self.b[:, None])[:, 0]
        return pulls


@dataclass(frozen=True, eq=False)
class Separable(Regression, ABC):
    positive: bool
    optimum: str = field(default="best", kw_only=True)

    def linked(self) -> Array:
        """Which pairs of columns interact."""
        links: Array = self.centred[0] != 0
        return links

    @abstractmethod
    def accept(self, part: Part) -> None:
        """Refuse a part that is not a local minimiser."""

    def is_global(self, part: Part, witness: Any) -> bool:
        return True

    @abstractmethod
    def is_unique(self, part: Part) -> bool:
        """Whether a global minimiser is the only one."""

    @cached_property
    def _sets(self) -> list[list[int]]:
        links = self.linked() | np.eye(self.p, dtype=bool)
        for j in range(self.p):  # Warshall's closure
            links |= np.outer(links[:, j], links[j])
        return [np.flatnonzero(row).tolist() for j, row in enumerate(links) if row.argmax() == j]

    def parts(self, coef: Array) -> Iterator[Part]:
        (G, S, _), b = self.centred, self.outputs(coef, self.q)[self.slopes]
        for columns in self._sets:
            for k in range(S.shape[1]):
                yield Part(columns, k, G[np.ix_(columns, columns)], S[columns, k], b[columns, k])

    def lasso_is_unique(self, part: Part, lam: fmpq | int) -> bool:
        size = len(part.b)
        bounds = np.full(size, lam, object), np.full(size, self.positive)
        return is_only(part.G, *l1_moves(part.b, part.pulls, *bounds))


def coef(problem: Separable, claim: Array) -> None:
    problem.slopes_of(claim)
    for part in problem.parts(claim):
        problem.accept(part)


def is_global(problem: Separable, claim: bool, coef: Value, witness: Any) -> None:
    parts = problem.parts(coef.entries(128))
    due = all(problem.is_global(part, witness) for part in parts)
    same(claim, due, "is_global is what is proved")
    require(claim or problem.optimum != "global", "a global minimiser was asked for")


def unique(problem: Separable, claim: bool, coef: Value, is_global: bool) -> None:
    def prove() -> bool:
        return is_global and all(map(problem.is_unique, problem.parts(entries(coef))))

    proved_just_if(claim, prove, 128, "unique is what is proved")
