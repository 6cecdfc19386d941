"""Audits of the fits whose penalties curve.

Each set of columns that is orthogonal to the rest is a part, with claims of its own. An enclosed
part was proved by ``curved``; the audit sees that the record holds it, for the caller's problem.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from flint import arb, ctx, fmpq

from ...checks import curved, require, same
from ...checks.active_set import check_optimal
from ...checks.audit import PRECISIONS, Fit
from ...checks.cones import is_only, l1_moves, reachable
from ...checks.matrices import is_exact, times
from ...checks.roots import indefinite, length, positive_definite
from ...exact.numbers import Array, array, rationals, unpack
from . import check_scad as scad


class Part(NamedTuple):
    """``½bᵀGb − cᵀb`` on some columns for one output, and the record's ``b``."""

    columns: list[int]
    output: int
    G: Array
    c: Array
    b: Array

    @property
    def pulls(self) -> Array:
        pulls: Array = self.c - times(self.G, self.b[:, None])[:, 0]
        return pulls


class Separable(Fit, ABC):
    def __init__(self, answer: Any, given: dict[str, Any]) -> None:
        self.optimum = given.get("optimum", "best")
        super().__init__(answer, given)

    def linked(self) -> Array:
        """Which pairs of columns interact."""
        links: Array = self.centred[0] != 0
        return links

    @abstractmethod
    def accept(self, part: Part) -> None:
        """Refuse a part that is not a local minimiser."""

    def is_global(self, part: Part) -> bool:
        return True

    @abstractmethod
    def is_unique(self, part: Part) -> bool:
        """Whether a global minimiser is the only one."""

    @cached_property
    def _sets(self) -> list[list[int]]:
        links = self.linked() | np.eye(self.p, dtype=bool)
        for j in range(self.p):  # Warshall's closure
            links |= np.outer(links[:, j], links[j])
        return [np.flatnonzero(row).tolist() for j, row in enumerate(links) if row.argmax() == j]

    def parts(self, coef: Array | None = None) -> Iterator[Part]:
        (G, S, _), b = self.centred, self.slopes_of(self.get("coef") if coef is None else coef)
        for columns in self._sets:
            for k in range(S.shape[1]):
                yield Part(columns, k, G[np.ix_(columns, columns)], S[columns, k], b[columns, k])

    def check_coef(self, coef: Array) -> None:
        for part in self.parts(coef):
            self.accept(part)

    def check_is_global(self, is_global: bool) -> None:
        with ctx.workprec(PRECISIONS[0]):
            same(is_global, all(map(self.is_global, self.parts())), "is_global is what is proved")
        require(is_global or self.optimum != "global", "a global minimiser was asked for")

    def check_unique(self, unique: bool) -> None:
        for bits in PRECISIONS if unique else PRECISIONS[:1]:
            with ctx.workprec(bits):
                if proved := self.get("is_global") and all(map(self.is_unique, self.parts())):
                    break
        same(unique, proved, "unique is what is proved")

    def lasso_is_unique(self, part: Part, lam: fmpq | int) -> bool:
        size = len(part.b)
        bounds = np.full(size, lam, object), np.full(size, self.positive)
        return is_only(part.G, *l1_moves(part.b, part.pulls, *bounds))


class Scad(Separable):
    def accept(self, part: Part) -> None:
        problem = part.G, part.c, self.given["lam"], self.given["a"]
        due = len(part.b) <= (1 if self.optimum == "local" else scad.MAX_SEARCHED)
        due = due and self.given["lam"] and not scad.is_strictly_convex(part.G, self.given["a"])
        local = not due and scad.is_local_minimiser(*problem, part.b)
        require(local or tuple(part.b) in self._searched(part), "b is the minimiser that is due")

    def is_global(self, part: Part) -> bool:
        if not self.given["lam"] or scad.is_strictly_convex(part.G, self.given["a"]):
            return True
        spared = self.optimum == "local" and len(part.b) > 1 and not self.raw("is_global")
        return not spared and tuple(part.b) in self._searched(part)

    def is_unique(self, part: Part) -> bool:
        if not self.given["lam"]:
            return self.lasso_is_unique(part, 0)
        return scad.is_strictly_convex(part.G, self.given["a"]) or len(self._searched(part)) == 1

    def _searched(self, part: Part) -> list[tuple[fmpq, ...]]:
        if len(part.b) > scad.MAX_SEARCHED:
            return []
        return scad.global_minimisers(part.G, part.c, self.given["lam"], self.given["a"])


class Bridge(Separable):
    @property
    def _concave(self) -> bool:
        return bool(self.given["lam"] and self.given["q"] < 1)

    def accept(self, part: Part) -> None:
        q, sizes = self.given["q"], abs(part.b)
        curved.check_stationary(part.b, part.pulls, map(self._slope, sizes), self.positive)
        if self._concave:
            used = sizes > 0
            bends = [(q - 1) * self._slope(size) / size for size in sizes[used]]
            hessian = part.G[used][:, used] + np.diag(np.array(bends, object))
            require(not indefinite(hessian), "b is a local minimiser")
            require(len(part.b) > 1 or self.is_global(part), "one column has its global minimiser")

    def _slope(self, size: Any) -> Any:
        """Return the penalty's slope, or a bound on it if ``size`` may be zero."""
        lam, q = self.given["lam"], self.given["q"]
        if not lam or q in (1, 2):
            return lam if q != 2 else 2 * lam * size
        if not size > 0 and (q < 1 or size == 0):
            return arb.pos_inf() if q < 1 else fmpq(0)
        return lam * q * (arb(size) if size > 0 else size.abs_upper()) ** arb(q - 1)

    def is_global(self, part: Part) -> bool:
        if not self._concave:
            return True
        G, c, zero = part.G, self._reachable(part), (part.b == 0).all()
        if not c.any():
            return bool(zero)
        if len(c) == 1:
            return bool(zero == (self._margin(part) <= 0))
        plain = self.raw("_unpenalised")[part.columns, part.output]
        check_optimal(G, c, 0 * c, np.full(len(c), self.positive), plain)
        stays = curved.bridge_stays_zero(G, c @ plain / 2, *self._penalty)
        require(zero or not stays, "b = 0 where that is proved best")
        return stays

    def is_unique(self, part: Part) -> bool:
        if not self.given["lam"] or self.given["q"] == 1:
            return self.lasso_is_unique(part, self.given["lam"])
        return not self._concave or len(part.b) > 1 or self._margin(part) != 0

    def _reachable(self, part: Part) -> Array:
        """With ``b ≥ 0`` and no positive pull, the fit is that of ``c = 0``."""
        return 0 * part.c if self.positive and not (part.c > 0).any() else part.c

    def _margin(self, part: Part) -> int:
        c = self._reachable(part)[0]
        return curved.bridge_margin(part.G[0, 0], c, *self._penalty) if c else -1

    @property
    def _penalty(self) -> tuple[fmpq, fmpq]:
        return self.given["lam"], self.given["q"]


class GroupLasso(Separable):
    def __init__(self, answer: Any, given: dict[str, Any]) -> None:
        super().__init__(answer, given)
        labels = unpack("groups", given["groups"])
        if not all(isinstance(label, str) for label in labels.flat):
            labels = rationals(array("groups", labels))
        self._together = labels[:, None] == labels

    def linked(self) -> Array:
        links: Array = super().linked() | self._together
        return links

    def _groups(self, part: Part) -> list[Array]:
        together = self._together[np.ix_(part.columns, part.columns)]
        return [np.flatnonzero(row) for j, row in enumerate(together) if row.argmax() == j]

    def accept(self, part: Part) -> None:
        lam, groups, pulls = self.given["lam"], self._groups(part), part.pulls
        if is_exact(part.b):
            optimal = curved.is_group_optimal(part.G, part.c, groups, lam, self.positive, part.b)
            return require(optimal, "each group is optimal")
        for group in groups:
            b, weight = part.b[group], lam * arb(len(group)).sqrt()
            require(not length(self._upward(pulls[group])) > weight, "‖X_gᵀr‖ ≤ λ√p_g")
            slopes = abs(b) * (weight / length(b))  # not a number, if the group may be zero
            curved.check_stationary(b, pulls[group], slopes, self.positive)
        return None

    def is_unique(self, part: Part) -> bool:
        """In any minimiser ``b_g`` is a multiple of ``X_gᵀr``, and zero unless that is longest."""
        lam, pulls = self.given["lam"], self._upward(part.pulls)
        if not lam:
            return self.lasso_is_unique(part, 0)
        tight = [g for g in self._groups(part) if not pulls[g] @ pulls[g] < lam * lam * len(g)]
        moves = np.zeros((len(pulls), len(tight)), object)
        for i, group in enumerate(tight):
            moves[group, i] = pulls[group]
        if not is_exact(part.b):
            return positive_definite(times(moves.T, times(part.G, moves)))
        idle = [not part.b[group].any() for group in tight]
        return is_only(part.G, moves, np.eye(len(tight), dtype=object)[idle])

    def _upward(self, pulls: Array) -> Array:
        return (pulls + abs(pulls)) / 2 if self.positive else pulls


class RidgeBound(Separable):
    """``Xᵀr = λb``, so that ``λ = bᵀXᵀr/t``."""

    def linked(self) -> Array:
        return np.ones((self.p, self.p), bool)

    def _multiplier(self, part: Part) -> Any:
        if t := self.given["t"]:
            return part.b @ part.pulls / t
        return None if (part.c > 0 if self.positive else part.c).any() else fmpq(0)

    def accept(self, part: Part) -> None:
        b, t = part.b, self.given["t"]
        require(not b @ b > t, "‖b‖² ≤ t")
        if t:
            lam = self._multiplier(part)
            require(not lam < 0, "λ ≥ 0")
            same(lam * (b @ b), lam * t, "the bound is tight unless λ = 0")
            curved.check_stationary(b, part.pulls, abs(b) * lam, self.positive)
        if is_exact(b) and self.design_rank < self.q:
            stops = np.eye(len(b), dtype=object)[:, (b == 0) & self.positive]
            require(reachable(np.hstack([part.G, -part.G, stops]), b), "b is the shortest")

    def is_unique(self, part: Part) -> bool:
        return not part.b @ part.b < self.given["t"] or self.lasso_is_unique(part, 0)

    def check_lam(self, lam: Array | None) -> None:
        due = [self._multiplier(part) for part in self.parts()] or [0] * self.data.Y.shape[1]
        finite = all(each is not None for each in due)
        same(lam if lam is None else self.outputs(lam), due if finite else None, "Xᵀr = λb")
