"""The simplex method, exactly, on a tableau of integers (Edmonds, 1967)."""

import numpy as np
from flint import fmpq, fmpz, fmpz_mat

from ..exact.linalg import zeros
from ..exact.numbers import Array, matrix


def maximise(c: Array, A: Array, b: Array) -> tuple[Array, Array]:
    """Maximise ``cᵀx`` subject to ``Ax ≤ b`` and ``x ≥ 0``. Return ``x`` and the multipliers.

    The maximum must be finite, and ``b ≥ 0``, so that the origin is a vertex to start from.

    >>> maximise(np.array([1.0, 1.0]), np.array([[2.0, 1.0], [1.0, 2.0]]), np.array([2.0, 2.0]))
    (array([2/3, 2/3], dtype=object), array([1/3, 1/3], dtype=object))
    """
    m, n = A.shape
    whole, _ = matrix(np.block([[A, b[:, None]], [-c, np.zeros(1, c.dtype)]])).numer_denom()
    rows = np.array(whole.tolist(), object)
    slacks = np.eye(m + 1, m, dtype=int).astype(object)
    tableau = fmpz_mat(np.hstack([rows[:, :n], slacks, rows[:, n:]]).tolist())
    basis, last, divisor, stalled = list(range(n, n + m)), n + m, fmpz(1), False
    while gains := [j for j in range(last) if tableau[m, j] < 0]:
        # Bland's rule cannot cycle, and takes over whenever the objective has stood still.
        entering = gains[0] if stalled else min(gains, key=lambda j: tableau[m, j])
        column = [tableau[i, entering] for i in range(m + 1)]
        ratio, _, leaving = min(
            (fmpq(tableau[i, last], column[i]), basis[i], i) for i in range(m) if column[i] > 0
        )
        pivot, row = column[leaving], fmpz_mat([[tableau[leaving, j] for j in range(last + 1)]])
        column[leaving] -= divisor  # so that the pivot's row stays as it is
        tableau = (tableau * pivot - fmpz_mat(m + 1, 1, column) * row) / divisor
        basis[leaving], divisor, stalled = entering, pivot, not ratio
    x = zeros(last)
    x[basis] = [fmpq(tableau[i, last], divisor) for i in range(m)]
    return x[:n], np.array([fmpq(tableau[m, j], divisor) for j in range(n, last)])
