"""The known mistakes of Gram–Schmidt and QR."""

from collections.abc import Callable

import numpy as np

from ....oracle.exact.numbers import Floats
from ...core.evidence import MIN_MISSES, Evidence, Mistake, Observation, sampled
from ...core.numerics import norm
from ...core.problem import Arrays, Exam
from ...core.thresholds import Class
from ...diagnose.predictions import another_answer, squared_condition


def _other_factors(text: str, change: Callable[[Floats, Floats], tuple[Floats, Floats]]) -> Mistake:
    def predict(exam: Exam) -> Arrays:
        return dict(zip(exam.expected, change(*exam.expected.values()), strict=True))

    return another_answer(text, predict)


def _normalised(Z: Floats, Gamma: Floats) -> tuple[Floats, Floats]:
    lengths = norm(Z, axis=0)
    return Z / lengths, Gamma * lengths[:, None]


def _transposed(evidence: Evidence) -> str | None:
    """The signs of QR are free, so the subject's own factor is turned back, and marked."""

    def turned(seen: Observation) -> Observation:
        name = seen.exam.problem.method.returns[1]
        return Observation(seen.exam, {**seen.result, name: seen.result[name].T})

    failures = map(turned, sampled(evidence.failures))
    right = [seen.exam.error(seen.result) <= seen.exam.standard.limit for seen in failures]
    shown = evidence.class_ is Class.ORDINARY and len(right) >= MIN_MISSES and all(right)
    return "The triangular factor is transposed." if shown else None


QR = (
    _other_factors(
        "The columns of Q are not normalised: these are Gram–Schmidt's Z and Γ.",
        lambda Q, R: (Q * R.diagonal(), R / R.diagonal()[:, None]),
    ),
    _transposed,
    squared_condition,
)

GRAM_SCHMIDT = (
    _other_factors("The columns are normalised: these are Q and R, not Z and Γ.", _normalised),
    _other_factors("Γ lacks its unit diagonal.", lambda Z, Gamma: (Z, np.triu(Gamma, 1))),
    _transposed,
    squared_condition,
)
