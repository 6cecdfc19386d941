"""Problems, the laws that their answers obey, and how an answer is measured."""

from . import laws, strategies
from .laws.law import BrokenLawError
from .laws.least_squares import (
    kernel_non_uniqueness,
    normal_equations,
    qr_equivalence,
    weighted_orthogonality,
)
from .method import Method
from .problem import Options, Problem
from .registry import all_methods, method_named, pose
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
