"""The ridge bound, the group lasso, SCAD and the bridge, and their known mistakes."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...oracle.exact.numbers import Array
from ...oracle.families.other_penalties import bridge, group_lasso, ridge_bound, scad
from ...oracle.families.penalised import lasso, ridge
from ..deck.families import thinned, without
from ..deck.family import Draw, Family
from ..deck.penalties import NO_PULL, PENALISED_FAMILIES, fraction_of, reduced
from ..exam import Exam, Result
from ..exams.concave import ConcaveBridgeExam, ConcaveExam, ScadExam
from ..exams.curved import BridgeExam, GroupExam, RidgeBoundExam
from ..exams.least_squares import by_qr
from ..exams.penalised import PenalisedExam
from ..laws import curved as laws
from ..laws import least_squares as shared
from ..laws.penalised import weight_scale
from ..measures import norm
from ..method import DESIGN, RESPONSE, Argument, Method
from ..mistakes import (
    WITNESSES,
    Evidence,
    Mistake,
    Observation,
    another_answer,
    other_arguments,
    other_coefficients,
    solved,
)
from ..problem import Problem
from ..standards import Class
from .penalised import CONSTRAINED_MISTAKES, LAM, SHARED_MISTAKES

# The extra arguments.


def _plain_fit(draw: Draw, args: Mapping[str, Any]) -> tuple[Array, Array]:
    """Return ``Xᵀy``, without what ``positive`` ignores, and the least-squares slopes."""
    X, y = reduced(draw, args)
    pull = X.T @ y
    return np.maximum(pull, 0) if draw.options.positive else pull, np.linalg.lstsq(X, y)[0]


def _bound_arguments(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    top = float(norm(_plain_fit(draw, args)[1])) ** 2
    share = draw.pick(*draw.rng.uniform(0.25, 1, 4), 1 - draw.severity(-9, -2))
    return {**args, "t": draw.pick(fraction_of(draw, top), fraction_of(draw, top), top * share)}


def _group_arguments(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    """Groups are in runs or interleaved, and their labels may skip numbers."""
    pull, _ = _plain_fit(draw, args)
    places = np.arange(len(pull))
    mixed = draw.rng.integers(0, len(pull) // 2 + 1, len(pull))
    groups = draw.pick(
        mixed, mixed, np.sort(mixed), np.sort(mixed), places // 2, places, 0 * places
    )
    groups = np.unique(groups, return_inverse=True)[1] * draw.pick(1, 1, 1, 3) + draw.pick(0, 0, 1)
    knots = [norm(pull[groups == g]) / np.sqrt((groups == g).sum()) for g in np.unique(groups)]
    lam = fraction_of(draw, max(knots)) if draw.between(0, 9) else draw.pick(*knots)
    return {**args, "groups": groups, "lam": lam}


def _scad_arguments(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    """Half of the penalties put some slope on the concave piece, or near one of its ends."""
    (pull, b), a = _plain_fit(draw, args), draw.pick(3.7, 3.7, 3.0, 2.5, 2.1, 10.0)
    among = abs(draw.pick(*b)) / draw.pick(1, a, *draw.rng.uniform(1, a, 4))
    return {**args, "lam": draw.pick(fraction_of(draw, abs(pull).max()), among), "a": a}


def _bridge_arguments(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    (pull, b), q = _plain_fit(draw, args), draw.pick(0.25, 0.5, 0.5, 0.8, 1, 1.2, 1.5, 1.5, 2, 3, 4)
    top = abs(pull).max() * (abs(b).max() or 1.0) ** (1 - q) / max(q, 2)
    return {**args, "lam": fraction_of(draw, top), "q": float(q)}


_TELLING = ("orthogonal", "small and entangled", "unrelated y")
"""These are not thinned. They alone tell a small fault from a stopping rule, or show a poor one."""


def _families(share: float, *targets: Class) -> tuple[Family, ...]:
    chosen = [f for f in PENALISED_FAMILIES if f.target in targets]
    kept = [replace(f, quota=2 * f.quota) for f in chosen if f.name in _TELLING]
    return (*thinned(without(chosen, *_TELLING), share), *kept)


def _bridge_exam(problem: Problem) -> Exam:
    concave = problem["q"] < 1 and problem["lam"] > 0
    return ConcaveBridgeExam(problem) if concave else BridgeExam(problem)


# Known mistakes.


def _where_convex(*mistakes: Mistake) -> tuple[Mistake, ...]:
    """An answer can be predicted only where all right code gives the same one."""

    def agreed(seen: Observation) -> bool:
        return not isinstance(seen.exam, ConcaveExam) or seen.exam.convex

    def test(mistake: Mistake, evidence: Evidence) -> str | None:
        failures, passes = (list(filter(agreed, s)) for s in (evidence.failures, evidence.passes))
        return mistake(Evidence(evidence.class_, failures, passes)) if failures else None

    return tuple(partial(test, mistake) for mistake in mistakes)


def _solves(text: str, solve: Callable[..., Any], penalty: str) -> Mistake:
    """Build the mistake of solving a simpler method, with one argument as its penalty."""

    def predict(exam: Exam) -> Result:
        answer = exam.problem.ask(solve, exam.problem[penalty])
        return {"coef": np.asarray(answer.coef, float)}

    return another_answer(text, predict)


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
    if len(concave) < WITNESSES or len(concave) < len(evidence.failures) or any(moved):
        return None
    return "With q < 1 the slopes never leave zero, which is a local minimiser for any data."


# The records.

_JUDGED = (Class.ORDINARY, Class.HARD, Class.DEGENERATE)
_AS_LASSO = _solves("It solves the lasso.", lasso, "lam")

RIDGE_BOUND = Method(
    name="ridge-bound",
    summary="Any minimiser of ‖y − Xb‖² with ‖b‖² ≤ t",
    arguments=(DESIGN, RESPONSE, Argument("t")),
    returns=("coef",),
    reference=ridge_bound,
    exam=RidgeBoundExam,
    families=_families(0.4, *_JUDGED),
    laws=(laws.ball_optimality, laws.ridge_form, shared.mean_point, shared.row_order),
    mistakes=(
        *CONSTRAINED_MISTAKES,
        other_arguments("The bound is put on ‖b‖, not on ‖b‖².", lambda p: {"t": p["t"] ** 2}),
        _solves("t is taken as ridge's penalty.", ridge, "t"),
        other_coefficients(
            "The least-squares fit is scaled into the ball, which is right only if XᵀX = I.",
            _projected,
        ),
    ),
    accepts=("intercept", "weights", "outputs", "positive"),
    iterative=True,
    complete=_bound_arguments,
)

GROUP_LASSO = replace(
    RIDGE_BOUND,
    name="group-lasso",
    summary="Any minimiser of ½‖y − Xb‖² + lam·Σ √p_g·‖b_g‖",
    arguments=(DESIGN, RESPONSE, Argument("groups", ("p",), whole=True), LAM),
    reference=group_lasso,
    exam=GroupExam,
    families=(*RIDGE_BOUND.families, NO_PULL),
    laws=(
        laws.group_optimality,
        laws.groups_of_one,
        laws.group_thresholding,
        shared.mean_point,
        shared.row_order,
        weight_scale,
    ),
    mistakes=(
        _group_weight("Each group is weighted by its size, not by the root of its size.", 1),
        _group_weight("The groups are not weighted by the roots of their sizes.", 0),
        _AS_LASSO,
        *SHARED_MISTAKES,
    ),
    complete=_group_arguments,
)

SCAD = replace(
    RIDGE_BOUND,
    name="scad",
    summary="Any local minimiser of ½‖y − Xb‖² + Σ P(|bⱼ|), for the SCAD penalty P",
    arguments=(DESIGN, RESPONSE, LAM, Argument("a")),
    reference=partial(scad, optimum="local"),
    exam=ScadExam,
    families=_families(0.6, Class.ORDINARY, Class.DEGENERATE),
    laws=(laws.scad_stationarity, laws.scad_thresholding, shared.mean_point),
    mistakes=_where_convex(
        _AS_LASSO,
        other_arguments("a is ignored, and taken as 3.7.", lambda _: {"a": 3.7}),
        *SHARED_MISTAKES,
    ),
    accepts=("intercept", "weights", "outputs"),
    complete=_scad_arguments,
)

BRIDGE = replace(
    RIDGE_BOUND,
    name="bridge",
    summary="Any local minimiser of ½‖y − Xb‖² + lam·Σ |bⱼ|^q",
    arguments=(DESIGN, RESPONSE, LAM, Argument("q")),
    reference=bridge,
    exam=_bridge_exam,
    laws=(laws.bridge_stationarity, laws.bridge_thresholding, laws.bridge_ends, shared.mean_point),
    mistakes=(
        _stays_at_zero,
        *_where_convex(
            other_arguments(
                "The penalty's slope lacks its factor q.", lambda p: {"lam": p["lam"] / p["q"]}
            ),
            _AS_LASSO,
            *SHARED_MISTAKES,
        ),
    ),
    complete=_bridge_arguments,
)

METHODS = (RIDGE_BOUND, GROUP_LASSO, SCAD, BRIDGE)
