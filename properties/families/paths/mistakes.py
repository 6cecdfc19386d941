"""The known mistakes of paths and the lasso with a bound."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .... import oracle
from ....oracle.exact.numbers import Floats
from ...core.evidence import MIN_MISSES, Evidence, Mistake, Observation
from ...core.numerics import norm
from ...core.problem import Arrays, Exam
from ...core.thresholds import Class
from ...diagnose.options import WEIGHT_MISTAKES
from ...diagnose.penalty import CONSTRAINED_MISTAKES
from ...diagnose.predictions import (
    another_answer,
    other_method,
    other_values,
    refit,
    squared_condition,
)
from . import measure


def _other_path(text: str, reference: Callable[..., Any]) -> Mistake:
    def predict(exam: Exam) -> Arrays | None:
        if exam.problem.options.positive and reference in (oracle.lar, oracle.stagewise_path):
            return None
        path = exam.problem.ask(reference)
        return measure.floats(path) if path.unique else None

    return another_answer(text, predict)


def _other_intercept(text: str, change: Callable[[Floats, int], Floats]) -> Mistake:
    """``change`` alters the rows of coefficients, and is told the intercept's place in them."""

    def predict(exam: Exam) -> Arrays | None:
        if not (options := exam.problem.options).ones:
            return None
        place = 0 if options.intercept == "first" else len(exam.D) - 1
        return {**exam.expected, "coefs": change(exam.expected["coefs"], place)}

    return another_answer(text, predict)


def _divided_by_n(exam: Exam) -> Arrays:
    return {**exam.expected, "lambdas": exam.expected["lambdas"] * (1 / exam.problem.extents["n"])}


def _standardised(exam: Exam) -> Arrays | None:
    problem = exam.problem
    lengths = norm(problem["X"] - problem.options.ones * problem["X"].mean(axis=0), axis=0)
    if not lengths.all() or (other := refit(exam, X=problem["X"] / lengths)) is None:
        return None
    coefs = other.expected["coefs"].copy()
    coefs[:, problem.options.slopes] /= lengths
    return {**other.expected, "coefs": coefs}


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
    if sum(found) < max(MIN_MISSES, 0.75 * len(found)):
        return None
    return "On most misses the path is right until a coefficient has come back to zero."


_PATH_MISTAKES = (
    another_answer("The knots are divided by n.", _divided_by_n),
    other_values(
        "The knots are doubled: they go with a loss that lacks the ½.", lambda lam, b: (2 * lam, b)
    ),
    other_values(
        "The last step, to the unpenalised fit, is missing.",
        lambda *path: [rows[: max(1, len(rows) - 1)] for rows in path],
    ),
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


def _rescaled(exam: Exam) -> Arrays | None:
    if exam.problem.options.ones or not isinstance(exam, measure.LassoBoundExam):
        return None
    return {"coef": exam.feasible(np.asarray(exam.problem.ask(oracle.lasso, 0).coef, float))}


LAR = (_IS_LASSO, _IS_STAGEWISE, *_PATH_MISTAKES)
STAGEWISE_PATH = (_IS_LAR, _IS_LASSO, *_PATH_MISTAKES)
LASSO_PATH = (_IS_LAR, _IS_STAGEWISE, *_PATH_MISTAKES)
LINF_PATH = (_IS_LASSO, *_PATH_MISTAKES)

HUBER_PATH = (
    _other_path("δ is ignored: this is the path of the lasso.", oracle.lasso_path),
    *_PATH_MISTAKES,
)

LASSO_BOUND = (
    other_method("t is used as a penalty, not as a bound.", oracle.lasso, "t"),
    another_answer("Least squares is scaled down until it meets the bound.", _rescaled),
    *CONSTRAINED_MISTAKES,
    squared_condition,
)
