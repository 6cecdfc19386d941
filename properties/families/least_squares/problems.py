"""The problems for least squares."""

from dataclasses import replace

from ...generate import designs as d
from ...generate.recipes import COMMON_RECIPES, ordinary, without_intercept

OLS = tuple(replace(each, rare=each.name == "dummy trap") for each in COMMON_RECIPES)
MIN_NORM = (*COMMON_RECIPES, ordinary("wide, independent rows", 30, d.wide, when=without_intercept))
