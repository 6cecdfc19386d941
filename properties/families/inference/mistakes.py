"""The known mistakes of the statistics of least squares."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ....oracle.families.inference import restated
from ...core.evidence import MIN_MISSES, Evidence, Mistake, Observation, numerical
from ...core.problem import Arrays
from ...core.thresholds import Class
from ...diagnose.options import MISPLACED_INTERCEPT, WEIGHT_MISTAKES
from ...diagnose.predictions import another_answer, squared_condition
from ...diagnose.regularisation import HIDDEN_REGULARISATION
from .measure import InferenceExam


def _statistic(text: str, predict: Callable[[Any], Arrays | None]) -> Mistake:
    """A mistake in some keys. It is named only if the first miss is in one of them."""
    # With a zero weight there are two right answers, and so two wrong ones.
    explains = another_answer(text, lambda e: predict(e) if e.problem.weights.all() else None)

    def mistake(evidence: Evidence) -> str | None:
        for seen in evidence.failures if evidence.class_ is Class.ORDINARY else ():
            assert isinstance(seen.exam, InferenceExam)
            if keys := predict(seen.exam):
                return (
                    explains(evidence) if keys.keys() & seen.exam.wrong_keys(seen.result) else None
                )
        return None

    return mistake


def _of_the_fit(mistake: Mistake) -> Mistake:
    """Try a mistake of least squares on the coefficients alone, where those are off."""

    def test(evidence: Evidence) -> str | None:
        failures, passes = (
            [Observation(s.exam, {"coef": s.result["coef"]}) for s in seen if "coef" in s.result]
            for seen in (evidence.failures, evidence.passes)
        )
        off = [seen for seen in failures if seen.missed]
        if not off or off[0].exam is not evidence.failures[0].exam:
            return None
        return mistake(Evidence(evidence.class_, off, passes))

    return test


def _divisor(text: str, df: Callable[[InferenceExam], int]) -> Mistake:
    def predict(exam: InferenceExam) -> Arrays | None:
        if df(exam) < 1:
            return None
        other = restated(exam.answer, n=df(exam) + exam.answer.rank)
        return exam.rounded(other, ("sigma2", "cov", "stderr", "t"))

    return _statistic(text, predict)


def _normal_p(exam: InferenceExam) -> Arrays:
    return {"p": np.array([math.erfc(abs(t) / math.sqrt(2)) for t in exam.expected["t"]])}


def _normal_intervals(quantile: float) -> Mistake:
    def predict(exam: InferenceExam) -> Arrays:
        reach = np.outer(exam.expected["stderr"], [-quantile, quantile])
        return {"ci": exam.expected["coef"][:, None] + reach}

    return _statistic(f"The intervals use {quantile:.3g} for the quantile of Student's t.", predict)


@numerical
def _dropped_direction(evidence: Evidence) -> str | None:
    """Recognise a cut-off in ``(XᵀX)⁻¹``: each miss has a standard error that is far too small."""
    if evidence.class_ is Class.DEGENERATE:
        return None
    lost = [
        (seen.result["stderr"] < 1e-3 * seen.exam.expected["stderr"]).any()
        for seen in evidence.failures
        if "stderr" in seen.result
    ]
    if len(lost) < MIN_MISSES or not lost[0] or sum(lost) < len(lost) / 2:
        return None
    return "A standard error is far too small, as when a pseudo-inverse of XᵀX drops a direction."


OLS_INFERENCE = (
    *WEIGHT_MISTAKES,
    _divisor("RSS is divided by n, not by n − rank.", lambda exam: exam.answer.n),
    _divisor("RSS is divided by n − 1, not by n − rank.", lambda exam: exam.answer.n - 1),
    _divisor(
        "The degrees of freedom do not count the intercept.",
        lambda exam: exam.answer.df + exam.problem.options.ones,
    ),
    _divisor(
        "The degrees of freedom count the intercept twice.",
        lambda exam: exam.answer.df - exam.problem.options.ones,
    ),
    _statistic(
        "The standard errors are variances: they lack the square root.",
        lambda exam: {"stderr": exam.expected["stderr"] ** 2},
    ),
    _statistic(
        "The standard errors lack the factor σ.",
        lambda exam: {"stderr": exam.expected["stderr"] / np.sqrt(exam.expected["sigma2"])},
    ),
    _statistic("The p-values are one-sided.", lambda exam: {"p": exam.expected["p"] / 2}),
    _statistic("The p-values come from the normal distribution, not Student's t.", _normal_p),
    *map(_normal_intervals, (1.959963984540054, 1.96, 2)),
    _statistic(
        "TSS is not centred, though there is an intercept.",
        lambda exam: {"r2": np.asarray(1 - exam.expected["rss"] / (exam.Y * exam.Y).sum())},
    ),
    _dropped_direction,
    *map(_of_the_fit, (MISPLACED_INTERCEPT, *HIDDEN_REGULARISATION)),
    squared_condition,
)
