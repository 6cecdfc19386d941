"""Finds the error that rounding a problem's data would explain, and from that its class."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from ...oracle.exact.numbers import Floats
from .numerics import condition, norm, scaled_condition, singular_values
from .thresholds import (
    BUDGET_FACTOR,
    LARGEST_BUDGET,
    ORDINARY_SIZES,
    PERTURBATIONS,
    SMALLEST_SINGULAR_VALUE,
    Class,
    Precision,
    Standard,
)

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
            and ORDINARY_SIZES[0] <= sizes.min() <= sizes.max() <= ORDINARY_SIZES[1]
            and len(A) >= 2
        ):
            return Standard(Class.ORDINARY, kappa, max(precision.tolerance, allowed), allowed)
        if allowed < LARGEST_BUDGET:
            return Standard(Class.HARD, kappa, max(precision.tolerance, allowed), allowed)
    if len(A) >= A.shape[1] and scaled_condition(A) <= precision.hard_condition:
        allowed = budget(A, Y, precision, sensitivity, by_column=True)
        if allowed < LARGEST_BUDGET:
            return Standard(Class.SCALED, kappa, max(precision.tolerance, allowed), allowed)
    return Standard(Class.SKIPPED, kappa)


def classify_singular(A: Floats, basis: list[int], precision: Precision) -> Standard:
    """Class a problem of rank ``len(basis)``. It is judged only if that rank is clear in floats."""
    sigma, rank = singular_values(A), len(basis)
    kappa = max(condition(singular_values(A[:, basis])), condition(sigma[:rank])) if rank else 1.0
    if kappa > precision.singular_condition:
        return Standard(Class.SKIPPED, kappa)
    return Standard(Class.DEGENERATE, kappa, precision.tolerance)
