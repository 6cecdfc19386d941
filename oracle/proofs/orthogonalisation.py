"""The checker for Gram–Schmidt and QR."""

import numpy as np

from ..numbers import Array, matrix
from . import require


def check_orthogonalisation(gram: Array, Gamma: Array, inverse: Array, squares: Array) -> None:
    """Accept ``Z = X·inverse`` as orthogonal, with ``X = ZΓ`` and ``‖zⱼ‖² = squares[j]``."""
    rows, p = Gamma.tolist(), len(Gamma)
    require(
        all(row[j] == 1 and not any(row[:j]) for j, row in enumerate(rows)),
        "Γ is unit upper triangular",
    )
    V = matrix(inverse)
    require(matrix(Gamma) * V == matrix(np.eye(p, dtype=object)), "X = ZΓ")
    require(V.transpose() * (matrix(gram) * V) == matrix(np.diag(squares)), "ZᵀWZ is diagonal")
