"""Mistakes with the weights, the intercept and the constraint ``b ≥ 0``."""

from collections.abc import Callable

import numpy as np

from ...oracle.exact.numbers import Floats
from ..core.evidence import Mistake
from ..core.exams.coefficients import CoefficientExam, centred
from ..core.problem import Exam, Problem
from .predictions import other_arguments, other_coefficients, solved

# The weights.


def _other_weights(text: str, change: Callable[[Floats], Floats]) -> Mistake:
    return other_arguments(text, lambda p: {"w": change(p["w"])} if p.options.weights else None)


WEIGHT_MISTAKES = (
    _other_weights("Rows are scaled by w, not by √w: this minimises Σ w²r².", np.square),
    _other_weights("The weights enter as √w: this minimises Σ √w·r².", np.sqrt),
    _other_weights("The weights are taken as variances: this minimises Σ r²/w.", np.reciprocal),
    _other_weights(
        "The weights are taken as standard deviations: this minimises Σ r²/w².", lambda w: w**-2
    ),
    _other_weights("The weights are ignored.", np.ones_like),
    _other_weights("A weight of zero counts as one.", lambda w: np.where(w == 0, 1.0, w)),
)
WEIGHT_SCALE_MISTAKES = (
    _other_weights(
        "The weights are rescaled to sum to n, and the penalty is not.", lambda w: w / w.mean()
    ),
)
"""This matters only beside a penalty. Weights that sum to 1 are a penalty on another scale."""

# The intercept.


def _other_intercept(
    text: str, change: Callable[[CoefficientExam, Floats], Floats | None]
) -> Mistake:
    """``change`` alters the right coefficients, given with the intercept first."""

    def predict(exam: CoefficientExam) -> Floats | None:
        if not exam.problem.options.ones:
            return None
        shift = int(exam.problem.options.intercept == "last")
        coef = change(exam, np.roll(exam.columns(exam.expected), shift, axis=0))
        return None if coef is None else np.roll(coef, -shift, axis=0)

    return other_coefficients(text, predict)


def _intercept_of(text: str, intercept: Callable[[Floats, Floats], Floats], plain: bool) -> Mistake:
    """The slopes are right. ``intercept`` takes ``ȳ`` and ``x̄ᵀb``, from plain means or weighted."""

    def change(exam: CoefficientExam, coef: Floats) -> Floats:
        x, y = _means(exam, plain)
        return np.vstack([intercept(np.resize(y, coef.shape[1]), x @ coef[1:]), coef[1:]])

    return _other_intercept(text, change)


def _means(exam: Exam, plain: bool) -> tuple[Floats, Floats]:
    w = None if plain else exam.problem.args.get("w")
    x, y = (np.average(exam.problem[name], axis=0, weights=w) for name in ("X", "y"))
    return x, y


def _through(exam: Exam, x: Floats, y: Floats) -> Floats | None:
    """Return the best fit that passes through the point ``(x, y)``.

    A method that always centres is given the rows with their mirror images about that point.
    """
    problem = exam.problem
    X, Y = problem["X"] - x, problem["y"] - y
    if "intercept" in problem.method.implies:
        w = np.tile(problem.args.get("w", 1), 2)
        b = solved(exam, X=np.concatenate([X, -X]), y=np.concatenate([Y, -Y]), w=w)
        b = None if b is None else b[1:]
    else:
        b = solved(exam, X=X, y=Y, intercept="none")
    return None if b is None else np.vstack([np.resize(y, b.shape[1]) - x @ b, b])


def _swapped(exam: Exam, coef: Floats) -> Floats:
    return np.roll(coef, -1 if exam.problem.options.intercept == "first" else 1, axis=0)


def _slopes_beside_an_intercept(exam: Exam) -> Floats | None:
    coef = None if exam.problem.options.ones else solved(exam, intercept="first")
    return None if coef is None else coef[1:]


MISPLACED_INTERCEPT = _other_intercept("The intercept is returned at the other end.", _swapped)
INTERCEPT_MISTAKES = (
    MISPLACED_INTERCEPT,
    _intercept_of(
        "The intercept is ȳ: it is that of the centred data, and lacks −x̄ᵀb.", lambda y, _: y, False
    ),
    _intercept_of("The intercept is ȳ + x̄ᵀb, where it should be ȳ − x̄ᵀb.", np.add, False),
    _intercept_of(
        "The slopes are right, but the intercept is left at zero.", lambda y, _: 0 * y, False
    ),
    _other_intercept(
        "The intercept is the sum of y − Xb, not its mean.",
        lambda exam, coef: np.vstack([len(exam.problem["y"]) * coef[0], coef[1:]]),
    ),
    _intercept_of(
        "The slopes are right, but the intercept comes from plain means, not weighted ones.",
        np.subtract,
        True,
    ),
    _other_intercept(
        "No intercept is fitted: the fit passes through the origin.",
        lambda exam, _: _through(exam, *(0 * mean for mean in _means(exam, plain=True))),
    ),
    _other_intercept(
        "The data are centred by their plain means, not by the weighted ones.",
        lambda exam, _: _through(exam, *_means(exam, plain=True)),
    ),
    other_coefficients(
        "It fits an intercept that was not asked for, and returns only the slopes.",
        _slopes_beside_an_intercept,
    ),
)

# The constraint.


def _clipped(recentred: bool) -> Mistake:
    def predict(exam: CoefficientExam) -> Floats | None:
        options = exam.problem.options
        if not options.positive or (coef := solved(exam, positive=False)) is None:
            return None
        coef[options.slopes] = np.maximum(coef[options.slopes], 0)
        if recentred and options.ones:
            means = centred(exam.A, exam.Y - exam.A @ coef, options)[1]
            coef[0 if options.intercept == "first" else -1] += means[0]
        return coef

    text = "Negative slopes are set to zero, and the others are not fitted again."
    return other_coefficients(text, predict)


def _other_constraint(text: str, positive: bool) -> Mistake:
    def change(problem: Problem) -> dict[str, bool] | None:
        possible = not positive or "positive" in problem.method.accepts
        return {"positive": positive} if possible and problem.options.positive != positive else None

    return other_arguments(text, change)


POSITIVE_MISTAKES = (
    _other_constraint("The constraint b ≥ 0 is ignored.", positive=False),
    _other_constraint("It solves the problem with b ≥ 0: no slope is ever negative.", True),
    _clipped(recentred=False),
    _clipped(recentred=True),
)
