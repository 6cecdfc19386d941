"""The checkers' own linear algebra, all of it FLINT's, on arrays of fractions or balls."""

import sys
from typing import Any

import numpy as np
from flint import arb_mat, fmpq, fmpq_mat, nmod_mat

from ..exact.numbers import Array, Floats, matrix, objects
from . import gram, require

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
        return as_array(_balls(a) * _balls(b))


def same_product(a: Array, b: Array, due: Array, claim: str) -> None:
    """As ``same(times(a, b), due, claim)``, with no loop in Python."""
    require(due.shape == (len(a), b.shape[1]) and a.shape[1] == len(b), claim)
    try:
        require(matrix(a) * matrix(b) == matrix(due), claim)
    except TypeError:
        require((_balls(a) * _balls(b)).overlaps(_balls(due)), claim)


def _balls(values: Array) -> arb_mat:
    return arb_mat(len(values), values.shape[1], values.ravel().tolist())


def rank(values: Array | fmpq_mat, most: int = sys.maxsize) -> int:
    """Return the rank, or ``most`` if that is less. Modulo a prime it is quick, and no higher."""
    whole, _ = (values if isinstance(values, fmpq_mat) else matrix(values)).numer_denom()
    most = min(most, whole.nrows(), whole.ncols())
    return int(most if nmod_mat(whole, PRIME).rank() >= most else min(most, whole.rank()))


def rank_of_floats(values: Floats) -> int:
    """Return a rank that is never above the true one, from the residues of the floats."""
    residues = gram._residues(np.ascontiguousarray(values)) % gram.PRIME
    return int(nmod_mat(residues.tolist(), gram.PRIME).rank())


def rank_at_least(*blocks: Array) -> int:
    """Return the rank, modulo the prime, of these rows together."""
    wholes = (matrix(block).numer_denom()[0].tolist() for block in blocks)
    return int(nmod_mat([row for whole in wholes for row in whole], PRIME).rank())
