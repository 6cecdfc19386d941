"""Encloses the solution of well-conditioned normal equations, long before its fractions.

A float inverse corrects a guess against residuals that are computed exactly. Each round gains
as many bits as the inverse has right, and the checker turns the last residual into a bound.
"""

import math

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from .numbers import Array, objects
from .proofs.enclosure import error_bounds

BITS = 160
"""The guess is a whole number of units of ``2^−BITS``, in the scaled unknowns."""
GOAL = 2.0**-85
"""The error at which to stop. It decides the rounding of all but tiny coefficients."""
MOST_ROUNDS = 8
MOST_BITS = 1000
"""The whole numbers of the Gram matrix must fit a float."""


def enclose(gram: fmpq_mat, q: int) -> tuple[Array, Array] | None:
    """Return lower and upper bounds on ``b`` in ``gram[:q, :q]·b = gram[:q, q:]``.

    Bounds prove that the solution is unique. None proves nothing.
    """
    whole, _ = gram.numer_denom()
    m = whole.nrows()
    sizes = [whole[j, j].bit_length() for j in range(m)]
    if not 0 < min(sizes) <= max(sizes) <= MOST_BITS:
        return None
    # Scaled by 2^−powers on both sides, the diagonal is near 1.
    powers = [(size + 1) // 2 for size in sizes]
    scales = np.ldexp(1.0, np.negative(powers))
    rounded = np.array([float(int(entry)) for entry in whole.entries()]).reshape(m, m)
    scaled = rounded * scales * scales[:, None]
    try:
        inverse = np.linalg.inv(scaled[:q, :q])
    except np.linalg.LinAlgError:
        return None
    contraction = q * 2.0**-53 * np.abs(inverse).sum(axis=1).max()
    if not contraction < 2.0**-12:
        return None

    shifts = np.array([max(powers) - power for power in powers], object)[:, None]
    guess = np.vstack([np.zeros((q, m - q), object), -np.eye(m - q, dtype=object) << BITS])
    residual = scaled[:q, q:]
    for _ in range(MOST_ROUNDS):
        step = inverse @ residual
        guess[:q] += objects((int(math.ldexp(z, BITS)) for z in step.flat), step.shape)
        if np.abs(step).max() * contraction < GOAL:
            break
        image = (whole * fmpz_mat((guess << shifts).tolist())).tolist()
        units = (1 << (BITS + max(powers) + power) for power in powers[:q])
        residual = np.array(
            [[-int(x) / unit for x in row] for row, unit in zip(image, units, strict=False)]
        )

    # Column k of the guess is (b, −eₖ) times a power of two.
    vectors = guess << shifts
    radii = error_bounds(whole, rounded, vectors, scales, inverse)
    if radii is None:
        return None
    middles = objects(map(fmpq, vectors[:q].flat), radii.shape) / -vectors[q:].diagonal()
    return middles - radii, middles + radii
