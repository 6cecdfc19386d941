"""Recognises gradient descent that starts at zero and ends after a fixed number of steps."""

import numpy as np

from ...oracle.exact.numbers import Floats
from ..core.evidence import MIN_MISSES, Cause, Evidence, Observation, numerical, sampled
from ..core.exams.coefficients import CoefficientExam, centred
from ..core.numerics import norm
from ..core.thresholds import Class

_STEPS = np.unique([*range(1, 101), *np.outer([10, 100, 1000], range(1, 101)).ravel()])
UNEXPLAINED = 1e-3
"""The most of a miss that the descent may leave unexplained."""
SHARE_OF_MISSES = 0.6
"""Those on which it diverges cannot be fitted, so not all need be."""


def _unexplained(seen: Observation, centre: bool) -> Floats | None:
    """Return, for each number of steps, the share of the error that no step length explains.

    After ``k`` steps of length ``η``, the error along an eigenvector of the Hessian is the first
    one times ``(1 − ηs)ᵏ``. The least eigenvalue gives ``η``, and the others test it.
    """
    exam, options = seen.exam, seen.exam.problem.options
    assert isinstance(exam, CoefficientExam)
    penalty = np.zeros(exam.A.shape[1])
    penalty[options.slopes] = sum(exam.problem[name].sum() for name in exam.problem.penalties)
    kept = options.slopes if centre else slice(None)
    A = centred(exam.A, exam.A[:, kept], options)[0] if centre else exam.A
    s, V = np.linalg.eigh(A.T @ A + np.diag(penalty[kept]))
    if not s[-1] > 1.1 * s[0] > 0:
        return None  # with one eigenvalue, any multiple of the right answer would fit
    exact, got = (exam.columns(each)[kept, 0] for each in (exam.expected, seen.result))
    first, last = V.T @ -exact, V.T @ (got - exact)
    rates = (1 - (last[0] / first[0]) ** (1 / _STEPS)) / s[0]
    predicted = (1 - np.outer(rates, s)) ** _STEPS[:, None] * first
    size = min(norm(last), norm(got))  # zeros are no descent, however short
    return np.asarray(np.nan_to_num(norm(predicted - last, axis=1) / size, nan=np.inf))


@numerical
def fixed_descent(evidence: Evidence) -> str | None:
    misses = sampled(evidence.failures)
    if evidence.class_ is not Class.ORDINARY or len(misses) < MIN_MISSES:
        return None
    if not all(isinstance(s.exam, CoefficientExam) and "coef" in s.result for s in misses):
        return None
    for centre in (False, True)[: 1 + misses[0].exam.problem.options.ones]:
        left = np.array([each for s in misses if (each := _unexplained(s, centre)) is not None])
        if len(left) < MIN_MISSES:
            continue
        typical = np.quantile(left, SHARE_OF_MISSES, axis=0, method="higher")
        if (least := typical.min()) <= UNEXPLAINED:
            steps = _STEPS[typical.argmin()]
            count = f"{steps} steps" if steps > 1 else "one step"
            known = least < 1e-3 * np.partition(typical, 1)[1]
            return Cause(
                f"It stops too early: its answers are those of "
                f"{count if known else 'a limited number of steps'} of gradient descent.",
                "Go on until the gradient is small, and check the test that ends the loop.",
            )
    return None
