"""Subset selection and stagewise regression."""

from .solve import (
    Selection,
    backward_stepwise,
    best_subset,
    best_subsets,
    forward_stepwise,
    stepwise,
)
from .solve_stagewise import Stagewise, forward_stagewise, incremental_stagewise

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
