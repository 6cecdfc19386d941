"""Bounds the error of an approximate solution of the normal equations.

For any matrices with ``‖I − RA‖∞ ≤ ½``, ``A`` is invertible and ``‖A⁻¹‖∞ ≤ 2‖R‖∞``. A product
of length ``q`` in floats errs by at most ``q·u·|R||A|``, to first order and in any order of
summation; rounding and scaling ``A`` add ``3u·|R||A|``. Both are allowed for twice over, and
the ½ is tested as ¼, which covers the rounding of the norms and any underflow.
"""

import numpy as np
from flint import arb, arb_mat, fmpq, fmpz_mat

from ..exact.numbers import Array, Floats, objects, rationals


def error_bounds(
    gram: fmpz_mat, rounded: Floats, vectors: Array, scales: Floats, inverse: Floats
) -> Array | None:
    """Bound each ``|b − b*|``, or return None if ``inverse`` does not prove the matrix invertible.

    ``rounded`` is ``gram`` in floats, and column ``k`` of ``vectors`` is ``(b, −eₖ)`` times a
    positive whole number. ``inverse`` is that of the matrix times ``scales`` on both sides.
    """
    q, outputs = len(inverse), vectors.shape[1]
    A, magnitude = rounded[:q, :q] * scales[:q] * scales[:q, None], np.abs(inverse)
    rounding = 2 * (q + 3) * 2.0**-53 * (magnitude @ np.abs(A).sum(axis=1))
    if not (np.abs(np.eye(q) - inverse @ A).sum(axis=1) + rounding).max() <= 0.25:
        return None
    gain = fmpq(*float(3 * magnitude.sum(axis=1).max()).as_integer_ratio())
    exact_scales = rationals(scales[:q])
    image = gram * fmpz_mat(vectors.tolist())
    residuals = [
        max(abs(image[i, k]) * exact_scales[i] for i in range(q)) / -vectors[q + k, k]
        for k in range(outputs)
    ]
    return np.outer(exact_scales * gain, residuals)


def rss_bounds(gram: fmpz_mat, vectors: Array, radii: Array) -> tuple[Array, Array]:
    """Bound each least RSS. That of ``b`` exceeds it by ``gᵀ(b − b*)``, for the gradient ``g``."""
    q, image = len(radii), gram * fmpz_mat(vectors.tolist())
    gradients, units = objects(image.entries(), vectors.shape), -vectors[q:].diagonal()
    high = (gradients * vectors).sum(axis=0) * fmpq(1) / units**2
    return high - (abs(gradients[:q]) * radii).sum(axis=0) / units, high


def solution_error(A: arb_mat, right: arb_mat, guess: arb_mat) -> arb | None:
    """Bound each entry of ``guess − A⁻¹·right``, where ``right`` begins with the identity.

    So ``guess`` begins with an ``R``, and if ``‖I − AR‖∞ < ½`` then ``‖A⁻¹‖∞ ≤ 2‖R‖∞``.
    """
    sums = [[sum(map(abs, row), arb(0)) for row in M.tolist()] for M in (right - A * guess, guess)]
    if not all(total.is_finite() for totals in sums for total in totals):
        return None
    residual, size = (max(total.upper() for total in totals) for totals in sums)
    return (2 * size * residual).upper() if residual < 0.5 else None
