"""The one way to enclose a root: Newton's method in high precision, and then a bound on its error.

The search proves nothing. It uses Arb's midpoints as floats of any precision.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from flint import arb, arb_mat, ctx

from ..enclosures.minimisers import positive_definite
from ..errors import UndecidedError
from ..exact.linalg import entries
from ..exact.numbers import Array
from ..exact.values import Enclosed, elementwise, length

FIRST_BITS = 128
PRECISION_FACTORS = (1, 2, 8)
"""The multiples of a precision at which a proof is tried, before the root is called undecided."""
MAX_STEPS = 300


class Root(Enclosed):
    """A vector that ``search`` approaches from a start, and that ``prove`` encloses.

    It is proved at once, or UndecidedError is raised. Tightening resumes from the last point.
    """

    def __init__(
        self, search: Callable[[Array], Array], prove: Callable[[Array], Array], start: Array
    ) -> None:
        super().__init__(start.shape, self._tighten)
        self._search, self._prove, self._point = search, prove, middle(start)
        self.entries(FIRST_BITS)

    def _tighten(self) -> Array:
        bits = 2 * max(ctx.prec, FIRST_BITS)
        for factor in PRECISION_FACTORS:
            with ctx.workprec(factor * bits):
                self._point = self._search(self._point)
                try:
                    balls = self._prove(self._point)
                except UndecidedError as error:
                    reason = error
                    continue
                first = self._known.get(FIRST_BITS, balls)
                if any(gap > 0 or gap < 0 for gap in balls - first):
                    raise UndecidedError("the search went on to another local minimiser")
                return balls
        raise UndecidedError(f"{reason}, at {PRECISION_FACTORS[-1] * bits} bits")


class Penalty(Protocol):
    """What ``descend`` needs of a penalty that is a sum over blocks of coefficients."""

    blocks: list[Array]
    convex: bool
    kinked: bool
    """Whether Newton's method cannot be trusted to take a block through zero."""

    def value(self, b: Array) -> arb: ...

    def derivatives(self, b: Array) -> tuple[Array, Array]:
        """Return the gradient and the Hessian for one block."""

    def shrink(self, z: Array, stiffness: arb, guess: Array) -> Array:
        """Return the block that minimises ``½·stiffness·‖b − z‖²`` plus the penalty."""


def descend(G: Array, c: Array, penalty: Penalty, positive: bool, b: Array) -> Array:
    """Approach a local minimiser of ``½bᵀGb − cᵀb`` plus a penalty, from ``b``.

    A sweep of proximal steps lets blocks enter, and a damped Newton step moves those that have.
    """
    descent = _Descent(middle(G), middle(c), penalty, positive)
    b = descent.sweep(b)
    for _ in range(MAX_STEPS):
        moved, blocked = descent.newton(b)
        if not blocked:
            moved = descent.sweep(moved)
            if settled(moved, b):
                return moved
        b = moved
    return b


def settled(new: Array, old: Array) -> bool:
    """Whether a step changed none of the first five eighths of the working digits."""
    return not length(new - old) > length(new) * arb(2) ** -(5 * ctx.prec // 8)


def middle(values: Array) -> Array:
    return elementwise(lambda x: arb(x).mid(), values)


def approximate_solve(matrix: Array, right: Array) -> Array:
    column = arb_mat(len(right), 1, right.tolist())
    return middle(entries(arb_mat(matrix.tolist()).solve(column, True, "approx"))[:, 0])


class _Descent:
    def __init__(self, G: Array, c: Array, penalty: Penalty, positive: bool) -> None:
        self.G, self.c, self.penalty, self.positive = G, c, penalty, positive
        self.stiffness = [G.diagonal()[block].sum() for block in penalty.blocks]
        self.damped = G + np.diag(G.diagonal() * arb(2) ** -(ctx.prec // 3))

    def value(self, b: Array) -> arb:
        value: arb = b @ (self.G @ b / 2 - self.c) + self.penalty.value(b)
        return value

    def sweep(self, b: Array) -> Array:
        b = b.copy()
        for block, stiffness in zip(self.penalty.blocks, self.stiffness, strict=True):
            z = middle(b[block] + (self.c[block] - self.G[block] @ b) / stiffness)
            if self.positive:
                z[z < 0] = arb(0)
            b[block] = middle(self.penalty.shrink(z, stiffness, b[block]))
        return b

    def newton(self, b: Array) -> tuple[Array, bool]:
        """Take a step that lowers the objective, and say whether something stopped at zero."""
        slope, step = self._direction(b)
        size, stopped = self._room(b, step)
        before, rate = self.value(b), slope @ step / 1000
        for _ in range(ctx.prec):
            moved = middle(b + step * size)
            moved[stopped] = arb(0)
            if not self.value(moved) > before + size * rate:
                return moved, bool(len(stopped))
            size, stopped = size / 2, stopped[:0]
        return b, False

    def _direction(self, b: Array) -> tuple[Array, Array]:
        slope, hessian = self.G @ b - self.c, self.damped.copy()
        free = np.zeros(len(b), bool)
        for block in self.penalty.blocks:
            if (b[block] != 0).any():
                gradient, curvature = self.penalty.derivatives(b[block])
                slope[block] += gradient
                hessian[block[:, None], block] += curvature
                free[block] = (b[block] > 0) | (not self.positive)
        hessian, step = hessian[free][:, free], b * 0
        if not (self.penalty.convex or positive_definite(hessian)):
            hessian = self.damped[free][:, free]  # a concave penalty lies below its tangent
        if free.any():
            step[free] = -approximate_solve(hessian, slope[free])
        return slope, step

    def _room(self, b: Array, step: Array) -> tuple[arb, Array]:
        """Return the share of a step at which entries first reach zero, and those entries."""
        size, stopped = arb(1), np.arange(0)
        singles = list(np.arange(len(b))[:, None]) * self.positive
        for block in [*(self.penalty.blocks if self.penalty.kinked else []), *singles]:
            inward, square = -(b[block] @ step[block]), b[block] @ b[block]
            if inward > 0 and square < size * inward:
                size, stopped = (square / inward).mid(), block
        return size, stopped
