"""The adaptive lasso, whose penalties may be known only as balls."""

from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq

from ...checks import require, same
from ...checks.curved import check_stationary
from ...checks.matrices import as_array, times
from ...exact.numbers import Array, matrix
from ...exact.values import Rational, elementwise
from .check import Penalised


def enclose(G: Array, c: Array, penalties: Array, positive: bool, near: Array) -> Array:
    """Enclose the minimiser for any penalties in the balls, given the one at their midpoints.

    The optimality conditions of the two give ``dᵀGd ≤ ‖Δpenalties‖·‖d‖`` for their difference
    ``d``, so ``‖d‖ ≤ tr G⁻¹·‖Δpenalties‖₁``. A slope is exactly zero if its pull is below its
    penalty all over that enclosure. ``G`` is positive definite, and each column is one output.
    """
    p = len(G)
    inverse = arb_mat(G.tolist()).solve(arb_mat(matrix(np.eye(p))), nonstop=True)
    radii = [inverse.trace() * sum(ball.rad() for ball in column) for column in penalties.T]
    balls: Array = near + np.array([arb(0, 1) * radius for radius in radii])
    pulls = c - G @ balls
    balls[(pulls if positive else abs(pulls)) < penalties] = fmpq(0)
    return balls


class AdaptiveLasso(Penalised):
    """The penalties are ``lam/|aⱼ|^nu``, for the least-squares slopes ``a``."""

    @cached_property
    def sizes(self) -> Array:
        G, S, _ = self.centred
        return abs(as_array(matrix(G).solve(matrix(S))))

    @cached_property
    def allowed(self) -> Array:
        allowed: Array = self.sizes != 0
        return allowed

    @cached_property
    def l1(self) -> Array:
        lam, nu = self.given["lam"], int(self.given["nu"])
        return elementwise(lambda size: size and lam / size**nu, self.sizes)

    def check_coef(self, coef: Array) -> None:
        if isinstance(self.raw("coef"), Rational):
            require(self.given["nu"].denominator == 1, "the penalties are fractions")
            return super().check_coef(coef)
        (G, S, _), b, kept = self.centred, self.slopes_of(coef), self.allowed
        require((b[~kept] == 0).all(), "bⱼ = 0 where aⱼ = 0")
        pulls = S - times(G, b)
        return check_stationary(b[kept], pulls[kept], self.balls(), self.positive)

    def balls(self) -> list[arb]:
        """Enclose the penalties of the slopes that are allowed."""
        lam, nu = self.given["lam"], arb(self.given["nu"])
        return [lam / arb(size) ** nu for size in self.sizes[self.allowed]]

    def check_nearby(self, fit: Any) -> None:
        require(isinstance(fit._audit, Nearby), "the nearby fit is audited as one")
        require(fit.data is self.data, "both fits are to the same data")
        alike = fit._audit.positive == self.positive and (fit._audit.allowed == self.allowed).all()
        require(alike, "both fits have the same constraints")
        with ctx.workprec(128):
            near = [ball * arb(1, 2.0**-100) for ball in self.balls()]
        same(fit._audit.l1[self.allowed], near, "the penalties are nearly the adaptive lasso's")


class Nearby(Penalised):
    """An exact fit to the adaptive lasso's data, with fractions of its own for penalties."""

    def __init__(self, answer: Any, positive: bool) -> None:
        data = answer.data
        super().__init__(
            answer, {"intercept": data.intercept, "positive": positive, "w": data.weights}
        )
        self.allowed, self.l1 = answer.terms.allowed, answer.terms.l1
