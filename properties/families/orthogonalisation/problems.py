"""The problems for Gram–Schmidt and QR."""

from ...generate.recipes import COMMON_RECIPES, ordinary, without

_LEFT_OUT = (
    "five thousand rows",  # right code often forms n×n reflections
    *("thousands of rows, one factor", "thousands of rows, two factors"),
    "dozens of columns",  # the exact factors of floats grow quickly with the columns
    "dependent to rounding",  # the last column of Q is then all rounding error
    *("extreme y", "zero y", "uncentred y", "y among the columns"),
    *("prices in y", "prices in X and y", "a level in y"),
)
RECIPES = (
    *without(COMMON_RECIPES, *_LEFT_OUT),
    ordinary("more columns than one block", 1, lambda draw: draw.whole(-1, 1, 48, 35)),
)
