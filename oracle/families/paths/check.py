"""Audits of paths. They work on the data as given, and prove every point between the knots.

The correlations ``c`` are linear between knots. So if the dual norm of ``c`` is at most ``λ`` at
both ends of a segment, and ``cᵀv = λ‖v‖`` at both, the same holds all along it. For a penalised
fit ``v`` is each end's ``b``, and then every ``b`` between them meets its optimality conditions.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, TypeAlias

import numpy as np
from flint import fmpq

from ...checks import require, same
from ...checks.audit import Audit
from ...checks.cones import is_only, l1_moves, only_zero
from ...checks.matrices import times
from ...exact.numbers import Array, rationals

Kind: TypeAlias = Literal["lar", "lasso", "stagewise", "linf"]


class Path(Audit):
    """Accepts a path by its definition. Any valid choice at a tie passes."""

    def __init__(self, kind: Kind, answer: Any, given: dict[str, Any]) -> None:
        super().__init__(answer, given)
        self.kind = kind

    def correlations(self, coefs: Array) -> Array:
        """Return ``XᵀWr`` at each knot."""
        c: Array = self.gram[-1, :-1] - times(coefs, self.gram[:-1, :-1])
        return c

    @cached_property
    def _proof(self) -> tuple[Array, Array, Array]:
        """Accept the knots. Return them, with their coefficients and their correlations."""
        lambdas, coefs = self.raw("lambdas").entries(), self.raw("coefs").entries()
        require(coefs.shape == (*lambdas.shape, self.q), "each knot has coefficients")
        correlations, kind = self.correlations(coefs), self.kind
        B, C = coefs[:, self.slopes], correlations[:, self.slopes]
        require(not B[0].any(), "the path starts at b = 0")
        require(all(a >= b for a, b in pairwise(lambdas)) and not lambdas[-1], "λ falls to zero")
        require(not correlations[:, self.ones].any(), "the intercept is optimal")
        require(not self.positive or (B >= 0).all(), "b ≥ 0")
        pulls = np.maximum(C, 0) if self.positive else abs(C)
        duals = pulls.sum(axis=1) if kind == "linf" else pulls.max(axis=1, initial=0)
        same(duals, lambdas, "λ is the norm of the correlations")
        for k, v in _aligned(kind, B, C):
            for c, lam in zip(C[k : k + 2], lambdas[k : k + 2], strict=True):
                if kind == "linf":
                    require(c @ v == lam * abs(v).max(initial=0), "cᵀb = λ‖b‖∞")
                else:
                    require((c[v > 0] == lam).all() and (c[v < 0] == -lam).all(), "cⱼ = ±λ")
        return lambdas, coefs, correlations

    def check_coefs(self, _: Array) -> None:
        require(self._proof, "the path is proved")

    check_lambdas = check_coefs

    def check_correlations(self, correlations: Array) -> None:
        same(correlations, self._proof[2], "the correlations are those of the knots")

    def check_at(self, coef: Array, lam: fmpq) -> None:
        lambdas, coefs, _ = self._proof
        due = coefs[0]
        for (high, low), (before, after) in zip(pairwise(lambdas), pairwise(coefs), strict=True):
            if low <= lam < high:
                due = (before * (lam - low) + after * (high - lam)) / (high - low)
        same(coef, due, "the path is linear between its knots")

    def check_events(self, events: tuple[int, ...]) -> None:
        due, used = [], set[int]()
        for before, after in pairwise(self._proof[1][:, self.slopes]):
            now = {j + 1 for j in range(self.p) if before[j] or after[j]}
            due += [j if j in now else -j for j in sorted(now ^ used)]
            used = now
        require(events == tuple(due), "the events are the changes of the columns in use")

    def check_unique(self, unique: bool) -> None:
        same(unique, self.is_unique(), "unique says whether another path exists")

    def is_unique(self) -> bool:
        """Whether the path could be nowhere else at the middle of any segment."""
        lambdas, coefs, correlations = self._proof
        moved = np.zeros(self.q, bool)
        for k, step in enumerate(np.diff(coefs, axis=0)):
            lam, b, c = ((part[k] + part[k + 1]) / 2 for part in (lambdas, coefs, correlations))
            if self.kind == "lar" and (~moved & (step * c < 0)).any():
                return False  # held back, that column would have fallen below λ
            moved |= step != 0
            if not self.is_pinned(lam, b, c, step, lambdas[k] == lambdas[k + 1]):
                return False
        return True

    def is_pinned(self, lam: fmpq, b: Array, c: Array, step: Array, jump: bool) -> bool:
        if self.design_rank == self.q:
            return True
        G, b, c = self.centred[0], b[self.slopes], c[self.slopes]
        if self.kind == "linf":
            units, size = np.eye(self.p, dtype=object), abs(b).max()
            floor = 0 if self.positive else -size
            return only_zero(G, np.vstack([-units[b == size], units[b == floor]]))
        free = {"lasso": b, "stagewise": step[self.slopes], "lar": abs(c) == lam}[self.kind]
        return is_only(G, *l1_moves(free, c, np.full(self.p, lam), np.full(self.p, self.positive)))


class HuberPath(Path):
    def __init__(self, answer: Any, given: dict[str, Any]) -> None:
        super().__init__("lasso", answer, given)

    @cached_property
    def _rows(self) -> tuple[Array, Array, Array]:
        counted = self.w > 0
        y = rationals(np.asarray(self.data.Y))[counted, 0]
        return self.design(self.data.X)[counted], y, self.w[counted]

    def correlations(self, coefs: Array) -> Array:
        """Return ``XᵀWρ′(r)`` at each knot, having checked that it is linear between them."""
        (design, y, w), delta = self._rows, self.given["delta"]
        r = y - times(coefs, design.T)
        slopes = (abs(r + delta) - abs(r - delta)) / 2
        change = np.diff(slopes, axis=0)
        linear = (change == 0) | (change == np.diff(r, axis=0))
        require(linear.all(), "no residual crosses ±δ between knots")
        return times(w * slopes, design)

    def is_unique(self) -> bool:
        """Above the first knot only the intercept can move."""
        lambdas, coefs, correlations = self._proof
        start = lambdas[0] + 1, coefs[0], correlations[0], coefs[0], False
        return self.is_pinned(*start) and super().is_unique()

    def is_pinned(self, lam: fmpq, b: Array, c: Array, step: Array, jump: bool) -> bool:
        """A row within ``δ`` cannot move, and one at ``δ`` only outward. A jump is no choice."""
        (design, y, _), delta = self._rows, self.given["delta"]
        penalties, bounded = np.full(self.q, lam), np.full(self.q, self.positive)
        penalties[self.ones], bounded[self.ones] = 0, False
        moves, limits = l1_moves(b, c, penalties, bounded)
        r = y - times(design, b[:, None])[:, 0]
        level = np.vstack([design[abs(r) < delta], step * int(jump)])
        outward = np.vstack([-design[r == delta], design[r == -delta]])
        return only_zero(times(level, moves), np.vstack([limits, times(outward, moves)]))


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
