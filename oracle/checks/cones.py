"""Decides whether a minimiser is the only one: whether a cone of level moves is a point."""

import numpy as np
from flint import fmpq

from ..exact.numbers import Array, matrix
from .matrices import as_array, rank, times


def only_zero(level: Array, one_way: Array) -> bool:
    """Whether ``level·d = 0`` and ``one_way·d ≥ 0`` leave only ``d = 0``.

    They do just if no ``d ≠ 0`` makes both zero, and the rows of ``one_way``, each with a weight
    of at least 1, add up to a combination of the rows of ``level`` (Stiemke, 1915).

    >>> rows = np.array([[1.0, 1.0]]), np.array([[1.0, -1.0]])
    >>> [only_zero(level, np.eye(2)) for level in rows]
    [True, False]
    """
    width = level.shape[1]
    if rank(level) == width:
        return True
    kernel, nullity = matrix(level).numer_denom()[0].nullspace()
    rows = times(one_way, as_array(kernel)[:, :nullity])
    return rank(rows) == nullity and reachable(rows.T, -rows.sum(axis=0))


def reachable(A: Array, b: Array) -> bool:
    """Whether ``Ax = b`` for some ``x ≥ 0``.

    Each tableau has the same solutions. One that ends the loop shows either such an ``x``, or a
    row that none can meet. The choice of least index cannot cycle (Bland, 1977).
    """
    reduced, count = matrix(np.column_stack([A, b])).rref()
    tableau = as_array(reduced)[:count]
    basis = [int(np.flatnonzero(row)[0]) for row in tableau]
    if A.shape[1] in basis:
        return False
    while short := [i for i in range(count) if tableau[i, -1] < 0]:
        i = min(short, key=basis.__getitem__)
        if not (columns := np.flatnonzero(tableau[i, :-1] < 0)).size:
            return False
        basis[i] = j = int(columns[0])
        row = tableau[i] / tableau[i, j]
        tableau = tableau - np.outer(tableau[:, j], row)
        tableau[i] = row
    return True


def l1_moves(b: Array, pulls: Array, penalties: Array, bounded: Array) -> tuple[Array, Array]:
    """Return the moves that keep a lasso's optimality conditions, and the rows that limit them.

    The moves are columns. A zero may move only if its pull meets its penalty, and then that way.
    """
    units = np.eye(len(b), dtype=object)
    free = (b != 0) | ((penalties == 0) & ~bounded)
    up, down = (~free & (side * pulls == penalties) for side in (1, -1))
    moves = np.hstack([units[:, free], units[:, up], -units[:, down & ~bounded]])
    return moves, np.eye(moves.shape[1], dtype=object)[free.sum() :]


def ball_moves(b: Array, t: fmpq, positive: bool) -> tuple[Array, Array]:
    """As ``l1_moves``, for the moves that stay within ``‖b‖₁ ≤ t``."""
    zero, bounded = 0 * b, np.full(len(b), positive)
    if abs(b).sum() < t:
        return l1_moves(b, zero, zero, bounded)
    units, off = np.eye(len(b), dtype=object), b == 0
    outward = np.where(b < 0, -1, 1).astype(object) * units
    moves = np.hstack([outward, -units[:, off & ~bounded]])
    limits = np.eye(moves.shape[1], dtype=object)
    one_way = np.append(off, np.ones(len(limits) - len(b), bool))
    return moves, np.vstack([limits[one_way], -limits.sum(axis=0)])


def is_only(G: Array, moves: Array, limits: Array) -> bool:
    """Whether each of these moves changes the fit."""
    return only_zero(times(G, moves), limits)
