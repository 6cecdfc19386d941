"""The checker for a line through points that are known only as balls."""

from flint import arb

from ..numbers import Array
from . import require


def check_line(u: Array, v: Array, w: Array, line: Array) -> None:
    """Refuse an enclosure of ``v ≈ α + βu`` in which no point meets the normal equations."""
    weighted = w * (v - line[0] - line[1] * u)
    for total in (weighted.sum(), weighted.dot(u)):
        require(arb(total).contains(0), "the line meets its normal equations")
