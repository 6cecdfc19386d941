"""Gram–Schmidt and QR, from the ``LDLᵀ`` factorisation of the Gram matrix."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from flint import arb_mat, ctx, fmpq, fmpz

from ....exact.linalg import entries, identity, product, zeros
from ....exact.numbers import Array
from ....exact.values import Enclosed, Rational, elementwise, root, symbolic
from ....rows.blocks import alike
from ....rows.data import Data

_BALL_BITS = 512
"""Past this precision ``Q`` is formed from the exact ``Z``, which decides zeros and ties."""


@dataclass(frozen=True, eq=False)
class Factors:
    X: Array
    Gamma: Rational
    squares: Rational
    rank: int
    inverse: Array
    """That of ``Γ``."""

    @cached_property
    def Z(self) -> Rational:
        return Rational(product(self.X, self.inverse))

    def balls(self) -> Array:
        return entries(arb_mat(self.X.tolist()) * arb_mat(self.inverse.tolist()))


class Normalised(NamedTuple):
    Q: Enclosed
    R: Enclosed
    rank: int


def gram_schmidt(data: Data) -> Factors:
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
    return Factors(data.X, Rational(Gamma), Rational(squares), rank, inverse)


def qr(data: Data) -> Normalised:
    factors = gram_schmidt(data)
    (n, p), k, rank = data.X.shape, min(data.X.shape), factors.rank
    if rank < k:  # unit vectors supply the directions that X lacks
        X = np.hstack(alike([data.X, np.eye(n, k)]))
        factors = gram_schmidt(replace(data, X=X, Y=X[:, :0]))
    kept = np.flatnonzero(factors.squares.entries())[:k]
    squares, Gamma = factors.squares.entries()[kept], factors.Gamma.entries()[kept, :p]

    def enclose_q() -> Any:
        Z = factors.balls() if ctx.prec <= _BALL_BITS else factors.Z.entries()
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
    return Normalised(Q, R, rank)


def _surds(squares: Array) -> Array:
    import sympy

    return elementwise(lambda square: sympy.sqrt(symbolic(square)), squares)
