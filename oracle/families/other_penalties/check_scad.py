"""The checkers for SCAD, whose objective is one quadratic on each of finitely many pieces."""

import itertools
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from flint import fmpq

from ...checks.matrices import as_array, times
from ...checks.roots import positive_definite
from ...exact.numbers import Array, matrix, objects

MAX_SEARCHED = 6
"""The most columns whose pieces are all searched. There are 6 to this power."""


def is_stationary(pulls: Array, lam: fmpq, a: fmpq, b: Array) -> bool:
    """Whether ``xⱼᵀr = P′(|bⱼ|)·sign bⱼ`` where ``bⱼ ≠ 0``, and ``|xⱼᵀr| ≤ λ`` elsewhere."""
    for value, pull in zip(b, pulls, strict=True):
        slope = min(lam, max(a * lam - abs(value), fmpq(0)) / (a - 1))
        if not (pull == (slope if value > 0 else -slope) if value else abs(pull) <= lam):
            return False
    return True


def is_local_minimiser(G: Array, c: Array, lam: fmpq, a: fmpq, b: Array) -> bool:
    """Whether ``b`` is stationary, and the objective is convex in the entries that can move.

    It is if no entry touches the concave piece, or if the Hessian there is positive definite.
    """
    if not is_stationary(pulls := c - times(G, b[:, None])[:, 0], lam, a, b):
        return False
    concave = np.array([bool(lam) and lam <= abs(value) <= a * lam for value in b])
    free = (b != 0) | (abs(pulls) == lam)
    return not concave.any() or positive_definite(hessian(G, a, free, concave))


def is_strictly_convex(G: Array, a: fmpq) -> bool:
    """Whether the data outweigh the penalty's curvature: then a stationary point is the answer."""
    return positive_definite(G - np.diag([1 / (a - 1)] * len(G)))


def hessian(G: Array, a: fmpq, active: Array, concave: Array) -> Array:
    bends = concave[active].astype(int).astype(object) / (a - 1)
    bent: Array = G[np.ix_(active, active)] - np.diag(bends)
    return bent


def global_minimisers(G: Array, c: Array, lam: fmpq, a: fmpq) -> list[tuple[fmpq, ...]]:
    """Return the extreme points of the set of global minimisers. The search is the proof."""
    return _least(tuple(G.flat), tuple(c), lam, a)


@lru_cache(maxsize=64)  # the solver and then the audit ask the same
def _least(
    gram: tuple[fmpq, ...], products: tuple[fmpq, ...], lam: fmpq, a: fmpq
) -> list[tuple[fmpq, ...]]:
    c = objects(products, (len(products),))
    G = objects(gram, c.shape * 2)
    values = {tuple(b): _objective(G, c, lam, a, b) for b in _candidates(G, c, lam, a)}
    least = min(values.values())
    return [b for b, value in values.items() if value == least]


def _candidates(G: Array, c: Array, lam: fmpq, a: fmpq) -> Iterator[Array]:
    """Yield the stationary point of each strictly convex piece that holds its own.

    Along a flat direction of a piece a global minimiser stays one. So each extreme point of the
    set of global minimisers is among these, and if only one is least it is unique.
    """
    yield 0 * c
    edge = a * lam / (a - 1)
    for kinds in itertools.product(("zero", "linear", "concave"), repeat=len(c)):
        active, concave = np.array(kinds) != "zero", np.array(kinds) == "concave"
        if not active.any() or not positive_definite(H := hessian(G, a, active, concave)):
            continue
        choices = [(edge, -edge) if bends else (lam, -lam, fmpq(0)) for bends in concave[active]]
        pushes = np.array(list(itertools.product(*choices))).T
        points = as_array(matrix(H).solve(matrix(c[active, None] - pushes)))
        for row, bends in enumerate(concave[active]):
            size = abs(points[row])
            if bends:
                inside = (lam < size) & (size < a * lam)
            else:
                inside = np.where(pushes[row] == 0, size >= a * lam, size <= lam)
            inside &= points[row] * pushes[row] >= 0
            points, pushes = points[:, inside], pushes[:, inside]
        for point in points.T:
            b = 0 * c
            b[active] = point
            yield b


def _objective(G: Array, c: Array, lam: fmpq, a: fmpq, b: Array) -> fmpq:
    value: fmpq = b @ (G @ b / 2 - c)
    for size in (min(abs(x), a * lam) for x in b):
        value += lam * size - max(size - lam, fmpq(0)) ** 2 / (2 * (a - 1))
    return value
