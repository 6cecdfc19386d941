"""The paths and the lasso with a bound, and their known mistakes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ... import oracle
from ...oracle.exact.numbers import Floats
from ..deck.paths import HUBER_FAMILIES, PATH_FAMILIES, UNTIED_FAMILIES, with_bound, with_delta
from ..exam import Exam, Result
from ..exams import paths as exams
from ..laws import paths as laws
from ..measures import norm
from ..method import DESIGN, RESPONSE, Argument, Method
from ..mistakes import (
    WITNESSES,
    Evidence,
    Mistake,
    Observation,
    another_answer,
    refit,
    squared_condition,
)
from ..option_mistakes import WEIGHT_MISTAKES
from ..standards import Class
from .penalised import CONSTRAINED_MISTAKES


def _other_path(text: str, reference: Callable[..., Any]) -> Mistake:
    def predict(exam: Exam) -> Result | None:
        if exam.problem.options.positive and reference in (oracle.lar, oracle.stagewise_path):
            return None
        path = exam.problem.ask(reference)
        return exams.floats(path) if path.unique else None

    return another_answer(text, predict)


def _other_knots(text: str, factor: Callable[[Exam], float]) -> Mistake:
    return another_answer(
        text, lambda exam: {**exam.expected, "lambdas": exam.expected["lambdas"] * factor(exam)}
    )


def _other_intercept(text: str, change: Callable[[Floats, int], Floats]) -> Mistake:
    """``change`` alters the rows of coefficients, and is told the intercept's place in them."""

    def predict(exam: Exam) -> Result | None:
        if not (options := exam.problem.options).ones:
            return None
        place = 0 if options.intercept == "first" else len(exam.D) - 1
        return {**exam.expected, "coefs": change(exam.expected["coefs"], place)}

    return another_answer(text, predict)


def _standardised(exam: Exam) -> Result | None:
    problem = exam.problem
    lengths = norm(problem["X"] - problem.options.ones * problem["X"].mean(axis=0), axis=0)
    if not lengths.all() or (other := refit(exam, X=problem["X"] / lengths)) is None:
        return None
    coefs = other.expected["coefs"].copy()
    coefs[:, problem.options.slopes] /= lengths
    return {**other.expected, "coefs": coefs}


def _stops_short(exam: Exam) -> Result:
    return {name: rows[: max(1, len(rows) - 1)] for name, rows in exam.expected.items()}


def _lost_at_zero(evidence: Evidence) -> str | None:
    """Recognise a path that is right until a coefficient first comes back to zero."""

    def explains(seen: Observation) -> bool:
        exam = seen.exam
        signs = np.sign(exam.expected["coefs"][:, exam.problem.options.slopes])
        returns = np.flatnonzero(((signs[:-1] != 0) & (signs[1:] != signs[:-1])).any(axis=1))
        if not len(returns):
            return False
        got, exact = (
            {name: rows[: returns[0] + 1] for name, rows in path.items()}
            for path in (seen.result, exam.expected)
        )
        return exam.distance(got, exact) <= exam.standard.limit

    found = [explains(seen) for seen in evidence.failures]
    if evidence.class_ is not Class.ORDINARY or not found[0]:
        return None
    if sum(found) < max(WITNESSES, 0.75 * len(found)):
        return None
    return "On most misses the path is right until a coefficient has come back to zero."


_PATH_MISTAKES = (
    _other_knots("The knots are divided by n.", lambda exam: 1 / exam.problem.extents["n"]),
    _other_knots("The knots are doubled: they go with a loss that lacks the ½.", lambda _: 2),
    another_answer("The last step, to the unpenalised fit, is missing.", _stops_short),
    another_answer("The columns are scaled to unit length first.", _standardised),
    _other_intercept(
        "The intercept is returned at the other end.",
        lambda coefs, place: np.roll(coefs, 1 if place else -1, axis=1),
    ),
    _other_intercept(
        "The intercept stays where it starts: it lacks −x̄ᵀb.",
        lambda coefs, place: np.where(np.arange(coefs.shape[1]) == place, coefs[0], coefs),
    ),
    *WEIGHT_MISTAKES,
    _lost_at_zero,
    squared_condition,
)
_IS_LAR = _other_path("This is plain LAR: a column that has entered never stops.", oracle.lar)
_IS_LASSO = _other_path("This is the path of the lasso.", oracle.lasso_path)
_IS_STAGEWISE = _other_path("This is the stagewise path, FS₀.", oracle.stagewise_path)

LAR = Method(
    name="lar",
    summary="Least angle regression: the active columns keep equal |xⱼᵀr| = λ",
    arguments=(DESIGN, RESPONSE),
    returns=("lambdas", "coefs"),
    reference=oracle.lar,
    exam=exams.LeastAngleExam,
    families=UNTIED_FAMILIES,
    laws=(laws.ends, laws.equal_correlations, laws.meets_the_lasso),
    mistakes=(_IS_LASSO, _IS_STAGEWISE, *_PATH_MISTAKES),
    accepts=("intercept", "weights"),
    borrows=("lar", "lasso-path", "stagewise-path", "linf-path"),
)

STAGEWISE_PATH = replace(
    LAR,
    name="stagewise-path",
    summary="FS₀, the limit of incremental stagewise regression",
    reference=oracle.stagewise_path,
    exam=exams.StagewiseExam,
    families=PATH_FAMILIES,
    laws=(laws.ends, laws.monotone_steps, laws.meets_the_lasso),
    mistakes=(_IS_LAR, _IS_LASSO, *_PATH_MISTAKES),
)

LASSO_PATH = replace(
    LAR,
    name="lasso-path",
    summary="A minimiser of ½‖y − Xb‖² + λ‖b‖₁ at every λ",
    reference=oracle.lasso_path,
    exam=exams.PathExam,
    families=PATH_FAMILIES,
    laws=(laws.ends, laws.lasso_optimality),
    mistakes=(_IS_LAR, _IS_STAGEWISE, *_PATH_MISTAKES),
    accepts=("intercept", "weights", "positive"),
)

LINF_PATH = replace(
    LASSO_PATH,
    name="linf-path",
    summary="A minimiser of ½‖y − Xb‖² + λ‖b‖∞ at every λ",
    reference=oracle.linf_path,
    exam=exams.BoxExam,
    laws=(laws.ends, laws.box_optimality),
    mistakes=(_IS_LASSO, *_PATH_MISTAKES),
)

HUBER_PATH = replace(
    LASSO_PATH,
    name="huber-path",
    summary="A minimiser of Σ ρ(rᵢ) + λ‖b‖₁ at every λ, with Huber's loss ρ",
    arguments=(DESIGN, RESPONSE, Argument("delta")),
    reference=oracle.huber_path,
    exam=exams.HuberExam,
    families=HUBER_FAMILIES,
    mistakes=(
        _other_path("δ is ignored: this is the path of the lasso.", oracle.lasso_path),
        *_PATH_MISTAKES,
    ),
    borrows=(),
    complete=with_delta,
)


def _bound_as_penalty(exam: Exam) -> Result:
    return {"coef": np.asarray(exam.problem.ask(oracle.lasso, exam.problem["t"]).coef, float)}


def _rescaled(exam: Exam) -> Result | None:
    if exam.problem.options.ones or not isinstance(exam, exams.LassoBoundExam):
        return None
    return {"coef": exam.feasible(np.asarray(exam.problem.ask(oracle.lasso, 0).coef, float))}


LASSO_BOUND = Method(
    name="lasso-bound",
    summary="A minimiser of ‖y − Xb‖² subject to ‖b‖₁ ≤ t",
    arguments=(DESIGN, RESPONSE, Argument("t")),
    returns=("coef",),
    reference=oracle.lasso_bound,
    exam=exams.LassoBoundExam,
    families=PATH_FAMILIES,
    laws=(laws.within_the_bound, laws.bound_matches_penalty, laws.slack_bound),
    mistakes=(
        another_answer("t is used as a penalty, not as a bound.", _bound_as_penalty),
        another_answer("Least squares is scaled down until it meets the bound.", _rescaled),
        *CONSTRAINED_MISTAKES,
        squared_condition,
    ),
    accepts=("intercept", "weights", "outputs", "positive"),
    iterative=True,
    complete=with_bound,
)

METHODS = (LAR, LASSO_PATH, STAGEWISE_PATH, LINF_PATH, HUBER_PATH, LASSO_BOUND)
