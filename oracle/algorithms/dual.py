"""Fits wide data through the Gram matrix of the rows, which is the smaller.

Ridge and the least-norm fit have the slopes ``Xᵀa``, where ``(XXᵀ + l2·W⁻¹)a + c = y``. With an
intercept ``c``, also ``Σa = 0``.
"""

import math
from typing import NamedTuple

import numpy as np
from flint import fmpq

from ..enclosures.dual import Guess, dual_of
from ..exact.linalg import identity, independent_columns, product, solve, zeros
from ..exact.numbers import Array, Floats, matrix, rationals
from ..exact.rounding import rounded
from ..rows.blocks import MAX_LOADED
from ..rows.data import Data
from ..rows.gram import gram
from ..rows.stand_in import StandIn

FEWEST_COEFFICIENTS = 16
"""With fewer, the normal equations are as quick."""
GUESS_BITS = 120
ROUNDS = 5


def is_wide(data: Data) -> bool:
    """Whether the rows are fewer than the coefficients, and can be loaded."""
    q = data.shape[0]
    if q < FEWEST_COEFFICIENTS or data.n >= q:
        return False
    return not isinstance(data.X, StandIn) or len(data.X) * (q + data.Y.shape[1] + 1) <= MAX_LOADED


def counted_rows(data: Data) -> tuple[Array, Array, Array]:
    """Return ``X``, ``Y`` and the weights as fractions, for the rows of positive weight."""
    counted = slice(None) if data.weights is None else data.weights != 0
    return data.X[counted], data.Y[counted], data.w[counted]


class DualFit(NamedTuple):
    coef: Array
    multipliers: Array
    """``a``, with a column for each output."""
    rank: int
    """That of the design, if there is no penalty."""


def dual_fit(data: Data, l2: fmpq) -> DualFit:
    """Find the ridge fit, or with no penalty the shortest minimiser.

    >>> fit = dual_fit(Data.read([[1, 2]], [6]), fmpq(1))
    >>> fit.coef.tolist(), fit.multipliers.tolist()
    ([[1], [2]], [[1]])
    """
    (X, Y, w), n, ones = counted_rows(data), data.n, int(data.intercept != "none")
    system, Y, rank = _system(X, l2 / w, ones), rationals(Y), n
    try:
        a, intercept = np.vsplit(solve(system, np.vstack([Y, zeros(ones, Y.shape[1])])), [n])
    except ZeroDivisionError:
        a, intercept, rank = _on_dependent_rows(system[:n, :n], Y, w, ones)
    return DualFit(data.place(intercept, product(X.T, a)), a, rank)


def _on_dependent_rows(K: Array, Y: Array, w: Array, ones: int) -> tuple[Array, Array, int]:
    """Fit ``a`` by least squares on independent rows of the design, given ``K = XXᵀ``."""
    independent = independent_columns(K + ones)[0]
    span = identity(len(K))[:, independent[ones:]]
    span[0] -= ones  # with an intercept the first row is independent, and keeps Σa = 0
    Z = np.hstack([zeros(len(K), ones) + 1, product(K, span)])
    intercept, z = np.vsplit(solve(product(w * Z.T, Z), product(w * Z.T, Y)), [ones])
    return product(span, z), intercept, len(independent)


def dual_df(data: Data, active: Array, l2: fmpq) -> fmpq:
    """Return the trace of ridge's hat matrix on some columns. Its residuals are ``l2·W⁻¹a``."""
    (X, _, w), ones = counted_rows(data), int(data.intercept != "none")
    inverse = matrix(_system(X[:, active], l2 / w, ones)).inv()
    return sum((1 - l2 / weight * inverse[i, i] for i, weight in enumerate(w)), fmpq(0))


def _system(X: Array, ridge: Array, ones: int) -> Array:
    n = len(X)
    system = zeros(n + ones, n + ones)
    system[:n, :n] = gram([X.T]) + np.diag(ridge)
    system[n:, :n], system[:n, n:] = 1, 1
    return system


def nearest_dual_fit(data: Data, l2: fmpq) -> Floats | None:
    """Refine ``a`` in floats until the coefficients' rounding is proved, or else return None."""
    (X, Y, w), ones = counted_rows(data), int(data.intercept != "none")
    if (dual := dual_of(X, Y, l2 / w, bool(ones))) is None or dual.inverse_norm == math.inf:
        return None
    R, residual, guess = dual.inverse, Y, None
    for _ in range(ROUNDS):
        shift = ones * R.sum(axis=0) @ residual / R.sum()
        step = R @ (residual - shift)
        if guess is None:
            power = math.frexp(abs(step).max())[1] - GUESS_BITS
            guess = Guess(np.zeros(step.shape, object), power, zeros(len(shift)))
        if not np.isfinite(step := np.ldexp(step, -guess.power)).all():
            return None
        whole = guess.whole + np.frompyfunc(int, 1, 1)(step)
        whole[0] -= ones * whole.sum(axis=0)
        guess = Guess(whole, guess.power, guess.intercept + rationals(shift))
        left, proved = dual.examine(guess)
        if proved:
            return data.place(proved[0][None][:ones], proved[1])
        residual = rounded(left)
    return None
