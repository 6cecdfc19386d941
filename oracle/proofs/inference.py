"""Checkers for what the statistics of a fit are made from."""

from collections.abc import Sequence

import numpy as np

from ..numbers import Array, matrix
from . import require


def check_inverse(gram: Array, basis: Sequence[int], inverse: Array) -> None:
    """Accept the inverse of the Gram matrix of the columns in ``basis``."""
    product = matrix(gram.take(basis, 0).take(basis, 1)) * matrix(inverse)
    require(product == matrix(np.eye(len(basis), dtype=object)), "XᵀWX·(XᵀWX)⁻¹ = I")


def check_leverage(leverage: Array, rank: int) -> None:
    """Tie the rows to the proven inverse: these are the diagonal of a projection of this rank."""
    require(all(0 <= h <= 1 for h in leverage), "each leverage is between 0 and 1")
    require(sum(leverage) == rank, "the leverages add up to the rank")
