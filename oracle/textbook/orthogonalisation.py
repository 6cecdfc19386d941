"""Gram–Schmidt and QR."""

from typing import Any

import numpy as np
import sympy

from .core.algebra import Array, cancelled, identity, zeros
from .core.answer import Answer
from .core.data import Data
from .core.inputs import array
from .core.numerics import DIGITS, context, square_root

__all__ = ["gram_schmidt", "qr"]


def gram_schmidt(X: Any, *, weights: Any = None) -> Answer:
    """Find ``X = ZΓ``, where ``zⱼ`` is what is left of ``xⱼ`` after regressing it on those before.

    >>> gram_schmidt([[1, 0], [1, 1], [1, 2]])
    Answer(Z=[[1, -1], [1, 0], [1, 1]], Gamma=[[1, 1], [0, 1]])
    """
    data = _read(X, weights)
    Z, Gamma, squares = _orthogonalise(data.X, data.w)
    return Answer("Z Gamma", Z=Z, Gamma=Gamma, squares=squares, rank=data.rank)


def qr(X: Any, *, digits: int = DIGITS) -> Answer:
    """Find the thin ``X = QR``, as ``Q = ZD⁻¹`` and ``R = DΓ`` with ``Dⱼⱼ = ‖zⱼ‖``.

    Unit vectors, put after the columns of ``X``, supply any directions that it lacks.

    >>> qr([[1, 0], [1, 1], [1, 2]]).R
    [[sqrt(3), sqrt(3)], [0, sqrt(2)]]
    """
    data = _read(X, None)
    k, mp = min(data.X.shape), context(digits)
    units = np.eye(data.n, k if data.rank < k else 0, dtype=object)
    Z, Gamma, squares = _orthogonalise(np.hstack([data.X, units]), data.w)
    kept = np.flatnonzero(squares)[:k]
    lengths = np.array([square_root(mp, square) for square in squares[kept]])
    Q, R = Z[:, kept] / lengths, lengths[:, None] * Gamma[kept, : data.p]
    return Answer("Q R", digits, Q=Q, R=R, rank=data.rank)


def _read(X: Any, weights: Any) -> Data:
    X = array("X", X, 1, 2, symbols=True)
    return Data(X, zeros(len(X)), weights, "none", columns=10, symbols=True)


def _orthogonalise(X: Array, w: Array) -> tuple[Array, Array, Array]:
    Z, Gamma, squares = zeros(*X.shape), identity(X.shape[1]), zeros(X.shape[1])
    for j, x in enumerate(X.T):
        for i in np.flatnonzero(squares):
            Gamma[i, j] = cancelled((w * x) @ Z[:, i] / squares[i])
        Z[:, j] = [cancelled(z) for z in x - Z[:, :j] @ Gamma[:j, j] + sympy.S.Zero]
        squares[j] = cancelled(w @ Z[:, j] ** 2)
    return Z, Gamma, squares
