"""Reads a covariance matrix, and proves it positive definite."""

from bisect import bisect_left

import numpy as np

from ..errors import InputError
from ..exact.linalg import entries
from ..exact.numbers import Array, matrix
from ..exact.rounding import rounded

_SMALL = 6
"""Up to this order the minors alone are the faster."""


def check_covariance(name: str, V: Array) -> None:
    """Raise InputError unless the square matrix ``V`` is symmetric and positive definite.

    >>> check_covariance("V", np.array([[1.0, 2.0], [2.0, 4.0]]))
    Traceback (most recent call last):
      ...
    lsqcert.oracle.errors.InputError: V is not positive definite, from row 1 on
    """
    for i, j in np.argwhere(V != V.T)[:1]:
        raise InputError(
            f"{name} is not symmetric: [{i}, {j}] is {V[i, j]} but [{j}, {i}] is {V[j, i]}"
        )
    if (rows := definite_rows(V)) < len(V):
        raise InputError(f"{name} is not positive definite, from row {rows} on")


def definite_rows(V: Array) -> int:
    """Return the order of the largest leading block that is positive definite.

    Floats find a block that plainly is. Sylvester's criterion decides the rest.
    """
    rows = 0
    if len(V) > _SMALL:
        if _plainly_definite(V):
            return len(V)
        sizes = range(1, len(V) + 1)
        rows = bisect_left(sizes, True, key=lambda k: not _plainly_definite(V[:k, :k]))
    while rows < len(V) and matrix(V[: rows + 1, : rows + 1]).det() > 0:
        rows += 1
    return rows


def _plainly_definite(V: Array) -> bool:
    """``V`` is positive definite if some ``MVMᵀ`` has a positive and dominant diagonal."""
    try:
        guess = np.linalg.inv(np.linalg.cholesky(rounded(V) if V.dtype == object else V))
    except np.linalg.LinAlgError:
        return False
    if not np.isfinite(guess).all():
        return False
    M, whole = matrix(guess).numer_denom()[0], matrix(V).numer_denom()[0]
    B = entries(M * whole * M.transpose())
    return bool((2 * B.diagonal() > abs(B).sum(axis=1)).all())
