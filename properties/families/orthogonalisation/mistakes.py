"""The known mistakes of Gram–Schmidt and QR."""

import numpy as np

from ....oracle.exact.numbers import Floats
from ...core.evidence import MIN_MISSES, Evidence, Observation, sampled
from ...core.numerics import norm
from ...core.thresholds import Class
from ...diagnose.predictions import other_values, squared_condition


def _normalised(Z: Floats, Gamma: Floats) -> tuple[Floats, Floats]:
    lengths = norm(Z, axis=0)
    return Z / lengths, Gamma * lengths[:, None]


def _transposed(evidence: Evidence) -> str | None:
    """The signs of QR are free, so the subject's own factor is transposed back and measured."""

    def mended(seen: Observation) -> bool:
        name = seen.exam.problem.method.returns[1]
        return not Observation(seen.exam, {**seen.result, name: seen.result[name].T}).missed

    failures = sampled(evidence.failures)
    shown = evidence.class_ is Class.ORDINARY and len(failures) >= MIN_MISSES
    return "The triangular factor is transposed." if shown and all(map(mended, failures)) else None


QR = (
    other_values(
        "The columns of Q are not normalised: these are Gram–Schmidt's Z and Γ.",
        lambda Q, R: (Q * R.diagonal(), R / R.diagonal()[:, None]),
    ),
    _transposed,
    squared_condition,
)

GRAM_SCHMIDT = (
    other_values("The columns are normalised: these are Q and R, not Z and Γ.", _normalised),
    other_values("Γ lacks its unit diagonal.", lambda Z, Gamma: (Z, np.triu(Gamma, 1))),
    _transposed,
    squared_condition,
)
