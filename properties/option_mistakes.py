"""Mistakes with the weights and the intercept, for any method that returns coefficients."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..oracle.numbers import Floats
from .exam import Exam, Result
from .mistakes import Mistake, another_answer, refit


def _other_weights(text: str, change: Callable[[Floats], Floats]) -> Mistake:
    def predict(exam: Exam) -> Result | None:
        if not exam.problem.options.weights:
            return None
        with np.errstate(divide="ignore"):
            return refit(exam, w=change(exam.problem["w"]))

    return another_answer(text, predict)


def _other_intercept(text: str, change: Callable[[Exam, Floats], Floats]) -> Mistake:
    """``change`` alters the right coefficients, given with the intercept first."""

    def predict(exam: Exam) -> Result | None:
        if not exam.problem.options.ones:
            return None
        shift = int(exam.problem.options.intercept == "last")
        coef = change(exam, np.roll(exam.expected["coef"], shift, axis=0))
        return {"coef": np.roll(coef, -shift, axis=0)}

    return another_answer(text, predict)


def _means(exam: Exam, weighted: bool = True) -> tuple[Floats, Floats]:
    w = exam.problem.args.get("w") if weighted else None
    x, y = (np.average(exam.problem[name], axis=0, weights=w) for name in ("X", "y"))
    return x, y


def _prepend(intercept: Floats, slopes: Floats) -> Floats:
    return np.concatenate([np.asarray(intercept)[None], slopes])


def _through(exam: Exam, x: Floats, y: Floats) -> Floats:
    """Return the best fit that passes through the point ``(x, y)``."""
    problem = exam.problem
    moved = {**problem.args, "X": problem["X"] - x, "y": problem["y"] - y}
    answer = problem.method.solve(moved, replace(problem.options, intercept="none"))
    slopes = np.asarray(answer.coef, float)
    return _prepend(y - x @ slopes, slopes)


def _swapped(exam: Exam, coef: Floats) -> Floats:
    return np.roll(coef, -1 if exam.problem.options.intercept == "first" else 1, axis=0)


def _unweighted_intercept(exam: Exam, coef: Floats) -> Floats:
    x, y = _means(exam, weighted=False)
    return _prepend(y - x @ coef[1:], coef[1:])


WEIGHT_MISTAKES = (
    _other_weights("Rows are scaled by w, not by √w: this minimises Σ w²r².", np.square),
    _other_weights("The weights enter as √w: this minimises Σ √w·r².", np.sqrt),
    _other_weights("The weights are taken as variances: this minimises Σ r²/w.", np.reciprocal),
    _other_weights("The weights are ignored.", np.ones_like),
    _other_weights("A weight of zero counts as one.", lambda w: np.where(w == 0, 1.0, w)),
)

WEIGHT_SCALE_MISTAKES = (
    _other_weights(
        "The weights are rescaled to sum to n, and the penalty is not.", lambda w: w / w.mean()
    ),
)
"""This matters only beside a penalty. Weights that sum to 1 are a penalty on another scale."""

WRONG_INTERCEPTS = (
    _other_intercept("The intercept is returned at the other end.", _swapped),
    _other_intercept(
        "The intercept is ȳ: it is that of the centred data, and lacks −x̄ᵀb.",
        lambda exam, coef: _prepend(_means(exam)[1], coef[1:]),
    ),
    _other_intercept(
        "The slopes are right, but the intercept is left at zero.",
        lambda _, coef: _prepend(0 * coef[0], coef[1:]),
    ),
    _other_intercept(
        "The intercept is the sum of y − Xb, not its mean.",
        lambda exam, coef: _prepend(len(exam.problem["y"]) * coef[0], coef[1:]),
    ),
    _other_intercept(
        "The slopes are right, but the intercept comes from plain means, not weighted ones.",
        _unweighted_intercept,
    ),
)

INTERCEPT_MISTAKES = (
    *WRONG_INTERCEPTS,
    _other_intercept(
        "No intercept is fitted: the fit passes through the origin.",
        lambda exam, _: _through(exam, *(0 * mean for mean in _means(exam))),
    ),
    _other_intercept(
        "The data are centred by their plain means, not by the weighted ones.",
        lambda exam, _: _through(exam, *_means(exam, weighted=False)),
    ),
)
"""The last two need a method that can also fit without an intercept."""
