"""The problems for the statistics of least squares."""

from collections.abc import Iterator
from dataclasses import replace

from ...core.recipe import Recipe
from ...core.thresholds import Class
from ...generate import companions as c
from ...generate import designs as d
from ...generate import tables as t
from ...generate.recipes import COMMON_RECIPES, hard, thinned, with_intercept, without_intercept

_TALL = ("tall", "of rows", "dummy trap", "far offsets")
"""Each row has an exact leverage, so these recipes are costly."""


def recipes() -> Iterator[Recipe]:
    """Where a statistic divides by zero the problem is degenerate."""
    for each in COMMON_RECIPES:
        if each.name in ("square", "exact fit", "constant y", "y among the columns"):
            yield replace(each, target=Class.DEGENERATE, quota=8)
        elif each.name == "one column":
            yield replace(each, when=with_intercept)
            yield replace(each, target=Class.DEGENERATE, quota=8, when=without_intercept)
        elif each.name == "condition at the limit":
            yield replace(each, response=c.noisy(1e-4, 1e-3))
        elif each.name == "thousands of rows, one factor":
            design = t.factors(1, (2000, 3000), levels=(2, 3))
            yield replace(each, design=design, weights=c.equal_weights(1, 2), rare=True)
        elif each.name not in (
            "five thousand rows",  # right code often forms the n×n hat matrix
            "dozens of columns",  # the exact inverse grows quickly with the columns
            "symmetric",  # these are square
        ):
            tall = any(word in each.name for word in _TALL)
            yield from thinned([each], 0.2 if tall else 0.5)
    # Only a real residual shows the error of (XᵀX)⁻¹.
    noisy = c.noisy(0.1, 1)
    yield hard("mixed units, noisy", 16, d.mixed_units(5, 10), noisy)
    yield hard("ill conditioned, noisy", 12, d.ill_conditioned, noisy)
