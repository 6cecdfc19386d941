"""Checkers for penalties that curve. The objective is ``½bᵀGb − cᵀb`` plus the penalty.

Each takes a point with no claim on it, and returns balls that hold a minimiser. An entry that
optimality pins to zero all around the point is returned as exactly zero, and the rest are
enclosed by ``roots.error``.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ..errors import UndecidedError
from ..exact.numbers import Array
from ..exact.values import elementwise
from . import require, roots, same


class _Neighbourhood:
    """The points within ``R`` of a given one, and what is known of the objective there."""

    def __init__(self, G: Array, c: Array, point: Array, positive: bool) -> None:
        require(all(x.is_exact() and (x >= 0 or not positive) for x in point), "b is feasible")
        self.point, self.reach = point, roots.reach(point)
        self.curvature = elementwise(arb, G)
        self.pull = c - self.curvature @ point
        """``Xᵀr`` at the point, and in ``pulls`` all around it."""
        self.pulls = self.pull + abs(self.curvature).sum(axis=1) * arb(0, self.reach)
        self.slope = -self.pull
        self.zero = point == 0
        self.pinned = self.zero & (self.pulls < 0) & positive

    def enclosure(self) -> Array:
        free = np.flatnonzero(~self.pinned)
        balls = np.full(len(self.point), fmpq(0), object)
        curvature = self.curvature[np.ix_(free, free)]
        balls[free] = self.point[free] + roots.error(self.slope[free], curvature, self.reach)
        return balls


def enclose_group_lasso(
    G: Array, c: Array, groups: Sequence[Array], lam: fmpq, positive: bool, point: Array
) -> Array:
    """Enclose the only minimiser with the penalty ``λ Σ √p_g ‖b_g‖``.

    For any unit ``u``, ``‖b‖ ≥ uᵀb + bᵀ(I − uuᵀ)b / 2‖b‖``. The balls for ``u`` hold both the
    point's direction and that of ``X_gᵀr``, so that the bound also shuts out a second minimiser.
    """
    near = _Neighbourhood(G, c, point, positive)
    longest = 2 * roots.length(point)
    for group in groups:
        weight = lam * arb(len(group)).sqrt()
        pulls = near.pulls[group]
        if positive:
            pulls = elementwise(lambda x: x.max(0), pulls)
        idle = near.zero[group].all()
        if idle and roots.length(pulls) < weight:
            near.pinned[group] = True
            continue
        along = (elementwise(arb.mid, near.pull[group]) if idle else point[group]).copy()
        along[near.pinned[group]] = arb(0)
        unit = along / roots.length(along)
        near.slope[group] += unit * weight
        units = [u.union(pull / weight) for u, pull in zip(unit, pulls, strict=True)]
        across = np.eye(len(group), dtype=int).astype(object) - np.outer(units, units)
        near.curvature[np.ix_(group, group)] += across * (weight / longest)
    return near.enclosure()


def is_group_optimal(
    G: Array, c: Array, groups: Sequence[Array], lam: fmpq, positive: bool, b: Array
) -> bool:
    """Say whether fractions meet the conditions of optimality, squared to be rid of roots."""
    pulls = c - G @ b
    if positive:
        pulls[(b == 0) & (pulls < 0)] = fmpq(0)
    for group in groups:
        pull, part, limit = pulls[group], b[group], lam * lam * len(group)
        aligned = pull @ part >= 0 and (pull @ part) ** 2 == (pull @ pull) * (part @ part)
        if not (aligned and pull @ pull == limit if part.any() else pull @ pull <= limit):
            return False
    return not (positive and (b < 0).any())


def enclose_bridge(
    G: Array, c: Array, lam: fmpq | arb, q: fmpq, positive: bool, point: Array
) -> Array:
    """Enclose a strict local minimiser with the penalty ``λ Σ |bⱼ|^q``, where ``q ≠ 1``.

    If ``q > 1`` it is the only one. If ``q < 1`` the slope at zero is infinite, which pins it.
    """
    near = _Neighbourhood(G, c, point, positive)
    if q < 1:
        near.pinned = near.zero
    for j in np.flatnonzero(~near.pinned):
        size = abs(point[j])
        if not near.zero[j]:
            near.slope[j] += point[j].sgn() * lam * q * size ** arb(q - 1)
        # The second derivative is monotone in |bⱼ|, so it is least at one end.
        end = size + near.reach if 1 < q <= 2 else size - near.reach
        if end > 0:
            near.curvature[j, j] += lam * q * (q - 1) * end ** arb(q - 2)
        elif q < 1:
            raise UndecidedError("a coefficient is too near zero for its sign to be proved")
    return near.enclosure()


def enclose_ridge_bound(G: Array, c: Array, t: fmpq, positive: bool, point: Array) -> Array:
    """Enclose the ridge fit ``b`` with ``‖b‖² = t``, and its ``λ > 0``, which comes last.

    That ``λ`` minimises the dual, whose slope is ``t − ‖b‖²`` and whose curvature is at least
    ``2‖b‖²/(λ + tr G)``. A step in ``λ`` moves ``b`` by no larger a share of its length.
    """
    lam = point[-1]
    require(lam > 0, "λ is positive")
    b = enclose_bridge(G, c, lam / 2, fmpq(2), positive, point[:-1])
    size, within = roots.length(b), roots.reach(point[-1:])
    curvature = size * size / (4 * (lam + G.trace()))  # ‖b‖ does not halve within reach
    step = roots.error(np.array([t - size * size]), np.array([[curvature]]), within)
    return np.append(b + size * step / (lam - within), lam + step)


def check_stationary(b: Array, pulls: Array, slopes: Iterable[Any], positive: bool) -> None:
    """Refuse fractions or balls at which ``xⱼᵀr`` is proved not to balance the penalty's slope."""
    for value, pull, slope in zip(b, pulls, slopes, strict=True):
        require(not (positive and value < 0), "b ≥ 0")
        if value > 0 or value < 0:
            same(pull if value > 0 else -pull, slope, "xⱼᵀr = P′(bⱼ) where bⱼ ≠ 0")
        else:
            require(not (pull if positive else abs(pull)) > slope, "|xⱼᵀr| ≤ P′(0) where bⱼ = 0")


def bridge_stays_zero(G: Array, gain: fmpq, lam: fmpq, q: fmpq) -> bool:
    """For ``q < 1``, whether any other minimiser would cost more than the ``gain`` in fit.

    No entry of a global minimiser lies between zero and ``least``, by the rule for one column.
    """
    with ctx.workprec(128):
        least = arb(2 * lam * (1 - q) / G.diagonal().max()) ** arb(1 / (2 - q))
        return bool(lam * least ** arb(q) > gain)


def bridge_margin(norm2: fmpq, c: fmpq, lam: fmpq, q: fmpq) -> int:
    """For one column and ``q < 1``, return the sign of ``f(0)`` less the least other minimum.

    The two are level when ``β^(2−q) = 2λ(1 − q)/‖x‖²``, for ``β = 2(1 − q)|c|/((2 − q)‖x‖²)``.

    >>> [bridge_margin(fmpq(1), fmpq(c, 2), fmpq(1), fmpq(1, 2)) for c in (2, 3, 4)]
    [-1, 0, 1]
    """
    beta, level = 2 * (1 - q) * abs(c) / ((2 - q) * norm2), 2 * lam * (1 - q) / norm2
    top, bottom = int((2 - q).numerator), int(q.denominator)
    gap: fmpq | arb
    if bottom <= 1000 or beta == 1:
        gap = (beta**top - level**bottom) if beta != 1 else 1 - level
    else:
        with ctx.workprec(1024):
            gap = arb(beta) ** arb(2 - q) - level
    if not (gap > 0 or gap < 0 or gap == 0):
        raise UndecidedError("two local minima are too nearly level to be told apart")
    return int(gap > 0) - int(gap < 0)
