"""What a subject must achieve on a problem: the classes, their limits and the budget.

``docs/verdicts.md`` gives the reason for each constant.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

import numpy as np

Stability: TypeAlias = Literal["forward", "normwise", "columnwise"]

PERTURBATIONS = 4
BUDGET_FACTOR = 32
LARGEST_BUDGET = 0.1
BACKWARD_LIMIT = 1000
"""In units of roundoff."""
ORDINARY_SIZES = (1e-3, 1e3)
"""The range of the root mean square of a column in an ordinary problem."""
SMALLEST_SINGULAR_VALUE = 1e-2
MAX_COMPUTED_ZERO_SINGULAR_VALUE = 5e-16
"""Half the relative cut-off of NumPy's ``pinv``. If a singular value that is exactly zero is
computed as more than this, the rank is ambiguous in floats and a miss is not decisive."""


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
