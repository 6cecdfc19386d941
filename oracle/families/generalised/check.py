"""Checks of generalised least squares. They invert no covariance: the witness is ``V⁻¹r``."""

from dataclasses import dataclass
from typing import Any

from ...checks.compare import same
from ...checks.matrices import times
from ...checks.regression import Regression
from ...errors import require
from ...exact.numbers import Array
from ...exact.values import Value
from ..least_squares.check import shortest


@dataclass(frozen=True, eq=False)
class Correlated(Regression):
    covariance: Array
    between_rows: bool
    """If false the covariance is that of the outputs, and the scores of a row are ``wᵢSᵢ⁻¹rᵢ``."""


def coef(problem: Correlated, claim: Array, witness: Any) -> None:
    """Accept the fit by its scores ``s``, of which ``Vs = r`` and ``Xᵀs = 0``."""
    b, design, V = (
        problem.outputs(claim, problem.q),
        problem.design(problem.data.X),
        problem.covariance,
    )
    s = witness.scores
    restored = times(V, s) if problem.between_rows else (V * s[:, None, :]).sum(axis=2)
    same(restored, problem.w[:, None] * (problem.Y - times(design, b)), "the scores are V⁻¹r")
    require(not times(design.T, s).any(), "XᵀV⁻¹r = 0")
    shortest(problem, b, witness)


def rss(problem: Correlated, claim: Array, witness: Any, coef: Value) -> None:
    """The check of ``coef`` has proved the scores. As ``Xᵀs = 0``, ``rᵀs = yᵀs``."""
    each = (witness.scores * problem.Y).sum(axis=0)
    if problem.between_rows:
        same(problem.outputs(claim), each, "the minimum is rᵀV⁻¹r")
    else:
        same(claim, each.sum(), "the minimum is Σ wᵢrᵢᵀSᵢ⁻¹rᵢ")
