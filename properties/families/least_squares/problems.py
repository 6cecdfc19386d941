"""The problems for least squares."""

from ...generate import designs as d
from ...generate.recipes import ordinary, without_intercept

INDEPENDENT_ROWS = ordinary("wide, independent rows", 30, d.wide, when=without_intercept)
