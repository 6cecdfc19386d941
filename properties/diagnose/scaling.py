"""Standardising the columns, for any method that returns coefficients."""

from collections.abc import Callable

import numpy as np

from ...oracle.exact.numbers import Floats
from ..core.evidence import Mistake
from ..core.exams.coefficients import CoefficientExam
from .predictions import other_coefficients, solved


def _deviations(X: Floats, w: Floats) -> Floats:
    """Return the weighted standard deviations of the columns."""
    variances = np.average((X - np.average(X, axis=0, weights=w)) ** 2, axis=0, weights=w)
    return np.asarray(np.sqrt(variances))


_SIZES: tuple[tuple[str, Callable[[Floats, Floats], Floats]], ...] = (
    ("unit variance", lambda X, _: X.std(axis=0)),
    ("unit variance", _deviations),
    ("unit sample variance", lambda X, _: X.std(axis=0, ddof=1)),
    ("unit length", lambda X, w: np.sqrt(w @ (X * X))),
)
"""Each takes the columns, centred if there is an intercept, and the weights."""


def _standardised(what: str, size: Callable[[Floats, Floats], Floats], undone: int) -> Mistake:
    """``undone`` is 2 if the scaling and the centring are undone, 1 if only the centring is."""

    def predict(exam: CoefficientExam) -> Floats | None:
        X, w, options = exam.problem["X"], exam.problem.weights, exam.problem.options
        means = options.ones * np.average(X, axis=0, weights=w)
        sizes = size(X - means, w)
        if not sizes.min() > 1e-9 * abs(X).max():  # each program has its own way with a constant
            return None
        if (coef := solved(exam, X=(X - means) / sizes)) is None:
            return None
        slopes = coef[options.slopes] / sizes[:, None]
        if undone and options.ones:
            coef[0 if options.intercept == "first" else -1] -= means @ slopes
        if undone == 2:
            coef[options.slopes] = slopes
        return coef

    effect = "which changes the problem" if undone == 2 else "and never scaled back"
    return other_coefficients(f"The columns are scaled to {what}, {effect}.", predict)


SCALING_MISTAKES = tuple(
    _standardised(what, size, undone) for what, size in _SIZES for undone in (2, 1, 0)
)
