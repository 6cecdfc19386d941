"""Checks of fits on eigenvectors. ``G`` is ``XᵀX``, ``S`` is ``XᵀY`` and ``B`` least squares."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ....checks.compare import entries, same
from ....checks.matrices import times
from ....checks.pencil import Pencil
from ....checks.regression import Regression
from ....errors import require
from ....exact.numbers import Array
from ....exact.values import Value


@dataclass(frozen=True, eq=False)
class Centred(Regression):
    ols: Any
    """The checked answer of least squares."""
    k: int

    @cached_property
    def B(self) -> Array:
        return self.columns(self.ols.coef)[self.slopes]

    def require_complete(self, claim: Array) -> None:
        same(claim, entries(self.ols.coef, claim), "with every direction the fit is least squares")


class Truncated(Centred):
    """Rows of least-squares slopes, projected on the first ``k`` eigenvectors of a pencil."""

    pencil: Any
    most: Any
    """The number of eigenvalues that are not zero."""

    @property
    def tie(self) -> range:
        tie: range = self.pencil.tie(self.k) if self.k < self.most else range(0)
        return tie

    def project(self, rows: Array, choice: Callable[[], Value]) -> Any:
        """If ``k`` splits an eigenspace, the solver's choice of eigenvectors is the witness."""
        if not self.tie:
            return self.pencil.project(rows, self.k)
        vectors(self, V := entries(choice()))
        return times(times(rows, V[:, : self.k]), times(V[:, : self.k].T, self.pencil.B))


def components(problem: Truncated, claim: int) -> None:
    same(claim, min(problem.k, problem.most), "k directions are used, unless they run out")


def tie(problem: Truncated, claim: range) -> None:
    require(claim == problem.tie, "tie spans the eigenspace that k splits")


def vectors(problem: Truncated, claim: Array) -> None:
    problem.pencil.check_vectors(claim, 0, max(min(problem.k, problem.most), problem.tie.stop))


class Principal(Truncated):
    @cached_property
    def pencil(self) -> Pencil:
        return Pencil(self.centred[0], np.eye(self.p, dtype=object))

    @property
    def most(self) -> int:
        return self.rank - 1


def coef(problem: Principal, claim: Array, witness: Any) -> None:
    if problem.k >= problem.most:
        return problem.require_complete(claim)
    due = problem.project(problem.B.T, lambda: witness.directions).T
    return same(problem.slopes_of(claim), due, "the slopes are projected on the components")


def unique(problem: Principal, claim: bool) -> None:
    due = not (problem.tie and problem.pencil.has_part(problem.B.T, problem.k - 1))
    same(claim, due, "unique says whether a tie bears on the fit")
