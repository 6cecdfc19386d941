"""The known mistakes of least squares."""

from ...core.evidence import MIN_MISSES, Evidence, Observation, sampled
from ...core.numerics import truncated
from ...core.problem import Arrays, Exam
from ...core.thresholds import Class
from ...diagnose.options import INTERCEPT_MISTAKES, POSITIVE_MISTAKES, WEIGHT_MISTAKES
from ...diagnose.predictions import another_answer, squared_condition
from ...diagnose.regularisation import HIDDEN_REGULARISATION
from ...diagnose.scaling import SCALING_MISTAKES


def _one_column_at_a_time(exam: Exam) -> Arrays | None:
    if exam.problem.options.ones:
        return None
    return {"coef": exam.A.T @ exam.Y / exam.D[:, None] ** 2}


def _intercept_in_the_norm(evidence: Evidence) -> str | None:
    def matches(seen: Observation) -> bool:
        exam = seen.exam
        predicted = {"coef": truncated(exam.A, exam.Y, exam.answer.rank)}
        return exam.distance(seen.result, predicted) <= seen.error / 100

    failures = sampled(evidence.failures)
    if evidence.class_ is not Class.DEGENERATE or len(failures) < MIN_MISSES:
        return None
    text = "The intercept is counted in the norm, as if its ones were a column of X."
    return text if all(map(matches, failures)) else None


OLS = (
    *WEIGHT_MISTAKES,
    *INTERCEPT_MISTAKES,
    *POSITIVE_MISTAKES,
    another_answer(
        "y is regressed on each column alone, which is right only for orthogonal columns.",
        _one_column_at_a_time,
    ),
    *SCALING_MISTAKES,
    *HIDDEN_REGULARISATION,
    squared_condition,
)
MIN_NORM = (_intercept_in_the_norm, *OLS)
