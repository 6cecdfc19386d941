"""The least-norm fit of wide data, from the Gram matrix of the rows, which is the smaller."""

import numpy as np

from ...checks.least_squares import check_interpolant, is_basis
from ...exact.linalg import product, solve, zeros
from ...exact.numbers import Array, rationals
from ...rows.blocks import MAX_LOADED
from ...rows.data import Data
from ...rows.gram import gram
from ...rows.stand_in import StandIn

FEWEST_COLUMNS = 16
"""Below this the normal equations are as quick."""


def interpolant(data: Data) -> tuple[Array, tuple[int, ...]] | None:
    """Return the shortest ``b`` with ``Xb = y``, checked, and a basis of the columns.

    That basis is the intercept and the leading columns. If they are no basis, return None.
    """
    q, ones = data.shape[0], int(data.intercept != "none")
    n = len(data.X) if data.weights is None else int(np.count_nonzero(data.weights))
    if q < FEWEST_COLUMNS or n >= q:
        return None
    if isinstance(data.X, StandIn) and len(data.X) * (q + data.Y.shape[1] + 1) > MAX_LOADED:
        return None
    counted = slice(None) if data.weights is None else data.weights != 0
    X, Y = data.X[counted], rationals(data.Y[counted])
    basis = (*range(n - 1), q - 1) if data.intercept == "last" else tuple(range(n))
    if not is_basis(design := data.design(rationals(X)), basis):
        return None
    # b = Xᵀa, and with an intercept Σa = 0.
    system = zeros(n + ones, n + ones)
    system[:n, :n] = gram([X.T])
    system[n:, :n], system[:n, n:] = 1, 1
    solution = solve(system, np.vstack([Y, zeros(ones, Y.shape[1])]))
    slopes = product(design[:, data.slopes].T, solution[:n])
    coef = data.place(solution[n:], slopes)
    check_interpolant(design, Y, data.slopes, coef, solution[:n])
    return coef, basis
