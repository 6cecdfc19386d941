"""The checkers' own linear algebra, all of it FLINT's, on arrays of fractions or balls."""

import sys
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, nmod_mat

from ..exact.numbers import Array, Floats, matrix, objects
from ..exact.values import elementwise
from ..rows import check_gram

PRIME = 2**61 - 1


def is_exact(values: Array) -> bool:
    return all(isinstance(entry, fmpq | int) for entry in values.flat)


def as_array(flint_matrix: Any) -> Array:
    return objects(flint_matrix.entries(), (flint_matrix.nrows(), flint_matrix.ncols()))


def times(a: Array, b: Array) -> Array:
    """Return ``a @ b`` for two matrices: exact if both are, and else in balls."""
    try:
        return as_array(matrix(a) * matrix(b))
    except TypeError:
        return as_array(as_balls(a) * as_balls(b))


def as_balls(values: Array) -> arb_mat:
    return arb_mat(len(values), values.shape[1], values.ravel().tolist())


def rank(values: Array | fmpq_mat, most: int = sys.maxsize) -> int:
    """Return the rank, or ``most`` if that is less. Modulo a prime it is quick, and no higher."""
    whole, _ = (values if isinstance(values, fmpq_mat) else matrix(values)).numer_denom()
    most = min(most, whole.nrows(), whole.ncols())
    return int(most if nmod_mat(whole, PRIME).rank() >= most else min(most, whole.rank()))


def rank_of_floats(values: Floats) -> int:
    """Return a rank that is never above the true one, from the residues of the floats."""
    residues = check_gram.residues(np.ascontiguousarray(values)) % check_gram.PRIME
    return int(nmod_mat(residues.tolist(), check_gram.PRIME).rank())


def positive_definite(M: Array) -> bool:
    """Whether each pivot is positive: for fractions, or for all symmetric matrices within balls."""
    with ctx.workprec(max(ctx.prec, 256)):  # balls are far quicker, and nearly always decide
        pivot = doubtful_pivot(elementwise(arb, M))
    if pivot is not None and not pivot < 0 and all(isinstance(x, fmpq) for x in M.flat):
        pivot = doubtful_pivot(M)
    return pivot is None


def semidefinite(exact: Array) -> bool:
    """Whether no eigenvalue is negative: no pivot is, and a zero pivot has a zero row."""
    if positive_definite(exact):
        return True
    while len(exact):
        pivot, row, exact = exact[0, 0], exact[0, 1:], exact[1:, 1:]
        if pivot < 0 or (pivot == 0 and row.any()):
            return False
        if pivot:
            exact = exact - np.outer(row, row / fmpq(pivot))
    return True


def doubtful_pivot(M: Array) -> Any:
    """Return the first pivot of Gaussian elimination that is not provably positive, if any."""
    while len(M):
        if not M[0, 0] > 0:
            return M[0, 0]
        M = M[1:, 1:] - np.outer(M[1:, 0], M[0, 1:] / M[0, 0])
    return None
