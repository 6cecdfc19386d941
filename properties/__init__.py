"""Problems, the laws that their answers obey, and how an answer is measured."""

import importlib
from typing import TYPE_CHECKING, Any

from .core.definition import Options
from .core.law import BrokenLawError
from .core.method import Method
from .core.problem import Problem
from .registry import all_methods, method_named, pose

if TYPE_CHECKING:
    from . import laws, strategies
    from .families.least_squares.laws import (
        kernel_non_uniqueness,
        normal_equations,
        qr_equivalence,
        weighted_orthogonality,
    )
    from .strategies import deck_problems, problems

__all__ = [
    "BrokenLawError",
    "Method",
    "Options",
    "Problem",
    "all_methods",
    "deck_problems",
    "kernel_non_uniqueness",
    "laws",
    "method_named",
    "normal_equations",
    "pose",
    "problems",
    "qr_equivalence",
    "strategies",
    "weighted_orthogonality",
]


def __getattr__(name: str) -> Any:
    """Import the laws and the strategies on first use, since Hypothesis is slow to load."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in ("laws", "strategies"):
        return importlib.import_module(f"{__name__}.{name}")
    home = "strategies" if name.endswith("problems") else "families.least_squares.laws"
    return getattr(importlib.import_module(f"{__name__}.{home}"), name)
