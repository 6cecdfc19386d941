"""What a subject must achieve on a problem: the classes, their limits and the budget.

``docs/verdicts.md`` gives the reason for each constant.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np

from ..oracle.exact.numbers import Floats
from .measures import condition, norm, singular_values

Stability: TypeAlias = Literal["forward", "normwise", "columnwise"]

PERTURBATIONS = 4
BUDGET_FACTOR = 32
LARGEST_BUDGET = 0.1
BACKWARD_LIMIT = 1000
"""In units of roundoff."""
EVERYDAY = (1e-3, 1e3)
"""The range of the root mean square of a column in an ordinary problem."""
SMALLEST_SINGULAR_VALUE = 1e-2
LOUDEST_ZERO = 5e-16
"""Half the cut-off of NumPy's ``pinv``. A zero singular value that computes to more is blurred."""


class Class(StrEnum):
    """The class of a problem, in the order in which a run takes them."""

    ORDINARY = "ordinary"
    HARD = "hard"
    DEGENERATE = "degenerate"
    SCALED = "badly-scaled"
    """Past the limits until its columns are scaled. It decides ``columnwise`` and nothing else."""
    SKIPPED = "skipped"

    @property
    def turn(self) -> int:
        return list(Class).index(self)


@dataclass(frozen=True)
class Precision:
    """The constants that depend on the subject's floats."""

    unit: float
    delta: float
    """The relative size of a perturbation."""
    tolerance: float
    ordinary_budget: float
    ordinary_condition: float
    hard_condition: float
    singular_condition: float
    """The limit on ``κ`` of a singular problem without its dependent columns."""


PRECISIONS = {
    "float64": Precision(2.0**-53, 256 * 2.0**-53, 1e-6, 1e-8, 1e3, 1e11, 1e5),
    "float32": Precision(2.0**-24, 64 * 2.0**-24, 1e-3, LARGEST_BUDGET, 30, 1e5, 30),
}


@dataclass(frozen=True)
class Standard:
    """The class of one problem, and the error that it allows."""

    class_: Class
    condition: float
    limit: float = np.inf
    """An error above this is a miss."""
    budget: float = np.inf
    """An error above this is more than the data explain."""
    decisive: bool = True
    """Whether a miss touches the verdict. If not, the report shows it as a remark."""


Sensitivity: TypeAlias = Callable[[Floats, Floats], float]
"""Solves a stack of perturbed ``A`` and ``Y``, and returns the largest error among them."""


def budget(
    A: Floats, Y: Floats, precision: Precision, sensitivity: Sensitivity, by_column: bool = False
) -> float:
    """Return ``B = 32·(δ + the largest error that perturbations of size δ cause)``.

    The perturbations come from a fixed seed, so ``B`` depends on the problem alone.
    """
    data = np.hstack([A, Y])
    q = A.shape[1]
    sizes = norm(data, axis=0) / np.sqrt(len(A))
    if not by_column:
        sizes[:q] = sizes[:q].max()
    moved = data + precision.delta * sizes * _noise(*data.shape)
    return BUDGET_FACTOR * (precision.delta + sensitivity(moved[..., :q], moved[..., q:]))


@lru_cache(maxsize=128)
def _noise(rows: int, columns: int) -> Floats:
    return np.random.default_rng(0).standard_normal((PERTURBATIONS, rows, columns))


def classify(A: Floats, Y: Floats, precision: Precision, sensitivity: Sensitivity) -> Standard:
    """Class a problem whose answer is unique. ``A`` has its ones, and rows scaled by ``√w``."""
    sigma = singular_values(A)
    kappa = condition(sigma)
    if kappa <= precision.hard_condition:
        allowed = budget(A, Y, precision, sensitivity)
        sizes = norm(np.hstack([A, Y]), axis=0) / np.sqrt(len(A))
        if (
            kappa <= precision.ordinary_condition
            and allowed <= precision.ordinary_budget
            and sigma[-1] >= SMALLEST_SINGULAR_VALUE
            and EVERYDAY[0] <= sizes.min() <= sizes.max() <= EVERYDAY[1]
            and len(A) >= 2
        ):
            return Standard(Class.ORDINARY, kappa, max(precision.tolerance, allowed), allowed)
        if allowed < LARGEST_BUDGET:
            return Standard(Class.HARD, kappa, allowed, allowed)
    if len(A) >= A.shape[1] and scaled_condition(A) <= precision.hard_condition:
        allowed = budget(A, Y, precision, sensitivity, by_column=True)
        if allowed < LARGEST_BUDGET:
            return Standard(Class.SCALED, kappa, allowed, allowed, decisive=False)
    return Standard(Class.SKIPPED, kappa)


def classify_singular(A: Floats, basis: list[int], precision: Precision) -> Standard:
    """Class a problem of rank ``len(basis)``. It is judged only if that rank is plain to see."""
    sigma, rank = singular_values(A), len(basis)
    kappa = max(condition(singular_values(A[:, basis])), condition(sigma[:rank])) if rank else 1.0
    if kappa > precision.singular_condition:
        return Standard(Class.SKIPPED, kappa)
    rounding = LOUDEST_ZERO * precision.unit / PRECISIONS["float64"].unit
    blurred = sigma[rank:].max(initial=0.0) > rounding * sigma[0]
    return Standard(Class.DEGENERATE, kappa, precision.tolerance, decisive=not blurred)


def column_norms(A: Floats) -> Floats:
    """Return ``D``. A column of zeros counts as the longest, so that its coefficient is seen."""
    norms = norm(A, axis=0)
    return np.where(norms > 0, norms, norms.max() or 1.0)


def scaled_condition(A: Floats) -> float:
    """Return ``κ`` once the columns have unit length."""
    return condition(singular_values(A / column_norms(A)))
