"""Audits of ridge, the lasso and their kin: ``½Σ wᵢrᵢ² + Σ l1ⱼ|bⱼ| + ½·l2‖b‖²``."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from ...checks import require, same
from ...checks.active_set import check_optimal
from ...checks.audit import Audit, Fit
from ...checks.cones import ball_moves, is_only, l1_moves
from ...checks.matrices import rank
from ...exact.numbers import Array, matrix


class Penalised(Fit):
    """The optimality conditions are those of the data as given, with no centring."""

    l1_name = l2_name = ""
    """The arguments that hold the penalties."""
    scale = fmpq(1, 2)
    """The factor of ``‖r‖²`` in the method's own objective."""

    @cached_property
    def l1(self) -> Array:
        return np.full(self.allowed.shape, self.given.get(self.l1_name, fmpq(0)), object)

    @cached_property
    def l2(self) -> Any:
        return self.given.get(self.l2_name, fmpq(0))

    @cached_property
    def allowed(self) -> Array:
        """Where this is false the slope is held at zero."""
        return np.ones((self.p, self.data.Y.shape[1]), bool)

    def programmes(self, coef: Array) -> Iterator[tuple[Array, Array, Array, Array, Array]]:
        """Yield the arguments of ``check_optimal`` for each output. The intercept is free."""
        q = self.q
        G, sloped = self.gram[:q, :q].copy(), np.zeros(q, bool)
        sloped[self.slopes] = True
        if self.l2:
            G[sloped, sloped] += self.l2
        for k, b in enumerate(coef.T):
            penalties, kept = np.zeros(q, object), np.ones(q, bool)
            penalties[self.slopes], kept[self.slopes] = self.l1[:, k], self.allowed[:, k]
            require(not b[~kept].any(), "bⱼ = 0 in the columns left out")
            c, bounded = self.gram[:q, q + k], sloped & self.positive
            yield G[kept][:, kept], c[kept], penalties[kept], bounded[kept], b[kept]

    def check_coef(self, coef: Array) -> None:
        for programme in self.programmes(self.outputs(coef, self.q)):
            check_optimal(*programme)

    def penalty(self, sizes: Array) -> Any:
        return self.l1 + self.l2 * sizes

    def check_unique(self, unique: bool) -> None:
        same(unique, self.is_unique(), "unique says whether another minimiser exists")

    def is_unique(self) -> bool:
        if self.l2 or self.design_rank == self.q:
            return True
        return all(
            is_only(G, *l1_moves(b, c - G @ b, penalties, bounded))
            for G, c, penalties, bounded, b in self.programmes(self.coef())
        )

    def check_objective(self, objective: Array) -> None:
        b = self.coef()[self.slopes]
        penalty = (2 * self.l1 * abs(b) + self.l2 * b * b).sum(axis=0)
        due = (self.outputs(self.get("rss")) + penalty) * self.scale
        same(self.outputs(objective), due, "the objective is that of coef")

    def check_df(self, df: Array) -> None:
        free = self.allowed & (self.l1 == 0) & (not self.positive)
        for got, active in zip(
            self.outputs(df), (free | (self.coef()[self.slopes] != 0)).T, strict=True
        ):
            G = self.centred[0][active][:, active]
            due = fmpq(len(G) if self.l2 else rank(G))
            if self.l2:
                inverse = matrix(G + self.l2 * np.eye(len(G), dtype=object)).inv()
                due -= self.l2 * sum(inverse[j, j] for j in range(len(G)))
            same(got, due + len(self.ones), "df is the trace of the hat matrix")


class NonNegative(Penalised):
    scale = fmpq(1)

    def __init__(self, answer: Any, given: dict[str, Any]) -> None:
        super().__init__(answer, given | {"positive": True})


class Ridge(Penalised):
    l2_name, scale = "lam", fmpq(1)


class Lasso(Penalised):
    l1_name = "lam"


class ElasticNet(Penalised):
    l1_name, l2_name = "l1", "l2"


class RelaxedLasso(Penalised):
    l1_name = "lam2"

    @cached_property
    def allowed(self) -> Array:
        kept: Array = self.outputs(self.get("selection").coef.entries(), self.q)[self.slopes] != 0
        return kept

    def check_selection(self, selection: Any) -> None:
        self.adopt(selection, Lasso, lam=self.given["lam"])

    def is_unique(self) -> bool:
        return bool(self.get("selection").unique) and super().is_unique()


class LassoBound(Penalised):
    """A lasso solution at ``lam`` solves the bound form if the bound is tight, or ``lam = 0``."""

    @cached_property
    def l1(self) -> Array:
        return np.tile(self.outputs(self.raw("lam").entries()), (self.p, 1))

    def check_coef(self, coef: Array) -> None:
        super().check_coef(coef)
        lam = self.outputs(self.raw("lam").entries())
        slack = self.given["t"] - abs(self.outputs(coef, self.q)[self.slopes]).sum(axis=0)
        require((slack >= 0).all() and (lam >= 0).all(), "‖b‖₁ ≤ t and λ ≥ 0")
        require(not (lam * slack).any(), "the bound is tight unless λ = 0")

    def check_lam(self, lam: Array) -> None:
        G, S, _ = self.centred
        pulls = S - G @ self.coef()[self.slopes]
        least = (pulls if self.positive else abs(pulls)).max(axis=0, initial=0)
        same(self.outputs(lam), least, "λ is the least multiplier of the bound")

    def check_objective(self, objective: Array) -> None:
        same(objective, self.get("rss"), "the objective is the RSS")

    def is_unique(self) -> bool:
        return self.design_rank == self.q or all(
            is_only(self.centred[0], *ball_moves(b, self.given["t"], self.positive))
            for b in self.coef()[self.slopes].T
        )


class LassoGrid(Audit):
    def source(self) -> Any:
        return self.raw("fits")[0]

    def check_lambdas(self, lambdas: Array) -> None:
        same(lambdas, self.given["lambdas"], "the penalties are the caller's")

    def check_fits(self, fits: tuple[Any, ...]) -> None:
        require(len(fits) == len(self.given["lambdas"]), "each penalty has a fit")
        for fit, lam in zip(fits, self.given["lambdas"], strict=True):
            self.adopt(fit, Lasso, lam=lam)

    def check_coefs(self, coefs: Array) -> None:
        same(coefs, [fit.coef.entries() for fit in self.get("fits")], "each row is a lasso fit")

    def check_unique(self, unique: bool) -> None:
        same(unique, all(fit.unique for fit in self.get("fits")), "every fit is unique")
