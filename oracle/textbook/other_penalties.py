"""The ridge bound, the group lasso, SCAD and the bridge."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..errors import InputError, UndecidedError
from .core.algebra import Array, least_norm, rank, solve, subsets, zeros
from .core.answer import Answer
from .core.data import Data
from .core.inputs import at_most, number
from .core.numerics import DIGITS, context, real, svd

__all__ = ["bridge", "group_lasso", "ridge_bound", "scad"]


def ridge_bound(
    X: Any,
    y: Any,
    t: Any,
    *,
    weights: Any = None,
    intercept: str = "none",
    positive: bool = False,
    digits: int = DIGITS,
) -> Answer:
    """Minimise ``‖r‖²`` subject to ``‖b‖² ≤ t``.

    This is least squares if that is within the bound, and else ridge at the ``lam`` for which
    ``‖b‖² = t``. With ``positive`` it is the best such fit, over every subset, that has ``b ≥ 0``.

    >>> fit = ridge_bound([[1, 0], [1, 1], [1, 2]], [1, 2, 2], 1, digits=5)
    >>> fit.coef, fit.lam
    ([0.80000, 0.60000], 1.0000)
    """
    data, t = Data(X, y, weights, intercept, columns=6), number("t", t)
    mp = context(digits, data.G, data.S, t)

    def on_columns(A: list[int], s: Array) -> tuple[Array, Any]:
        G, b, lam = data.G[np.ix_(A, A)], zeros(data.p), mp.zero
        b[A] = least_norm(G, s[A])
        if b @ b <= t:
            return b, lam
        _, d, V = svd(mp, real(mp, G))
        d, V = d[: rank(G)], V[:, : rank(G)]
        z = V.T @ real(mp, s[A])
        while True:  # 1/‖b‖ is concave in λ, so Newton's method rises steadily to its root
            u = z / (d + lam)
            step = (mp.sqrt(u @ u / t) - 1) * (u @ u) / (u @ (u / (d + lam)))
            if step <= mp.eps * lam:
                b[A] = V @ u
                return b, lam
            lam += step

    def best(s: Array) -> tuple[Array, Any]:
        if not t:  # no finite penalty gives b = 0, unless every one does
            return zeros(data.p), None if max(s if positive else abs(s)) > 0 else mp.zero
        if not positive:
            return on_columns(list(range(data.p)), s)
        fits = (on_columns(A, s) for A in subsets(range(data.p)))
        return min((f for f in fits if min(f[0]) >= 0), key=lambda f: _loss(data.G, s, f[0]))

    slopes, lams = zip(*map(best, data.S.T), strict=True)
    lam = None if None in lams else data.per_output(list(lams))
    return data.fit(np.column_stack(slopes), lam=lam, digits=digits)


def scad(
    X: Any, y: Any, lam: Any, a: Any, *, weights: Any = None, intercept: str = "none"
) -> Answer:
    """Find the global minimiser of ``½‖r‖² + Σ P(|bⱼ|)``.

    ``P′(t)`` is ``λ`` up to ``λ``, then ``(aλ − t)/(a − 1)`` up to ``aλ``, and then zero. So each
    way to put the slopes on the pieces of ``P`` makes ``cⱼ = P′(|bⱼ|)·sign bⱼ`` a linear system,
    and the minimiser is the best of their solutions.

    >>> scad([[1, 0], [0, 1]], ["5/2", 4], 1, 3).coef
    [2, 4]
    """
    data, lam = Data(X, y, weights, intercept, columns=4), number("lam", lam)
    a = number("a", a, above=2)
    # On each piece, cⱼ = constant + rate·bⱼ.
    pieces = [(0, 0), *((sign * lam, 0) for sign in (1, -1))]
    pieces += [(sign * a * lam / (a - 1), -1 / (a - 1)) for sign in (1, -1)]

    def P(t: Any) -> Any:
        t = min(t, a * lam)
        return lam * t - max(t - lam, 0) ** 2 / (2 * (a - 1))

    def stationary(s: Array) -> Iterator[Array]:
        for A in subsets(range(data.p)):
            for choice in itertools.product(pieces, repeat=len(A)):
                constant, rate = np.array(choice, dtype=object).reshape(-1, 2).T
                active = solve(data.G[np.ix_(A, A)] + np.diag(rate), s[A] - constant)
                if active is not None:
                    b = zeros(data.p)
                    b[A] = active
                    yield b

    def best(s: Array) -> Array:
        return min(stationary(s), key=lambda b: _loss(data.G, s, b) + sum(map(P, abs(b))))

    return data.fit(data.slopes(best), is_global=True)


def group_lasso(
    X: Any,
    y: Any,
    groups: Any,
    lam: Any,
    *,
    weights: Any = None,
    intercept: str = "none",
    positive: bool = False,
    digits: int = DIGITS,
) -> Answer:
    """Minimise ``½‖r‖² + λ·Σ √p_g·‖b_g‖``, where ``groups`` has a label for each column.

    Each group in turn takes a gradient step, and is then shrunk toward zero.

    >>> group_lasso([[1, 0], [0, 1]], [2, 0], [0, 0], 1, digits=5).coef
    [0.58579, 0]
    """
    data, lam = Data(X, y, weights, intercept, columns=6), number("lam", lam)
    labels = np.array(groups, dtype=object)
    if labels.shape != (data.p,) or (labels != labels).any():
        raise InputError(f"groups must hold a label for each of the {data.p} columns")
    mp = context(digits, data.G, data.S, lam)
    blocks = [np.flatnonzero(labels == label) for label in dict.fromkeys(labels)]
    G, penalty = real(mp, data.G), _Penalty(mp, blocks, [mp.sqrt(len(g)) * lam for g in blocks], 1)

    def update(g: Array, weight: Any, b: Array, c: Array) -> Array:
        curvature = G[g, g].sum()  # the trace, which is at least the largest eigenvalue
        z = b[g] * curvature + c[g]
        z = np.maximum(z, mp.zero) if positive else z
        return z * (1 - weight / mp.norm(z)) / curvature if mp.norm(z) > weight else z * 0

    def slopes(s: Array) -> Array:
        return penalty.descend(G, real(mp, s), real(mp, zeros(data.p)), update, positive)

    return data.fit(data.slopes(slopes), is_global=True, digits=digits)


def bridge(
    X: Any,
    y: Any,
    lam: Any,
    q: Any,
    *,
    weights: Any = None,
    intercept: str = "none",
    positive: bool = False,
    digits: int = DIGITS,
) -> Answer:
    """Minimise ``½‖r‖² + λ·Σ |bⱼ|^q``, by minimising over each slope in turn.

    With ``q < 1`` there are many local minimisers. This is the best of those that are reached
    from least squares on every subset, and it is the global one if the columns are orthogonal.

    >>> bridge([[1, 0], [1, 1], [1, 2]], [1, 3, 3], "1/3", 3, digits=5).coef
    [1.0000, 1.0000]
    """
    data = Data(X, y, weights, intercept, columns=4)
    lam, q = number("lam", lam), number("q", q, above=0)
    at_most(32, q, "as q")
    mp = context(digits, data.G, data.S, lam, q)
    G, lam, q = real(mp, data.G), real(mp, lam), real(mp, q)
    penalty = _Penalty(mp, list(np.arange(data.p)[:, None]), [lam] * data.p, q)

    def update(g: Array, _: Any, b: Array, c: Array) -> Array:
        """Minimise ``½hx² − |z|x + λx^q`` roughly, by bisection where it is convex."""
        h, z = G[g[0], g[0]], (c[g] + G[g, g] * b[g])[0]
        if not h or not z or (positive and z < 0):
            return b[g] * 0
        low, high = (lam * q * (1 - q) / h) ** (1 / (2 - q)) if q < 1 else 0, abs(z) / h
        if q > 1 and lam:
            high = min(high, (abs(z) / (lam * q)) ** (1 / (q - 1)))
        for _ in range(30):
            x = (low + high) / 2
            low, high = (x, high) if h * x + lam * q * x ** (q - 1) < abs(z) else (low, x)
        return np.array([mp.sign(z) * x * (h * x / 2 + lam * x ** (q - 1) < abs(z))])

    def slopes(s: Array) -> Array:
        ends = []
        for A in subsets(range(data.p)) if q < 1 else [[]]:
            start = zeros(data.p)
            start[A] = solve(data.G[np.ix_(A, A)], s[A])
            if not positive or min(start) >= 0:
                ends.append(penalty.descend(G, real(mp, s), real(mp, start), update, positive))
        return min(ends, key=lambda b: _loss(G, real(mp, s), b) + penalty(b))

    return data.fit(data.slopes(slopes), digits=digits)


def _loss(G: Array, s: Array, b: Array) -> Any:
    """Return ``½‖r‖²``, less its value at ``b = 0``."""
    return b @ (G @ b / 2 - s)


class _Penalty:
    """``Σ weight_g·‖b_g‖^q``, over blocks of slopes."""

    def __init__(self, mp: Any, blocks: list[Array], weights: list[Any], q: Any) -> None:
        self.mp, self.terms, self.q = mp, list(zip(blocks, weights, strict=True)), q

    def __call__(self, b: Array) -> Any:
        return sum(weight * self.mp.norm(b[g]) ** self.q for g, weight in self.terms)

    def descend(
        self, G: Array, s: Array, b: Array, update: Callable[..., Array], positive: bool
    ) -> Array:
        """Lower the objective until neither a block's ``update`` nor Newton's step can.

        The updates would converge alone. Newton's step makes it quick.
        """

        def objective(b: Array) -> Any:
            return _loss(G, s, b) + self(b)

        for _ in range(500):
            before = objective(b)
            for g, weight in self.terms:
                moved = b.copy()
                moved[g] = update(g, weight, b, s - G @ b)
                b = min(b, moved, key=objective)
            step, here = self._newton(G, s, b, positive), objective(b)
            for _ in range(200):
                moved = np.maximum(b + step, self.mp.zero) if positive else b + step
                if objective(moved) <= here + 2**10 * self.mp.eps * abs(here):
                    b = moved
                    break
                step = step / 2
            if before - objective(b) <= 2**20 * self.mp.eps * abs(before):
                return b
        raise UndecidedError("the descent has not settled after 500 rounds")

    def _newton(self, G: Array, s: Array, b: Array, positive: bool) -> Array:
        """Return Newton's step in the slopes at which the objective is smooth."""
        mp, q, H, gradient, A = self.mp, self.q, G.copy(), G @ b - s, []
        for g, weight in self.terms:
            if length := mp.norm(b[g]):
                rate, u = weight * q * length ** (q - 2), b[g] / length
                gradient[g] += b[g] * rate
                H[np.ix_(g, g)] += (np.eye(len(g), dtype=object) + np.outer(u, u) * (q - 2)) * rate
                A += [j for j in g if b[j] or not positive]
        step = b * 0
        if any(gradient[A]):
            # In columns of unit length, take the eigenvalues of H without their signs, so that the
            # step goes downhill, and damp them so that it is no longer than b.
            scale = np.array([1 / mp.sqrt(G[j, j] or 1) for j in A])
            _, d, V = svd(mp, H[np.ix_(A, A)] * np.outer(scale, scale))
            slope = scale * gradient[A]
            damping = mp.norm(slope) / mp.norm(b[A] / scale)
            step[A] = -scale * (V @ (V.T @ slope / (d + damping)))
        return step
