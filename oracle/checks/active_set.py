"""The checker for ``½bᵀGb − cᵀb + Σ penaltiesⱼ|bⱼ|``, with some ``bⱼ ≥ 0``."""

from ..exact.numbers import Array, matrix, rationals
from . import require


def check_optimal(G: Array, c: Array, penalties: Array, lower_zero: Array, b: Array) -> None:
    """Accept ``b`` by the Karush–Kuhn–Tucker conditions, which suffice as ``G`` is semidefinite."""
    pulls = (matrix(c[:, None]) - matrix(G) * matrix(b[:, None])).entries()
    for value, pull, penalty, bounded in zip(
        b, pulls, rationals(penalties), lower_zero, strict=True
    ):
        require(value >= 0 or not bounded, "b ≥ 0 where it must be")
        if value:
            require(pull == (penalty if value > 0 else -penalty), "xⱼᵀr = λ·sign bⱼ where bⱼ ≠ 0")
        else:
            require((pull if bounded else abs(pull)) <= penalty, "|xⱼᵀr| ≤ λ where bⱼ = 0")
