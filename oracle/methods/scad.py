"""The smoothly clipped absolute deviation (SCAD) of Fan and Li."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from flint import fmpq

from ..active_set import minimise
from ..data import Data, Intercept, read_penalty
from ..errors import InputError, UndecidedError
from ..linalg import solve, zeros
from ..numbers import Array, objects, rationals
from ..proofs import require
from ..proofs import scad as proofs
from ..proofs.roots import positive_definite
from ..separable import CurvedFit, Optimum, Part, fit_apart, lasso_part, moments, read_optimum
from ..values import Rational

__all__ = ["scad"]

MAX_SEARCHED = 6
"""The most columns whose pieces are all searched. There are 6 to this power."""
MAX_TANGENTS = 200
_GRID = 2**40
"""A tangent's slope is rounded to this many parts of λ, so that the fractions stay short."""


def scad(
    X: Any,
    y: Any,
    lam: Any,
    a: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    optimum: Optimum = "best",
) -> CurvedFit:
    """Minimise ``½‖y − Xb‖² + Σ P(|bⱼ|)``, where ``P′(t) = min(λ, max(aλ − t, 0)/(a − 1))``.

    The answer may be only a local minimiser; ``is_global`` says which it is. ``optimum="global"``
    refuses such a problem, and ``optimum="local"`` spares the search of every piece.

    >>> fit = scad(np.eye(4), ["1/2", "3/2", "5/2", 4], 1, 3)
    >>> fit.coef, fit.is_global
    ([0, 1/2, 2, 4], True)
    """
    data = Data.read(X, y, weights, intercept)
    penalty, ratio, wanted = read_penalty("lam", lam), read_penalty("a", a), read_optimum(optimum)
    if ratio <= 2:
        raise InputError(f"a must be above 2, not {a}")
    return fit_apart(data, lambda *at: _solve(*moments(data, *at), penalty, ratio, wanted))


def _solve(G: Array, c: Array, lam: fmpq, a: fmpq, optimum: Optimum) -> Part:
    if not lam:
        return lasso_part(G, c, 0, False)
    convex, small = proofs.is_strictly_convex(G, a), len(c) <= MAX_SEARCHED
    if optimum == "global" and not (convex or small):
        raise InputError(
            f"SCAD is not convex on these {len(c)} columns, and its global minimiser is then "
            f"proved for at most {MAX_SEARCHED}"
        )
    if convex or not small or (optimum == "local" and len(c) > 1):
        for b in _descent(G, c, lam, a):
            if proofs.is_local_minimiser(G, c, lam, a, b):
                return Part(Rational(b), is_global=convex)
        if not small:
            raise UndecidedError("the descent ended at no provable local minimiser")
    values = {tuple(b): _objective(G, c, lam, a, b) for b in _candidates(G, c, lam, a)}
    least = min(values.values())
    best = [objects(b, c.shape) for b, value in values.items() if value == least]
    require(proofs.is_stationary(G, c, lam, a, best[0]), "the minimiser is stationary")
    return Part(Rational(best[0]), unique=len(best) == 1)


def _descent(G: Array, c: Array, lam: fmpq, a: fmpq) -> Iterator[Array]:
    """Replace the penalty by its tangent, over and over. Yield each piece's stationary point."""
    b, slopes, unbounded = None, zeros(len(c)) + lam, np.zeros(len(c), bool)
    for _ in range(MAX_TANGENTS):
        b = minimise(G, c, slopes, unbounded, b)
        active, concave = b != 0, np.array([lam < abs(x) < a * lam for x in b])
        push = np.array(
            [a * lam / (a - 1) if lam < x < a * lam else lam * int(x <= lam) for x in abs(b)]
        )
        right = c - np.sign(b) * push
        with suppress(ZeroDivisionError):
            point = 0 * b
            point[active] = solve(_hessian(G, a, active, concave), right[active, None])[:, 0]
            yield point
        shares = (min(max((a - abs(x) / lam) / (a - 1), fmpq(0)), fmpq(1)) for x in b)
        before, slopes = slopes, np.array([lam * (s * _GRID).floor() / _GRID for s in shares])
        if (slopes == before).all():
            return


def _candidates(G: Array, c: Array, lam: fmpq, a: fmpq) -> Iterator[Array]:
    """Yield the stationary point of each strictly convex piece that holds its own.

    Along a flat direction of a piece a global minimiser stays one. So each extreme point of the
    set of global minimisers is among these, and if only one is least it is unique.
    """
    yield zeros(len(c))
    edge = a * lam / (a - 1)
    for kinds in itertools.product(("zero", "linear", "concave"), repeat=len(c)):
        active, concave = np.array(kinds) != "zero", np.array(kinds) == "concave"
        if not active.any() or not positive_definite(hessian := _hessian(G, a, active, concave)):
            continue
        choices = [(edge, -edge) if bends else (lam, -lam, fmpq(0)) for bends in concave[active]]
        pushes = np.array(list(itertools.product(*choices))).T
        points = solve(hessian, c[active, None] - pushes)
        for row, bends in enumerate(concave[active]):
            size = abs(points[row])
            if bends:
                inside = (lam < size) & (size < a * lam)
            else:
                inside = np.where(pushes[row] == 0, size >= a * lam, size <= lam)
            inside &= points[row] * pushes[row] >= 0
            points, pushes = points[:, inside], pushes[:, inside]
        for point in points.T:
            b = zeros(len(c))
            b[active] = point
            yield b


def _hessian(G: Array, a: fmpq, active: Array, concave: Array) -> Array:
    hessian: Array = (G - np.diag(rationals(1.0 * concave) / (a - 1)))[np.ix_(active, active)]
    return hessian


def _objective(G: Array, c: Array, lam: fmpq, a: fmpq, b: Array) -> fmpq:
    value: fmpq = b @ (G @ b / 2 - c)
    for size in (min(abs(x), a * lam) for x in b):
        value += lam * size - max(size - lam, fmpq(0)) ** 2 / (2 * (a - 1))
    return value
