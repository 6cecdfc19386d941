"""Checkers for paths. They work on the data as given, and prove every point between the knots.

The correlations ``c`` are linear between knots. So if the dual norm of ``c`` is at most ``λ`` at
both ends of a segment, and ``cᵀv = λ‖v‖`` at both, the same holds all along it. For a penalised
fit ``v`` is each end's ``b``, and then every ``b`` between them meets its optimality conditions.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np
from flint import fmpq

from ..numbers import Array, matrix, objects
from . import require

Kind: TypeAlias = Literal["lar", "lasso", "stagewise", "linf"]


def squared_correlations(gram: Array, coefs: Array) -> Array:
    """Return ``XᵀWr`` at each knot. ``gram`` is that of the design and then ``y``."""
    c: Array = gram[-1, :-1] - _product(coefs, gram[:-1, :-1])
    return c


def huber_correlations(design: Array, y: Array, w: Array, delta: fmpq, coefs: Array) -> Array:
    """Return ``XᵀWρ′(r)`` at each knot, having checked that it is linear between them."""
    r = y - _product(coefs, design.T)
    slopes = (abs(r + delta) - abs(r - delta)) / 2
    change = np.diff(slopes, axis=0)
    linear = (change == 0) | (change == np.diff(r, axis=0))
    require(linear.all(), "no residual crosses ±δ between knots")
    return _product(w * slopes, design)


def check_path(
    kind: Kind, lambdas: Array, coefs: Array, correlations: Array, slopes: slice, positive: bool
) -> None:
    """Accept a path by its definition. Any valid choice at a tie passes."""
    B, C = coefs[:, slopes], correlations[:, slopes]
    require(not B[0].any(), "the path starts at b = 0")
    require(all(a >= b for a, b in pairwise(lambdas)) and not lambdas[-1], "λ falls to zero")
    require(not np.delete(correlations, slopes, axis=1).any(), "the intercept is optimal")
    require(not positive or (B >= 0).all(), "b ≥ 0")
    pulls = np.maximum(C, 0) if positive else abs(C)
    duals = pulls.sum(axis=1) if kind == "linf" else pulls.max(axis=1, initial=0)
    require((duals <= lambdas).all(), "the correlations are within λ")
    for k, v in _aligned(kind, B, C):
        for end in (k, k + 1):
            c, lam = C[end], lambdas[end]
            if kind == "linf":
                require(c @ v == lam * abs(v).max(initial=0), "cᵀb = λ‖b‖∞")
            else:
                require((c[v > 0] == lam).all() and (c[v < 0] == -lam).all(), "active cⱼ = ±λ")


def check_bound(slopes: Array, lam: Array, t: fmpq) -> None:
    """Accept lasso solutions at ``lam``, one for each output, as solutions of the bound form."""
    slack = t - abs(slopes).sum(axis=0)
    require((slack >= 0).all() and (lam >= 0).all(), "‖b‖₁ ≤ t and λ ≥ 0")
    require(not (lam * slack).any(), "the bound is tight unless λ = 0")


def _aligned(kind: Kind, B: Array, C: Array) -> Iterator[tuple[int, Array]]:
    """Yield each segment's number, with a vector ``v`` that the definition aligns with ``c``."""
    moved = np.zeros(B.shape[1], bool)
    for k, (before, after) in enumerate(pairwise(B)):
        if kind == "stagewise":
            yield k, after - before
        elif kind == "lar":  # a column that has ever moved stays active, and cⱼ keeps its sign
            moved |= after != before
            yield k, moved * np.where(C[k] < 0, -1, 1)
        else:
            yield from ((k, before), (k, after))


def _product(a: Array, b: Array) -> Array:
    return objects((matrix(a) * matrix(b)).entries(), (len(a), b.shape[1]))
