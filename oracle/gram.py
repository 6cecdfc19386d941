"""The exact Gram matrix ``AᵀWA``, at the speed of BLAS.

Each column is scaled by a power of two and split, without error, into limbs: whole
numbers of magnitude at most 2²⁰, each worth 2⁻²¹ of the one before. A limb of ``WA`` is
the sum of two such. Over 2048 rows, every partial sum of products of limbs is then a
whole number of at most 2⁵², so float64 holds it and BLAS rounds nothing, in whatever
order it adds. Big integers put the limbs together again.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from .linalg import entries
from .numbers import Array, Floats, matrix, rationals
from .proofs.gram import check_gram

LIMB_BITS = 21
BLOCK_ROWS = 2048
MAX_LIMBS = 10
"""Past this big integers are used. A limb of ``WA`` may lie twice as deep."""
CHUNK_ROWS = 32 * BLOCK_ROWS
"""Rows summed in int64: 32 blocks × 10 pairs of limbs × 2⁵² is below 2⁶³."""
SMALL = 512
"""Up to this many entries big integers are the faster."""


class _TooWideError(Exception):
    """The bits of one column span more than ``MAX_LIMBS`` limbs."""


def gram(parts: Sequence[Array], weights: Array | None = None) -> Array:
    """Return ``AᵀWA`` exactly, where ``A`` is the matrices in ``parts`` side by side.

    >>> gram([np.ones((3, 1)), np.array([[0.0], [1.0], [2.0]])])
    array([[3, 3],
           [3, 5]], dtype=object)
    """
    return entries(gram_matrix(parts, weights))


def gram_matrix(parts: Sequence[Array], weights: Array | None = None) -> fmpq_mat:
    """As ``gram``, but left in FLINT, which spares an object for each entry."""
    width = sum(part.shape[1] for part in parts)
    total = fmpq_mat(width, width)
    for start in range(0, len(parts[0]), CHUNK_ROWS):
        rows = slice(start, start + CHUNK_ROWS)
        total += _chunk([part[rows] for part in parts], None if weights is None else weights[rows])
    return total


def _chunk(parts: Sequence[Array], weights: Array | None) -> fmpq_mat:
    inputs = parts if weights is None else [*parts, weights]
    if any(values.dtype == object for values in inputs):
        return plain_product(np.hstack([rationals(part) for part in parts]), weights)
    columns = np.empty((sum(part.shape[1] for part in parts), len(parts[0])))
    np.concatenate([part.T for part in parts], out=columns)
    if columns.size > SMALL:
        with suppress(_TooWideError):
            result = limb_product(columns, weights)
            check_gram(columns, weights, result)
            return result
    return _integer_product(columns, weights)


def plain_product(A: Array, weights: Array | None) -> fmpq_mat:
    """Return ``AᵀWA`` by its definition."""
    exact = matrix(A)
    if weights is None:
        return exact.transpose() * exact
    return exact.transpose() * matrix(rationals(weights)[:, None] * rationals(A))


def _integer_product(columns: Floats, weights: Floats | None) -> fmpq_mat:
    """Return ``AᵀWA`` from ``Aᵀ`` in big integers, which spares the fractions' gcds."""
    whole, power = _integers(columns)
    left = right = fmpz_mat(whole.tolist())
    weight_power = 0
    if weights is not None:
        whole_weights, weight_power = _integers(weights)
        right = fmpz_mat((whole * whole_weights).tolist())
    return fmpq_mat(left * right.transpose()) * fmpq(2) ** (2 * power + weight_power)


def _integers(values: Floats) -> tuple[Array, int]:
    """Return Python integers and a power with ``values = integers·2^power``."""
    fractions, exponents = np.frexp(values)
    least = int(exponents.min())
    mantissas = (fractions * 2.0**53).astype(np.int64).astype(object)
    return mantissas << (exponents - least), least - 53


def limb_product(columns: Floats, weights: Floats | None) -> fmpq_mat:
    """Return ``AᵀWA`` from ``Aᵀ``, for at most ``CHUNK_ROWS`` rows of ``A``."""
    width, rows = columns.shape
    exponents = _exponents(columns) - (LIMB_BITS - 1)
    weight_exponent = 0
    if weights is not None:
        weight_exponent = int(_exponents(weights[None])[0, 0])
        weights = _scaled(weights[None], np.array(weight_exponent))
        _split(weights, MAX_LIMBS)  # bounds their range, so that no product underflows
    sums = np.zeros((3 * MAX_LIMBS, width, width), np.int64)
    depth = 1
    for start in range(0, rows, BLOCK_ROWS):
        block = _scaled(columns[:, start : start + BLOCK_ROWS], exponents)
        left = right = _split(block, MAX_LIMBS)
        if weights is not None:
            right = _split_product(block, weights[:, start : start + BLOCK_ROWS])
        length = block.shape[1]
        products = left.reshape(-1, length) @ right.reshape(-1, length).T
        pairs = products.astype(np.int64).reshape(len(left), width, len(right), width)
        for level, row in enumerate(pairs):
            sums[level : level + len(right)] += row.transpose(1, 0, 2)
        depth = max(depth, len(left) + len(right) - 1)
    return _recombine(sums[:depth], exponents + exponents.T + weight_exponent)


def _exponents(rows: Floats) -> Array:
    """Return, for each row, the exponent of the least power of two above its magnitudes."""
    largest = np.maximum(rows.max(axis=1, keepdims=True), -rows.min(axis=1, keepdims=True))
    exponents: Array = np.frexp(largest)[1]
    return exponents


def _scaled(values: Floats, exponents: Array) -> Floats:
    """Divide by powers of two. An entry that only loses bits is too deep for ``_split``."""
    with np.errstate(under="ignore"):
        result: Floats = np.ldexp(values, -exponents)
    if exponents.max() > 0 and np.count_nonzero(result) != np.count_nonzero(values):
        raise _TooWideError
    return result


def _split(values: Floats, most: int) -> Floats:
    """Return whole limbs with ``values = Σ limbs[k]·2^(−21k)``. No step rounds."""
    limbs = np.empty((most, *values.shape))
    rest = values.copy()
    for level, limb in enumerate(limbs):
        np.rint(rest, out=limb)
        rest -= limb
        if not rest.any():
            return limbs[: level + 1]
        rest *= 2.0**LIMB_BITS
    raise _TooWideError


def _split_product(a: Floats, b: Floats) -> Floats:
    """Return the limbs of ``a·b``, written as two floats without error (Dekker, 1971)."""
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    high = a * b
    low = ((a_high * b_high - high) + a_high * b_low + a_low * b_high) + a_low * b_low
    short, long = sorted((_split(high, 2 * MAX_LIMBS), _split(low, 2 * MAX_LIMBS)), key=len)
    long[: len(short)] += short
    return long


def _halves(values: Floats) -> tuple[Floats, Floats]:
    spread = values * (2.0**27 + 1)
    high = spread - (spread - values)
    return high, values - high


def _recombine(sums: Array, exponents: Array) -> fmpq_mat:
    """Return ``2^exponents · Σ sums[k]·2^(−21k)``."""
    whole = sums[0].astype(object)
    for level in sums[1:]:
        whole = (whole << LIMB_BITS) + level.astype(object)
    least = int(exponents.min())
    whole <<= (exponents - least).astype(object)
    scale = fmpq(2) ** (least - LIMB_BITS * (len(sums) - 1))
    return fmpq_mat(fmpz_mat(whole.tolist())) * scale
