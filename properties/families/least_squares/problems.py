"""The problems for least squares."""

from dataclasses import replace

from ...generate import designs as d
from ...generate.recipes import BROAD_RECIPES, COMMON_RECIPES, ordinary, without_intercept

_RARE = ("dummy trap", "thousands of rows, one factor", "thousands of rows, two factors")
"""Whether a cut-off on the singular values fails on these is a matter of rounding."""

OLS = tuple(replace(each, rare=each.name in _RARE) for each in (*COMMON_RECIPES, *BROAD_RECIPES))
MIN_NORM = (*OLS, ordinary("wide, independent rows", 30, d.wide, when=without_intercept))
