"""Gram–Schmidt and QR, from the ``LDLᵀ`` factorisation of the Gram matrix."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb_mat, ctx, fmpq, fmpz

from ...exact.linalg import entries, identity, product, zeros
from ...exact.numbers import Array
from ...exact.values import Enclosed, Rational, Value, elementwise, root, symbolic
from ...gate import Answer, proved
from ...rows.data import Data, read_design, read_weights
from . import check as proofs

_BALL_BITS = 512
"""Past this precision ``Q`` is formed from the exact ``Z``, which decides zeros and ties."""


@dataclass(frozen=True, eq=False)
class GramSchmidt(Answer):
    """``X = ZΓ``. It unpacks as ``Z, Gamma``.

    A dependent column has ``zⱼ = 0``. Its row of ``Γ`` is free above the diagonal, and zero here.
    """

    Gamma: Rational
    squares: Rational
    """``‖zⱼ‖²`` for each column."""
    rank: int
    data: Data = field(repr=False)
    _inverse: Array = field(repr=False)

    @cached_property
    def Z(self) -> Rational:
        return Rational(product(self.data.X, self._inverse))

    @property
    def Γ(self) -> Rational:
        return self.Gamma

    def balls(self) -> Array:
        """Enclose ``Z`` at Arb's working precision, which is far quicker than its fractions."""
        return _balls(self)

    def __iter__(self) -> Iterator[Value]:
        return iter((self.Z, self.Gamma))


@dataclass(frozen=True, eq=False)
class QR(Answer):
    """``X = QR`` with ``min(n, p)`` orthonormal columns in ``Q``. It unpacks as ``Q, R``.

    At full rank the diagonal of ``R`` is positive. Otherwise ``R`` is in echelon form, and
    the columns of ``Q`` past the rank are one choice among many.
    """

    Q: Enclosed
    R: Enclosed
    rank: int
    data: Data = field(repr=False)

    def __iter__(self) -> Iterator[Value]:
        return iter((self.Q, self.R))


@proved(proofs.GramSchmidt)
def gram_schmidt(X: Any, *, weights: Any = None) -> GramSchmidt:
    """Orthogonalise the columns of ``X`` in order, without normalising them.

    >>> Z, Gamma = gram_schmidt([[1, 0], [1, 1], [1, 2]])
    >>> Z.exact.T.tolist(), Gamma.exact.tolist()
    ([[1, 1, 1], [-1, 0, 1]], [[1, 1], [0, 1]])
    """
    X = read_design(X)
    return _orthogonalise(Data(X, X[:, :0], read_weights(weights, len(X)), "none", many=True))


def _orthogonalise(data: Data) -> GramSchmidt:
    """Eliminate in ``[G I]`` without fractions (Bareiss, 1968), leaving ``[DΓ Γ⁻ᵀ]`` row by row."""
    (whole, denominator), p = data.gram_matrix.numer_denom(), data.X.shape[1]
    rows = np.hstack([entries(whole), np.eye(p, dtype=object)])
    Gamma, inverse, squares = identity(p), identity(p), zeros(p)
    minor = fmpz(1)
    for j, row in enumerate(rows):
        scale = fmpq(1, minor)
        inverse[:j, j] = row[p : p + j] * scale
        if pivot := row[j]:  # or else the whole row and column are zero: G is semidefinite
            squares[j] = pivot * scale / denominator
            Gamma[j, j + 1 :] = row[j + 1 : p] * fmpq(1, pivot)
            rest = rows[j + 1 :, j + 1 :]
            rest[:] = (rest * pivot - row[j + 1 : p, None] * row[j + 1 :]) // minor
            minor = pivot
    rank = int(np.count_nonzero(squares))
    return GramSchmidt(Rational(Gamma), Rational(squares), rank, data, inverse)


@proved(proofs.QR)
def qr(X: Any) -> QR:
    """Return the thin QR factorisation. Each entry is a fraction times a square root.

    >>> qr([[1, 0], [1, 1], [1, 2]]).R.exact.tolist()
    [[sqrt(3), sqrt(3)], [0, sqrt(2)]]
    """
    factors = gram_schmidt(X)
    data, rank = factors.data, factors.rank
    (n, p), k = data.X.shape, min(data.X.shape)
    if rank < k:  # unit vectors supply the directions that X lacks
        factors = gram_schmidt(np.hstack([data.X, np.eye(n, k, dtype=int)]))
    kept = np.flatnonzero(factors.squares.entries())[:k]
    squares, Gamma = factors.squares.entries()[kept], factors.Gamma.entries()[kept, :p]

    def enclose_q() -> Any:
        Z = _balls(factors) if ctx.prec <= _BALL_BITS else factors.Z.entries()
        return Z[:, kept] / elementwise(root, squares)

    Q = Enclosed(
        (n, k),
        enclose_q,
        lambda: elementwise(symbolic, factors.Z.entries()[:, kept]) / _surds(squares),
    )
    R = Enclosed(
        (k, p),
        lambda: Gamma * elementwise(root, squares)[:, None],
        lambda: elementwise(symbolic, Gamma) * _surds(squares)[:, None],
    )
    return QR(Q, R, rank, data)


def _balls(factors: GramSchmidt) -> Array:
    return entries(arb_mat(factors.data.X.tolist()) * arb_mat(factors._inverse.tolist()))


def _surds(squares: Array) -> Array:
    import sympy

    return elementwise(lambda square: sympy.sqrt(symbolic(square)), squares)
