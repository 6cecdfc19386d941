"""A lasso solution at ``λ`` solves the bound form if the bound is tight, or if ``λ = 0``."""

from dataclasses import dataclass

from flint import fmpq

from ....checks.compare import same
from ....checks.cones import ball_moves, is_only
from ....errors import require
from ....exact.numbers import Array
from ....exact.values import Value
from ...penalised import check as lasso


@dataclass(frozen=True, eq=False)
class Bounded(lasso.Penalised):
    """The terms hold the solver's ``λ``, which is a witness."""

    t: fmpq


def coef(problem: Bounded, claim: Array) -> None:
    lasso.coef(problem, claim)
    slack = problem.t - abs(problem.outputs(claim, problem.q)[problem.slopes]).sum(axis=0)
    require((slack >= 0).all() and (problem.terms.l1 >= 0).all(), "‖b‖₁ ≤ t and λ ≥ 0")
    require(not (problem.terms.l1 * slack).any(), "the bound is tight unless λ = 0")


def lam(problem: Bounded, claim: Array, coef: Value) -> None:
    G, S, _ = problem.centred
    pulls = S - G @ problem.columns(coef)[problem.slopes]
    least = (pulls if problem.terms.positive else abs(pulls)).max(axis=0, initial=0)
    same(problem.outputs(claim), least, "λ is the least multiplier of the bound")


def unique(problem: Bounded, claim: bool, coef: Value) -> None:
    due = problem.rank == problem.q or all(
        is_only(problem.centred[0], *ball_moves(b, problem.t, problem.terms.positive))
        for b in problem.columns(coef)[problem.slopes].T
    )
    same(claim, due, "unique says whether another minimiser exists")
