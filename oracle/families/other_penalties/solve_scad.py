"""The smoothly clipped absolute deviation (SCAD) of Fan and Li."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from flint import fmpq

from ...algorithms.active_set import minimise
from ...algorithms.separable import (
    CurvedFit,
    Optimum,
    Part,
    fit_apart,
    lasso_part,
    moments,
    read_optimum,
)
from ...errors import InputError, UndecidedError
from ...exact.linalg import solve, zeros
from ...exact.numbers import Array, objects
from ...exact.values import Rational
from ...gate import proved
from ...rows.data import Data, Intercept, read_penalty
from . import check_scad as proofs
from .check import Scad
from .check_scad import MAX_SEARCHED

MAX_TANGENTS = 200
_GRID = 2**40
"""A tangent's slope is rounded to this many parts of λ, so that the fractions stay short."""


@proved(Scad)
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
    best = proofs.global_minimisers(G, c, lam, a)
    return Part(Rational(objects(best[0], c.shape)), unique=len(best) == 1)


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
            hessian = proofs.hessian(G, a, active, concave)
            point[active] = solve(hessian, right[active, None])[:, 0]
            yield point
        shares = (min(max((a - abs(x) / lam) / (a - 1), fmpq(0)), fmpq(1)) for x in b)
        before, slopes = slopes, np.array([lam * (s * _GRID).floor() / _GRID for s in shares])
        if (slopes == before).all():
            return
