"""Checkers for least squares. They work on the data as given, with no centring."""

from collections.abc import Sequence

import numpy as np
from flint import nmod_mat

from ..exact.numbers import Array, matrix
from . import require


def check_kernel(gram: Array, basis: Sequence[int], kernel: Array) -> None:
    """Accept the rank as ``len(basis)``, and the columns of ``kernel`` as a basis of the kernel.

    An invertible minor bounds the rank from below, and the kernel bounds it from above.
    """
    q, nullity = kernel.shape
    require(len(basis) + nullity == q, "rank and nullity add up")
    require(_invertible(gram.take(basis, 0).take(basis, 1)), "the basis columns are independent")
    if nullity:
        require(not any((matrix(gram[:q, :q]) * matrix(kernel)).entries()), "XᵀWXk = 0")
        dependent = [j for j in range(q) if j not in basis]
        require(_invertible(kernel[dependent]), "the kernel vectors are independent")


def is_basis(design: Array, basis: Sequence[int]) -> bool:
    """Whether these columns make an invertible square, which proves the rows independent."""
    return len(basis) == len(design) and _invertible(design.take(basis, 1))


def check_interpolant(design: Array, Y: Array, slopes: slice, coef: Array, dual: Array) -> None:
    """Accept ``coef`` as the exact fit of least norm: its slopes are a combination of the rows."""
    A, norm_gradient = matrix(design), np.zeros(coef.shape, object)
    norm_gradient[slopes] = coef[slopes]
    require(A * matrix(coef) == matrix(Y), "Xb = y")
    require(A.transpose() * matrix(dual) == matrix(norm_gradient), "b is in the span of the rows")


def _invertible(square: Array) -> bool:
    """A determinant that is not zero modulo a prime is not zero, and is quick to find."""
    whole, _ = matrix(square).numer_denom()
    return bool(nmod_mat(whole, 2**61 - 1).det() or whole.det())
