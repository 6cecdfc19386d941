"""The smoothly clipped absolute deviation (SCAD) of Fan and Li.

Its objective is one quadratic on each of finitely many pieces. A coefficient is zero, or its
penalty is linear (up to ``λ``), concave (up to ``aλ``) or flat.
"""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from flint import fmpq

from ....algorithms.active_set import minimise
from ....errors import InputError, UndecidedError
from ....exact.linalg import entries, independent_columns, product, solve, zeros
from ....exact.numbers import Array, matrix, objects
from ....exact.rounding import rounded
from ....exact.values import Rational
from ....rows.covariance import definite_rows
from ....rows.data import Data
from . import Part, Parts, fit_apart, lasso_part, moments

MAX_SEARCHED = 6
"""The most columns whose pieces are all searched. There are 6 to this power."""

MAX_TANGENTS = 200

_GRID = 2**40
"""A tangent's slope is rounded to this many parts of λ, so that the fractions stay short."""


def fit(data: Data, lam: fmpq, a: fmpq, optimum: str) -> Parts:
    return fit_apart(data, lambda *at: _solve(*moments(data, *at), lam, a, optimum))


def _solve(G: Array, c: Array, lam: fmpq, a: fmpq, optimum: str) -> Part:
    if not lam:
        return lasso_part(G, c, 0, False)
    convex, small = _definite(_hessian(G, a, np.ones(len(c), bool))), len(c) <= MAX_SEARCHED
    if optimum == "global" and not (convex or small):
        raise InputError(
            f"SCAD is not convex on these {len(c)} columns, and its global minimiser is then "
            f"proved for at most {MAX_SEARCHED}"
        )
    if convex or not small or (optimum == "local" and len(c) > 1):
        level = None
        for b in _descent(G, c, lam, a):
            if (H := _curvature(G, c, lam, a, b)) is not None:
                if _definite(H):
                    return Part(Rational(b), is_global=convex)
                independent = independent_columns(H)[0]
                if _definite(H[np.ix_(independent, independent)]):
                    level = b  # H is semidefinite, as it is beside a duplicated column
        if not small:
            if level is None:
                raise UndecidedError("the descent ended at no provable local minimiser")
            return Part(Rational(level), is_global=False)
    points = [0 * c, *_stationary_points(G, c, lam, a)]
    values = {
        tuple(b): b @ (G @ b / 2 - c) + sum(_penalty(abs(x), lam, a) for x in b) for b in points
    }
    least = min(values.values())
    best = [b for b, value in values.items() if value == least]
    return Part(Rational(objects(best[0], c.shape)), unique=len(best) == 1)


def _penalty(size: fmpq, lam: fmpq, a: fmpq) -> fmpq:
    if size <= lam:
        return lam * size
    return ((a + 1) * lam**2 - max(a * lam - size, fmpq(0)) ** 2 / (a - 1)) / 2


def _pushes(b: Array, lam: fmpq, a: fmpq) -> Any:
    """Return the constant in the penalty's slope on each entry's piece."""
    edge = a * lam / (a - 1)
    return np.sign(b) * np.array(
        [edge if lam < x < a * lam else lam * int(x <= lam) for x in abs(b)]
    )


def _hessian(G: Array, a: fmpq, concave: Array) -> Array:
    H = G.copy()
    H[concave, concave] -= 1 / (a - 1)
    return H


def _definite(H: Array) -> bool:
    return definite_rows(H) == len(H)


def _curvature(G: Array, c: Array, lam: Any, a: Any, b: Array) -> Array | None:
    """Return what must be definite for ``b`` to be a local minimiser. None if not stationary."""
    sizes, pulls = abs(b), c - product(G, b[:, None])[:, 0]
    slopes = _pushes(b, lam, a) - np.where((lam < sizes) & (sizes < a * lam), b / (a - 1), 0)
    if not np.where(b != 0, pulls == slopes, abs(pulls) <= lam).all():
        return None
    concave = (lam <= sizes) & (sizes <= a * lam)
    free = ((b != 0) | (abs(pulls) == lam)) & concave.any()
    return _hessian(G[free][:, free], a, concave[free])


def _descent(G: Array, c: Array, lam: fmpq, a: fmpq) -> Iterator[Array]:
    """Replace the penalty by its tangent, over and over. Yield each piece's stationary point."""
    b, slopes, unbounded = None, zeros(len(c)) + lam, np.zeros(len(c), bool)
    for _ in range(MAX_TANGENTS):
        b = minimise(G, c, slopes, unbounded, b)
        active, H = b != 0, _hessian(G, a, np.array([lam < abs(x) < a * lam for x in b]))
        with suppress(ZeroDivisionError):
            point, right = 0 * b, c - _pushes(b, lam, a)
            point[active] = solve(H[np.ix_(active, active)], right[active, None])[:, 0]
            yield point
        shares = (min(max((a - abs(x) / lam) / (a - 1), fmpq(0)), fmpq(1)) for x in b)
        before, slopes = slopes, np.array([lam * (s * _GRID).floor() / _GRID for s in shares])
        if (slopes == before).all():
            return


def _stationary_points(G: Array, c: Array, lam: fmpq, a: fmpq) -> Iterator[Array]:
    """Yield the stationary point of each piece that has just one.

    Pieces with one Hessian differ only in their pushes. Floats rule out nearly all of those, with
    a wide margin for rounding, and fractions decide the rest. The unit of length is ``λ``.
    """
    edge, floats, ratio = a / (a - 1), rounded(c / lam), float(rounded(np.array(a)))
    kinds = [(0, 1, 2) if square * (a - 1) > 1 else (0, 1) for square in G.diagonal()]
    for kind in map(np.array, itertools.product(*kinds)):  # zero; linear or flat; concave
        active = np.flatnonzero(kind)
        H = matrix(_hessian(G, a, kind == 2)[active][:, active])
        if not active.size or H.det() <= 0:
            continue
        concave, signs = (kind[active] == 2)[:, None], _signs(tuple(kind[active].tolist()))
        with np.errstate(all="ignore"):
            inverse = rounded(entries(H.inv()))
            x = inverse @ (floats[active, None] - signs * np.where(concave, float(edge), 1))
            margin = 1e-9 * ((abs(inverse) + 1e-290) @ (abs(floats[active, None]) + 2) + 1)
            size = np.where(signs, signs * x, abs(x))
            low = np.where(concave, 1, np.where(signs, 0, ratio))
            high = np.where(concave, ratio, np.where(signs, 1, np.inf))
            outside = (size + margin < low * (1 - 1e-9)) | (size - margin > high * (1 + 1e-9))
        for column in signs.T[~outside.any(axis=0)]:
            pushes = np.array([lam * edge if x else lam for x in concave.flat]) * column
            b = 0 * c
            b[active] = H.solve(matrix((c[active] - pushes)[:, None])).entries()
            if (_pushes(b[active], lam, a) == pushes).all():
                yield b


@cache
def _signs(kinds: tuple[int, ...]) -> Array:
    """Return, in columns, each choice of sign for the pushes. A flat penalty has none."""
    choices = [(1, -1) if kind == 2 else (1, -1, 0) for kind in kinds]
    return np.array(list(itertools.product(*choices))).T
