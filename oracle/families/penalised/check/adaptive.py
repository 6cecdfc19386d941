"""Checks of the adaptive lasso, whose penalties may be known only as balls."""

from dataclasses import dataclass
from functools import cached_property

from flint import arb, fmpq

from ....checks import fits
from ....checks.compare import same
from ....checks.matrices import as_array, times
from ....checks.regression import Regression
from ....errors import require
from ....exact.numbers import Array, matrix
from ....rows.terms import Terms


@dataclass(frozen=True, eq=False)
class Adaptive(Regression):
    """The penalties are ``lam/|aⱼ|^nu``, for the least-squares slopes ``a``."""

    lam: fmpq
    nu: fmpq
    positive: bool

    @cached_property
    def sizes(self) -> Array:
        G, S, _ = self.centred
        return abs(as_array(matrix(G).solve(matrix(S))))

    def penalties(self) -> list[arb]:
        """Enclose those of the slopes that are allowed."""
        return [self.lam / arb(size) ** arb(self.nu) for size in self.sizes.flat if size]


def coef(problem: Adaptive, claim: Array) -> None:
    (G, S, _), b, kept = problem.centred, problem.slopes_of(claim), problem.sizes != 0
    require((b[~kept] == 0).all(), "bⱼ = 0 where aⱼ = 0")
    fits.stationary(b[kept], (S - times(G, b))[kept], problem.penalties(), problem.positive)


def terms(problem: Adaptive, claim: Terms) -> None:
    require(problem.nu.denominator == 1, "the penalties are fractions")
    due = [problem.lam / size ** int(problem.nu) for size in problem.sizes.flat if size]
    same(_l1(problem, claim), due, "the penalties are the adaptive lasso's")


def nearby_terms(problem: Adaptive, claim: Terms) -> None:
    near = [ball * arb(1, 2.0**-100) for ball in problem.penalties()]
    same(_l1(problem, claim), near, "the penalties are nearly the adaptive lasso's")


def _l1(problem: Adaptive, claim: Terms) -> Array:
    """Accept the other terms, and return the penalties of the slopes that are allowed."""
    same([claim.l2, claim.positive, claim.halved], [0, problem.positive, True], "it is a lasso")
    same(claim.allowed, problem.sizes != 0, "a slope is allowed just where aⱼ ≠ 0")
    penalties: Array = claim.l1[claim.allowed]
    return penalties
