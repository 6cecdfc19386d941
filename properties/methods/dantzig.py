"""The Dantzig selector, and its known mistakes."""

from typing import Any

import numpy as np

from ...oracle import lasso_bound
from ...oracle.exact.numbers import Floats
from ...oracle.families.dantzig import dantzig
from ..deck import designs
from ..deck.families import family
from ..deck.family import Draw
from ..deck.penalties import reduced
from ..exam import Exam, Result
from ..exams.dantzig import DantzigExam
from ..laws.selection import slack_bound
from ..measures import norm
from ..method import DESIGN, RESPONSE, Argument, Method
from ..mistakes import WITNESSES, Evidence, Observation, another_answer
from ..selection_mistakes import another_rule, least_squares
from ..standards import Class
from .penalised import CONSTRAINED_MISTAKES
from .selection import THINNED


def _with_bound(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    """Zero, tiny, binding, just enough for least squares, or slack."""
    enough = abs(least_squares(*reduced(draw, args))).sum() or 1.0
    t = enough * draw.pick(0, 1e-4, 1, 1.5, 100, *draw.rng.uniform(0.05, 1, 10))
    if not np.any(args["X"] % 1) and draw.between(0, 1):  # so that it may fall on a vertex
        t = np.ceil(2 * t) / 2
    return {**args, "t": t}


def _rescaled(X: Floats, y: Floats, t: float) -> Floats:
    b = least_squares(X, y)
    return b * min(1.0, float(t / abs(b).sum()))


def _lasso(exam: Exam) -> Result:
    answer = exam.problem.ask(lasso_bound, exam.problem["t"])
    return {"coef": np.asarray(answer.coef, float)}


def _roles_swapped(evidence: Evidence) -> str | None:
    def bounded_by_t(seen: Observation) -> bool:
        exam = seen.exam
        assert isinstance(exam, DantzigExam)
        at_zero = exam.correlations({"coef": 0 * seen.result["coef"]})
        gap = abs(exam.correlations(seen.result) - np.minimum(exam.bound, at_zero))
        return bool((gap <= exam.standard.limit * exam.D.max() * norm(exam.Y, axis=0)).all())

    failures = [seen for seen in evidence.failures if seen.exam.gentle]
    moved = sum(seen.result["coef"][seen.exam.problem.options.slopes].any() for seen in failures)
    if moved < WITNESSES or not all(map(bounded_by_t, failures)):
        return None
    return "It takes t as the bound on ‖Xᵀr‖∞, as Candès and Tao do. Here t bounds ‖b‖₁."


DANTZIG = Method(
    name="dantzig",
    summary="Any minimiser of ‖Xᵀr‖∞ subject to ‖b‖₁ ≤ t",
    arguments=(DESIGN, RESPONSE, Argument("t")),
    returns=("coef",),
    reference=dantzig,
    exam=DantzigExam,
    families=(
        *THINNED,
        family("a dozen columns", Class.ORDINARY, 2, designs.sized((25, 60), (11, 14))),
    ),
    laws=(slack_bound,),
    mistakes=(
        another_rule("The bound is ignored: this is least squares.", least_squares),
        another_rule("Least squares is merely scaled down to meet the bound.", _rescaled),
        another_answer("It minimises ‖r‖² under the bound: this is the lasso.", _lasso),
        _roles_swapped,
        *CONSTRAINED_MISTAKES,
    ),
    accepts=("intercept", "weights", "outputs", "positive"),
    iterative=True,
    complete=_with_bound,
)

METHODS = (DANTZIG,)
