"""The known mistakes of the ridge bound, the group lasso, SCAD and the bridge."""

from functools import partial

from ....oracle.exact.numbers import Array
from ....oracle.families.penalised import lasso, ridge
from ...core.evidence import MIN_MISSES, Evidence, Mistake, Observation
from ...core.exams.penalised import PenalisedExam
from ...core.numerics import by_qr
from ...diagnose.penalty import CONSTRAINED_MISTAKES, PENALISED_MISTAKES
from ...diagnose.predictions import (
    other_arguments,
    other_coefficients,
    other_method,
    solved,
)
from .concave import ConcaveBridgeExam, ConcaveExam


def _where_convex(*mistakes: Mistake) -> tuple[Mistake, ...]:
    """An answer can be predicted only where all right code gives the same one."""

    def agreed(seen: Observation) -> bool:
        return not isinstance(seen.exam, ConcaveExam) or seen.exam.convex

    def test(mistake: Mistake, evidence: Evidence) -> str | None:
        failures, passes = (list(filter(agreed, s)) for s in (evidence.failures, evidence.passes))
        return mistake(Evidence(evidence.class_, failures, passes)) if failures else None

    return tuple(partial(test, mistake) for mistake in mistakes)


def _projected(exam: PenalisedExam) -> Array | None:
    if exam.problem.options.ones or exam.problem.options.positive:
        return None
    return exam.feasible(by_qr(exam.A, exam.Y))


def _group_weight(text: str, power: float) -> Mistake:
    """A weight of ``p_g^power`` is the right one on columns that are scaled group by group."""

    def predict(exam: PenalisedExam) -> Array | None:
        problem = exam.problem
        factors = (problem["groups"][:, None] == problem["groups"]).sum(axis=0) ** (0.5 - power)
        if (coef := solved(exam, X=problem["X"] * factors)) is not None:
            coef[problem.options.slopes] *= factors[:, None]
        return coef

    return other_coefficients(text, predict)


def _stays_at_zero(evidence: Evidence) -> str | None:
    concave = [seen for seen in evidence.failures if isinstance(seen.exam, ConcaveBridgeExam)]
    moved = (seen.result["coef"][seen.exam.problem.options.slopes].any() for seen in concave)
    if len(concave) < MIN_MISSES or len(concave) < len(evidence.failures) or any(moved):
        return None
    return "With q < 1 the slopes never leave zero, which is a local minimiser for any data."


_AS_LASSO = other_method("It solves the lasso.", lasso, "lam")

RIDGE_BOUND = (
    *CONSTRAINED_MISTAKES,
    other_arguments("The bound is put on ‖b‖, not on ‖b‖².", lambda p: {"t": p["t"] ** 2}),
    other_method("t is taken as ridge's penalty.", ridge, "t"),
    other_coefficients(
        "The least-squares fit is scaled into the ball, which is right only if XᵀX = I.",
        _projected,
    ),
)

GROUP_LASSO = (
    _group_weight("Each group is weighted by its size, not by the root of its size.", 1),
    _group_weight("The groups are not weighted by the roots of their sizes.", 0),
    _AS_LASSO,
    *PENALISED_MISTAKES,
)

SCAD = _where_convex(
    _AS_LASSO,
    other_arguments("a is ignored, and taken as 3.7.", lambda _: {"a": 3.7}),
    *PENALISED_MISTAKES,
)

BRIDGE = (
    _stays_at_zero,
    *_where_convex(
        other_arguments(
            "The penalty's slope lacks its factor q.", lambda p: {"lam": p["lam"] / p["q"]}
        ),
        _AS_LASSO,
        *PENALISED_MISTAKES,
    ),
)
