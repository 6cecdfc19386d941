"""The known mistakes of the Dantzig selector."""

import numpy as np

from ....oracle import lasso_bound
from ....oracle.exact.numbers import Floats
from ...core.evidence import MIN_MISSES, Evidence, Observation
from ...core.numerics import least_squares, norm
from ...diagnose.penalty import CONSTRAINED_MISTAKES
from ...diagnose.predictions import another_rule, other_method
from .measure import DantzigExam


def _rescaled(X: Floats, y: Floats, t: float) -> Floats:
    b = least_squares(X, y)
    return b * min(1.0, float(t / abs(b).sum()))


def _roles_swapped(evidence: Evidence) -> str | None:
    def bounded_by_t(seen: Observation) -> bool:
        exam = seen.exam
        assert isinstance(exam, DantzigExam)
        at_zero = exam.correlations({"coef": 0 * seen.result["coef"]})
        gap = abs(exam.correlations(seen.result) - np.minimum(exam.bound, at_zero))
        return bool((gap <= exam.standard.limit * exam.D.max() * norm(exam.Y, axis=0)).all())

    failures = [seen for seen in evidence.failures if seen.exam.easy]
    moved = sum(seen.result["coef"][seen.exam.problem.options.slopes].any() for seen in failures)
    if moved < MIN_MISSES or not all(map(bounded_by_t, failures)):
        return None
    return "It takes t as the bound on ‖Xᵀr‖∞, as Candès and Tao do. Here t bounds ‖b‖₁."


DANTZIG = (
    another_rule("The bound is ignored: this is least squares.", least_squares),
    another_rule("Least squares is merely scaled down to meet the bound.", _rescaled),
    other_method("It minimises ‖r‖² under the bound: this is the lasso.", lasso_bound, "t"),
    _roles_swapped,
    *CONSTRAINED_MISTAKES,
)
