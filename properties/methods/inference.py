"""The statistics of least squares, and their known mistakes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ...oracle.families.inference import ols_inference
from ..deck import companions, designs
from ..deck.families import FAMILIES, family, thinned, with_intercept, without_intercept
from ..deck.family import Family
from ..exam import Exam, Result
from ..exams.inference import KEYS, InferenceExam
from ..laws import inference as laws
from ..laws import least_squares as carried
from ..least_squares_mistakes import HIDDEN_GUARDS
from ..method import DESIGN, RESPONSE, Method
from ..mistakes import WITNESSES, Evidence, Mistake, Observation, another_answer, squared_condition
from ..option_mistakes import MISPLACED_INTERCEPT, WEIGHT_MISTAKES
from ..standards import Class


def _statistic(text: str, predict: Callable[[InferenceExam], Result | None]) -> Mistake:
    """A mistake in some keys. It is named only if the first miss is in one of them."""

    def predicted(exam: Exam) -> Result | None:
        assert isinstance(exam, InferenceExam)
        # With a zero weight there are two right answers, and so two wrong ones.
        return predict(exam) if exam.answer.n == exam.problem.extents["n"] else None

    explains = another_answer(text, predicted)

    def mistake(evidence: Evidence) -> str | None:
        for seen in evidence.failures if evidence.class_ is Class.ORDINARY else ():
            assert isinstance(seen.exam, InferenceExam)
            if keys := predict(seen.exam):
                return explains(evidence) if keys.keys() & seen.exam.missed(seen.result) else None
        return None

    return mistake


def _of_the_fit(mistake: Mistake) -> Mistake:
    """Try a mistake of least squares on the coefficients alone, where those are off."""

    def test(evidence: Evidence) -> str | None:
        failures, passes = (
            [Observation(s.exam, {"coef": s.result["coef"]}) for s in seen if "coef" in s.result]
            for seen in (evidence.failures, evidence.passes)
        )
        off = [seen for seen in failures if seen.exam.error(seen.result) > seen.exam.standard.limit]
        if not off or off[0].exam is not evidence.failures[0].exam:
            return None
        return mistake(Evidence(evidence.class_, off, passes))

    return test


def _divisor(text: str, df: Callable[[InferenceExam], int]) -> Mistake:
    def predict(exam: InferenceExam) -> Result | None:
        if df(exam) < 1:
            return None
        other = replace(exam.answer, n=df(exam) + exam.answer.rank)
        return exam.rounded(other, ("sigma2", "cov", "stderr", "t"))

    return _statistic(text, predict)


def _normal_p(exam: InferenceExam) -> Result:
    return {"p": np.array([math.erfc(abs(t) / math.sqrt(2)) for t in exam.expected["t"]])}


def _normal_intervals(quantile: float) -> Mistake:
    def predict(exam: InferenceExam) -> Result:
        reach = np.outer(exam.expected["stderr"], [-quantile, quantile])
        return {"ci": exam.expected["coef"][:, None] + reach}

    return _statistic(f"The intervals use {quantile:.3g} for the quantile of Student's t.", predict)


def _dropped_direction(evidence: Evidence) -> str | None:
    """Recognise a cut-off in ``(XᵀX)⁻¹``: each miss has a standard error that is all but lost."""
    if evidence.class_ is Class.DEGENERATE:
        return None
    lost = [
        (seen.result["stderr"] < 1e-3 * seen.exam.expected["stderr"]).any()
        for seen in evidence.failures
        if "stderr" in seen.result
    ]
    if len(lost) < WITNESSES or not lost[0] or sum(lost) < len(lost) / 2:
        return None
    return "A standard error is far too small, as when a pseudo-inverse of XᵀX drops a direction."


_TALL = ("tall", "of rows", "dummy trap", "far offsets")
"""Each row has an exact leverage, so these families are costly."""


def _families() -> Iterator[Family]:
    """Where a statistic divides by zero the problem is degenerate."""
    for each in FAMILIES:
        if each.name in ("square", "exact fit", "constant y", "y among the columns"):
            yield replace(each, target=Class.DEGENERATE, quota=8)
        elif each.name == "one column":
            yield replace(each, when=with_intercept)
            yield replace(each, target=Class.DEGENERATE, quota=8, when=without_intercept)
        elif each.name == "condition at the limit":
            yield replace(each, response=companions.noisy(1e-4, 1e-3))
        elif each.name not in (
            "five thousand rows",  # right code often forms the n×n hat matrix
            "dozens of columns",  # the exact inverse grows quickly with the columns
            "symmetric",  # these are square
        ):
            tall = any(word in each.name for word in _TALL)
            yield from thinned([each], 0.2 if tall else 0.5)
    # Only a real residual shows the error of (XᵀX)⁻¹.
    noisy = companions.noisy(0.1, 1)
    yield family("mixed units, noisy", Class.HARD, 16, designs.mixed_units(5, 10), noisy)
    yield family("ill conditioned, noisy", Class.HARD, 12, designs.ill_conditioned, noisy)


OLS_INFERENCE = Method(
    name="ols-inference",
    summary="A dict with any of the statistics of a least-squares fit",
    arguments=(DESIGN, RESPONSE),
    returns=KEYS,
    reference=ols_inference,
    exam=InferenceExam,
    families=tuple(_families()),
    laws=(
        carried.weighted_orthogonality,
        carried.normal_equations,
        laws.analysis_of_variance,
        laws.coefficient_variance,
        laws.gauss_markov,
        laws.t_squared,
        laws.leverages,
        laws.units,
        carried.row_order,
    ),
    mistakes=(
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
            lambda exam: exam.rounded(replace(exam.answer, centred=False), ("r2",)),
        ),
        _dropped_direction,
        *map(_of_the_fit, (MISPLACED_INTERCEPT, *HIDDEN_GUARDS)),
        squared_condition,
    ),
    accepts=("intercept", "weights"),
    borrows=("ols", "wls", "min-norm"),
)

METHODS = (OLS_INFERENCE,)
