"""The penalties of the group lasso and the bridge, as Newton's method sees them."""

import numpy as np
from flint import arb, ctx, fmpq

from ....algorithms.roots import MAX_STEPS
from ....exact.numbers import Array
from ....exact.values import length


class Groups:
    """``λ Σ √p_g ‖b_g‖``."""

    convex = kinked = True

    def __init__(self, blocks: list[Array], lam: fmpq) -> None:
        self.blocks, self.lam = blocks, lam

    def value(self, b: Array) -> arb:
        return sum((self._weight(block) * length(b[block]) for block in self.blocks), arb(0))

    def derivatives(self, b: Array) -> tuple[Array, Array]:
        size = length(b)
        unit, weight = b / size, self._weight(b)
        across = np.eye(len(b), dtype=int).astype(object) - np.outer(unit, unit)
        return unit * weight, across * (weight / size)

    def shrink(self, z: Array, stiffness: arb, guess: Array) -> Array:
        size, threshold = length(z), self._weight(z) / stiffness
        shrunk: Array = z * (1 - threshold / size if size > threshold else 0)
        return shrunk

    def _weight(self, block: Array) -> arb:
        return arb(len(block)).sqrt() * self.lam


class Power:
    """``λ Σ |bⱼ|^q``, where ``q ≠ 1``."""

    def __init__(self, columns: int, lam: fmpq | arb, q: fmpq) -> None:
        self.blocks = list(np.arange(columns)[:, None])
        self.lam, self.q = lam, q  # exact, since the precision changes
        self.convex, self.kinked = q > 1, q < 2

    def value(self, b: Array) -> arb:
        return sum((abs(x) ** arb(self.q) for x in b if x != 0), arb(0)) * self.lam

    def derivatives(self, b: Array) -> tuple[Array, Array]:
        ratio = abs(b[0]) ** arb(self.q - 2) * self.q * self.lam
        return b * ratio, np.array([[ratio * (self.q - 1)]])

    def shrink(self, z: Array, stiffness: arb, guess: Array) -> Array:
        """Solve ``x + λq·x^(q−1)/stiffness = |z|``. Its logarithm is convex in ``log x``."""
        q, weight, target = arb(self.q), self.lam / stiffness, abs(z[0])
        if q == 2:
            return np.array([z[0] / (1 + 2 * weight)])
        least = arb(0) if self.convex else (2 * weight * (1 - q)) ** (1 / (2 - q))
        if target == 0 or (not self.convex and target < least * (2 - q) / (2 - 2 * q)):
            return z * 0
        x = abs(guess[0]) if abs(guess[0]) > least else target
        small = arb(2) ** -(ctx.prec // 2)
        for _ in range(MAX_STEPS):
            pull = weight * q * x ** (q - 1)
            step = ((x + pull) / target).log() * (x + pull) / (x + (q - 1) * pull)
            x = (x / step.exp()).mid()
            if not abs(step) > small:
                break
        return np.array([z[0].sgn() * x])
