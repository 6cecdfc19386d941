"""Encloses a minimiser of ``½bᵀGb − cᵀb`` plus a penalty, by strong convexity.

Suppose that ``f(x + d) ≥ f(x) + vᵀd + ½dᵀHd`` wherever ``‖d‖ ≤ R``, and that ``H ⪰ μI``.
Then ``f(x + d) > f(x)`` beyond ``‖d‖ = 2‖v‖/μ``. If that is less than ``R``, a local minimiser
lies within it. Unlike Krawczyk's test this needs no derivative, so it holds on a knot.

An entry that optimality pins to zero all around the point is returned as exactly zero.
"""

from collections.abc import Sequence

import numpy as np
from flint import arb, arb_mat, ctx, fmpq

from ..errors import UndecidedError, require
from ..exact.numbers import Array
from ..exact.values import elementwise, length


def reach(point: Array) -> arb:
    """Return ``R``: half of the working digits of the point."""
    return (length(point) * arb(2) ** -(ctx.prec // 2)).mid()


def error(slope: Array, curvature: Array, within: arb) -> arb:
    """Return a ball about zero that holds each entry of the step to the minimiser.

    ``slope`` holds ``v``, ``curvature`` holds ``H`` and ``within`` is ``R``. Raises
    UndecidedError if they prove nothing. Here ``f = x² − 4x`` and ``x = 2.001``:

    >>> error(np.array([arb("0.002")]), np.array([[arb(2)]]), arb(1)).contains(arb("-0.001"))
    True
    """
    if not positive_definite(curvature):
        raise UndecidedError("the objective is not provably curved at the point found")
    radius = 2 * length(slope) * _inverse_trace(curvature)
    if not 2 * radius < within:
        raise UndecidedError("the point found is not provably near a minimiser")
    return arb(0, radius.abs_upper())


def positive_definite(balls: Array) -> bool:
    """Whether every symmetric matrix within the balls has positive pivots."""
    while len(balls) and balls[0, 0] > 0:
        balls = balls[1:, 1:] - np.outer(balls[1:, 0], balls[0, 1:] / balls[0, 0])
    return not len(balls)


def _inverse_trace(balls: Array) -> arb:
    """For a positive definite matrix this is at least ``1/μ``."""
    identity = arb_mat(np.eye(len(balls), dtype=int).tolist())
    return arb_mat(balls.tolist()).solve(identity, nonstop=True).trace()


class _Neighbourhood:
    """The points within ``R`` of a given one, and what is known of the objective there."""

    def __init__(self, G: Array, c: Array, point: Array, positive: bool) -> None:
        require(all(x.is_exact() and (x >= 0 or not positive) for x in point), "b is feasible")
        self.point, self.reach = point, reach(point)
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
        balls[free] = self.point[free] + error(self.slope[free], curvature, self.reach)
        return balls


def enclose_group_lasso(
    G: Array, c: Array, groups: Sequence[Array], lam: fmpq, positive: bool, point: Array
) -> Array:
    """Enclose the only minimiser with the penalty ``λ Σ √p_g ‖b_g‖``.

    For any unit ``u``, ``‖b‖ ≥ uᵀb + bᵀ(I − uuᵀ)b / 2‖b‖``. The balls for ``u`` hold both the
    point's direction and that of ``X_gᵀr``, so that the bound also shuts out a second minimiser.
    """
    near = _Neighbourhood(G, c, point, positive)
    longest = 2 * length(point)
    for group in groups:
        weight = lam * arb(len(group)).sqrt()
        pulls = near.pulls[group]
        if positive:
            pulls = elementwise(lambda x: x.max(0), pulls)
        idle = near.zero[group].all()
        if idle and length(pulls) < weight:
            near.pinned[group] = True
            continue
        along = (elementwise(arb.mid, near.pull[group]) if idle else point[group]).copy()
        along[near.pinned[group]] = arb(0)
        unit = along / length(along)
        near.slope[group] += unit * weight
        units = [u.union(pull / weight) for u, pull in zip(unit, pulls, strict=True)]
        across = np.eye(len(group), dtype=int).astype(object) - np.outer(units, units)
        near.curvature[np.ix_(group, group)] += across * (weight / longest)
    return near.enclosure()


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
    size, within = length(b), reach(point[-1:])
    curvature = size * size / (4 * (lam + G.trace()))  # ‖b‖ does not halve within reach
    step = error(np.array([t - size * size]), np.array([[curvature]]), within)
    return np.append(b + size * step / (lam - within), lam + step)


def enclose_lasso(
    G: Array, c: Array, penalties: Array, positive: bool, allowed: Array, point: Array
) -> Array:
    """Enclose the lasso's minimiser for any penalties in the balls. Each column is one output.

    ``G`` is positive definite, so the objective is strongly convex everywhere, and the distance
    to the minimiser is at most ``1/μ`` times the length of any subgradient at the point.
    """
    require(not point[~allowed | (positive & (point < 0))].any(), "b is feasible")
    pulls = c - G @ point
    excess = elementwise(lambda x: x.max(0), (pulls if positive else abs(pulls)) - penalties)
    slopes = np.where(point == 0, excess, abs(pulls - np.sign(point) * penalties)) * (1 * allowed)
    balls: Array = point + slopes.sum(axis=0) * (arb(0, 1) * _inverse_trace(G))
    pulls = c - G @ balls
    balls[~allowed | ((pulls if positive else abs(pulls)) < penalties)] = fmpq(0)
    return balls
