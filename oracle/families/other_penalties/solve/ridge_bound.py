"""Least squares within a ball."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from flint import arb, fmpq

from ....algorithms.active_set import minimise
from ....algorithms.least_norm import least_norm
from ....algorithms.roots import MAX_STEPS, Root, approximate_solve, descend, middle, settled
from ....enclosures.minimisers import enclose_ridge_bound
from ....exact.derived import derived
from ....exact.linalg import identity, product, zeros
from ....exact.numbers import Array
from ....exact.values import Rational, Value, length
from ....rows.data import Data
from . import Part, Parts, fit_apart, lasso_part, moments
from .penalties import Power


@dataclass(frozen=True, eq=False)
class WithMultiplier(Parts):
    lam: Value | None


def fit(data: Data, positive: bool, t: fmpq) -> WithMultiplier:
    penalties: list[Value | None] = [Rational(zeros()) for _ in range(data.Y.shape[1])]

    def solve(columns: Array, k: int) -> Part:
        part, penalties[k] = _solve(*moments(data, columns, k), t, positive)
        return part

    parts = fit_apart(data, solve, ties=True)
    finite = [lam for lam in penalties if lam is not None]
    if len(finite) < len(penalties):
        return WithMultiplier(**vars(parts), lam=None)
    lam = derived(lambda *each: data.per_output(np.stack(each)), *finite)
    return WithMultiplier(**vars(parts), lam=lam)


def _solve(G: Array, c: Array, t: fmpq, positive: bool) -> tuple[Part, Value | None]:
    free = lasso_part(G, c, 0, positive)
    b = free.slopes.entries()
    if positive and not free.unique:
        b = _shortest(G, b)
    if b @ b <= t:
        return Part(Rational(b), free.unique or b @ b == t), Rational(zeros())
    if not t:
        return Part(Rational(0 * b)), None
    search, prove = (partial(f, G, c, t, positive) for f in (_search, enclose_ridge_bound))
    root = Root(search, prove, zeros(len(c) + 1))
    return Part(root[:-1]), root[-1]


def _shortest(G: Array, b: Array) -> Array:
    """Return the shortest vector, none of it negative, with the same fit as ``b``.

    It is ``a + Pμ``, where ``a`` is the part of ``b`` in the range of ``G``, ``P`` projects on the
    kernel, and ``μ ≥ 0`` solves the dual problem.
    """
    onto_range = least_norm(G, G)[0]
    P, a = identity(len(b)) - onto_range, product(onto_range, b[:, None])[:, 0]
    shortest: Array = a + P @ minimise(P, -a, zeros(len(b)), np.full(len(b), True))
    return shortest


def _search(exact_G: Array, exact_c: Array, t: fmpq, positive: bool, start: Array) -> Array:
    """Solve ``1/‖b(λ)‖ = 1/√t``, which is nearly linear, by Newton's method within a bracket."""
    G, c, radius = middle(exact_G), middle(exact_c), arb(t).sqrt()
    low, high = arb(0), (length(c) / radius).mid()
    b, lam = start[:-1], start[-1] if start[-1] > 0 else high
    for _ in range(MAX_STEPS):
        shifted = G + np.diag([lam] * len(c))
        b = _positive_ridge(shifted, c, b) if positive else approximate_solve(shifted, c)
        free = (b > 0) | (not positive)
        size, point = length(b), np.array([*b, lam])
        rate = b[free] @ approximate_solve(shifted[free][:, free], b[free])
        moved = (lam + (size / radius - 1) * size * size / rate).mid()
        if settled(np.array([moved]), np.array([lam])):
            break
        low, high = (lam, high) if size > radius else (low, lam)
        lam = moved if low < moved < high else max((low * high).sqrt().mid(), high / 1024)
    return point


def _positive_ridge(shifted: Array, c: Array, b: Array) -> Array:
    """Solve on the support of ``b``, and descend from there only if that support is wrong."""
    free, b = b > 0, b * 0
    if free.any():
        b[free] = approximate_solve(shifted[free][:, free], c[free])
    if np.where(free, b > 0, shifted @ b - c > 0).all():
        return b
    return descend(shifted, c, Power(len(c), fmpq(0), fmpq(2)), True, np.where(b > 0, b, b * 0))
