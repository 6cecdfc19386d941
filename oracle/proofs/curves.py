"""The checker for a line through points that are fractions or balls."""

from flint import arb

from ..numbers import Array
from . import require


def check_line(u: Array, v: Array, w: Array, line: Array) -> None:
    """Accept ``v ≈ α + βu`` by its normal equations, which some point of a ball must meet."""
    for column in (w, w * u):
        gap = column.dot(v) - line[0] * column.sum() - line[1] * column.dot(u)
        require(gap.contains(0) if isinstance(gap, arb) else gap == 0, "Σwr = Σwur = 0")
