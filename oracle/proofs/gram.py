"""A check of the BLAS kernel that uses neither BLAS nor limbs.

It is Freivalds' test: ``Gv = Aᵀ(W(Av))`` modulo the prime 2³¹ − 1, in integers, for a
fixed pseudo-random ``v``. Unless its errors are all multiples of the prime, a wrong ``G``
passes for at most one ``v`` in 10⁵, and for none if some row has just one wrong entry.

Nothing overflows int64: residues are below 2³³, and each sum has at most 2¹² terms
with a factor below 2¹⁷.
"""

import numpy as np
from flint import fmpq_mat

from ..numbers import Array, Floats
from . import require

PRIME = 2**31 - 1
_ROWS = 2048
_SHIFTS = (np.arange(4096) - 2048 - 53) % 31  # since 2³¹ ≡ 1, a power of two is a short shift


def check_gram(columns: Floats, weights: Floats | None, gram: fmpq_mat) -> None:
    """Accept ``gram`` as ``AᵀWA``, given ``Aᵀ``."""
    probe = np.random.default_rng(0).integers(1, 2**17, len(columns))
    total = np.zeros(len(columns), np.int64)
    for start in range(0, columns.shape[1], _ROWS):
        block = _residues(columns[:, start : start + _ROWS])
        image = np.einsum("j,ji->i", probe, block) % PRIME
        if weights is not None:
            image = image * (_residues(weights[start : start + _ROWS]) % PRIME) % PRIME
        high, low = (np.einsum("ji,i->j", block, half) for half in (image >> 16, image & 0xFFFF))
        total = (total + ((high % PRIME) << 16) + low) % PRIME
    claimed = (gram * fmpq_mat(len(probe), 1, probe.tolist())).entries()
    require(
        all(
            (value.numerator - value.denominator * residue) % PRIME == 0
            for value, residue in zip(claimed, total.tolist(), strict=True)
        ),
        "the Gram matrix is AᵀWA",
    )


def _residues(values: Floats) -> Array:
    """Return integers below 2³³ in magnitude that are congruent to the floats."""
    fraction, exponent = np.frexp(values)
    return _fold(_fold((fraction * 2.0**53).astype(np.int64)) << _SHIFTS.take(exponent + 2048))


def _fold(integers: Array) -> Array:
    folded: Array = (integers & PRIME) + (integers >> 31)
    return folded
