"""Quantities and claims that the laws of several families use."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from flint import fmpq

from ...oracle.exact.numbers import Array
from .definition import Options
from .law import Claim, Lab


def coef_of(lab: Lab, **changes: Any) -> Array:
    """Solve, and return one column of coefficients for each output."""
    coef = lab.solve(**changes)["coef"]
    return coef.reshape(len(coef), -1)


def asked_of(lab: Lab, reference: Any, *arguments: Any, **changes: Any) -> Array:
    """Return the oracle's coefficients by another method, on the same data."""
    coef: Array = lab.ask(reference, *arguments, **changes).coef.entries()
    return coef


def fitted_of(lab: Lab, X: Array | None = None, **changes: Array) -> Array:
    """Return the fitted values on the original rows that count, after a change of columns or y."""
    design, coef = (
        (lab.A, coef_of(lab, **changes)) if X is None else (lab.design(X), coef_of(lab, X=X))
    )
    fitted: Array = (design @ coef)[lab.w > 0]
    return fitted


def squares_of(lab: Lab, residuals: Array) -> Array:
    sums: Array = (lab.W * residuals * residuals).sum(axis=0)
    return sums


def rss_of(lab: Lab, coef: Array) -> Array:
    return squares_of(lab, lab.Y - lab.A @ coef)


def slopes_of(lab: Lab, coef: Array) -> Array:
    return coef[lab.options.slopes]


def gradient_of(lab: Lab, coef: Array) -> Claim:
    name = "XᵀWr" if lab.options.weights else "Xᵀr"
    return Claim(name, lab.A.T @ (lab.W * (lab.Y - lab.A @ coef)))


def unconstrained(options: Options) -> bool:
    return not options.positive


def stationary(lab: Lab, coef: Array, pushes: Any = 0, name: str = "") -> Iterator[Claim]:
    """Claim that ``Xᵀr`` equals ``pushes``. With ``positive`` it may be less where ``bⱼ = 0``."""
    name = ("XᵀWr" if lab.options.weights else "Xᵀr") + name
    pull = gradient_of(lab, coef).got - pushes
    if not lab.options.positive:
        yield Claim(name, pull)
        return
    yield Claim("a slope's negative", -slopes_of(lab, coef), at_most=True)
    yield Claim(name, slopes_of(lab, pull), at_most=True)
    yield Claim(f"b·({name})", slopes_of(lab, coef * pull))
    yield Claim(f"the intercept's {name}", np.delete(pull, lab.options.slopes, axis=0))


def pull_of(lab: Lab, coef: Array) -> Array:
    return slopes_of(lab, gradient_of(lab, coef).got)


def reach_of(lab: Lab, pull: Array) -> Array:
    """Return the part of a pull that can move a slope from zero."""
    reach: Array = pull if lab.options.positive else abs(pull)
    return reach


def soft(lab: Lab, z: Array, l1: fmpq) -> Array:
    """Soft thresholding, written without a branch so that it holds for balls."""
    up, down = (z - l1 + abs(z - l1)) / 2, (z + l1 - abs(z + l1)) / 2
    soft: Array = up if lab.options.positive else up + down
    return soft
