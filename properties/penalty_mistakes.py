"""Mistakes with a penalty or a constraint, for any method whose exam is a PenalisedExam."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ..oracle.data import with_ones
from ..oracle.numbers import Floats
from .exam import Exam, Result
from .exams.penalised import PenalisedExam, problem_penalties
from .mistakes import SAMPLE, Evidence, Mistake, Observation, another_answer, refit
from .problem import Problem
from .standards import Class


def roughly(*mistakes: Mistake) -> tuple[Mistake, ...]:
    """Allow for a stopping rule, where the method iterates: to explain 90% of a miss will do."""

    def loosened(seen: Observation, passed: bool) -> Observation:
        exam = copy(seen.exam)
        slack = 1e-3 if passed else exam.error(seen.result) / 10
        exam.standard = replace(exam.standard, limit=max(exam.standard.limit, slack))
        return Observation(exam, seen.result)

    def lenient(mistake: Mistake) -> Mistake:
        def test(evidence: Evidence) -> str | None:
            if evidence.failures[0].exam.problem.iterative:
                failures = [loosened(seen, False) for seen in evidence.failures]
                passes = [loosened(seen, True) for seen in evidence.passes if seen.exam.gentle]
                evidence = Evidence(evidence.class_, failures, passes)
            return mistake(evidence)

        return test

    return tuple(map(lenient, mistakes))


def another_fit(text: str, predict: Callable[[PenalisedExam], Result | None]) -> Mistake:
    """As ``another_answer``, on the problems that have a penalised exam."""
    return another_answer(text, lambda e: predict(e) if isinstance(e, PenalisedExam) else None)


def other_penalties(text: str, change: Callable[[Floats], Floats]) -> Mistake:
    """Build the mistake of applying ``change`` to every penalty."""
    return another_answer(text, lambda exam: _with_penalties(exam, change))


def _with_penalties(exam: Exam, change: Callable[[Floats], Floats]) -> Result | None:
    problem = exam.problem
    return refit(exam, **{name: change(problem[name]) for name in problem_penalties(problem)})


def solved(exam: PenalisedExam, X: Floats | None = None, **options: object) -> Floats | None:
    """Return the columns of the answer for another design or other options, if it is ordinary."""
    problem = exam.problem
    args = problem.args if X is None else {**problem.args, "X": X}
    other = Problem(problem.method, replace(problem.options, **options), args)  # type: ignore[arg-type]
    if not (other.examinable and other.exam.standard.class_ is Class.ORDINARY):
        return None
    return other.exam.columns(other.exam.expected)  # type: ignore[attr-defined, no-any-return]


# The penalty on another scale.

_UNITS: dict[str, Callable[[Problem], float]] = {
    "{}": lambda _: 1.0,
    "{}n": lambda problem: problem.extents["n"],
    "{}/n": lambda problem: 1 / problem.extents["n"],
    "{}w": lambda problem: float(problem.args.get("w", np.ones(1)).sum()),
}


def _implied_factors(seen: Observation) -> Iterator[float]:
    """Yield the factor of the penalty at which the answer is the best multiple of itself."""
    exam = seen.exam
    if isinstance(exam, PenalisedExam):
        coef = exam.columns(seen.result)
        b, step = coef[exam.problem.options.slopes], 2.0**-10
        with np.errstate(all="ignore"):
            fitted = exam.A @ coef
            gain = (fitted * (exam.Y - fitted)).sum() + exam.l2 * (b * b).sum()
            rise = exam.whole_penalty(b * (1 + step)) - exam.whole_penalty(b * (1 - step))
            factor = gain * 2 * step / rise.sum()
        if 0 < factor < np.inf:
            yield float(factor)


def other_scale(evidence: Evidence) -> str | None:
    """Solve for a factor of the penalty: a constant, or a multiple of ``n``, ``1/n`` or ``Σw``."""
    if evidence.class_ is not Class.ORDINARY:
        return None
    found = [(f, seen.exam.problem) for seen in evidence.failures for f in _implied_factors(seen)]
    for form, unit in _UNITS.items() if found else ():
        middle = float(
            np.median([factor / unit(problem) for factor, problem in found[: 4 * SAMPLE]])
        )
        short = Fraction(middle).limit_denominator(12)
        for constant in [short] * (abs(short - middle) < 2e-3 * middle) + [float(f"{middle:.7g}")]:
            if text := _scaled_by(constant, form, unit)(evidence):
                return text
    return None


def _scaled_by(constant: Fraction | float, form: str, unit: Callable[[Problem], float]) -> Mistake:
    top, _, bottom = str(constant).partition("/")
    if form == "{}/n":
        factor = f"{top}/({bottom}n)" if bottom else f"{top}/n"
    else:
        factor = (form.format("" if top == "1" else top) or "1") + f"/{bottom}" * bool(bottom)
    return another_answer(
        f"The penalty is on another scale: it acts as {factor.replace('w', 'Σw')} times the one "
        f"given. If that is meant, use --penalty-scale {factor}.",
        lambda exam: _with_penalties(exam, lambda lam: lam * float(constant) * unit(exam.problem)),
    )


# Another problem.


def _penalised_intercept(exam: PenalisedExam) -> Result | None:
    options = exam.problem.options
    if not options.ones or options.positive:
        return None
    coef = solved(exam, with_ones(exam.problem["X"], options.intercept), intercept="none")
    return None if coef is None else exam.result(coef)


def _standardised(what: str, size: Callable[[Floats], Floats], restored: bool) -> Mistake:
    def predict(exam: PenalisedExam) -> Result | None:
        X, options = exam.problem["X"], exam.problem.options
        sizes = size(X - options.ones * X.mean(axis=0))
        if not sizes.all() or (coef := solved(exam, X / sizes)) is None:
            return None
        if restored:
            coef[options.slopes] /= sizes[:, None]
        elif options.ones:
            return None
        return exam.result(coef)

    effect = "which changes the penalty on each" if restored else "and never scaled back"
    return another_fit(f"The columns are scaled to {what}, {effect}.", predict)


def _unconstrained(text: str, change: Callable[[PenalisedExam, Floats], Floats]) -> Mistake:
    def predict(exam: PenalisedExam) -> Result | None:
        options = exam.problem.options
        if not options.positive or (coef := solved(exam, positive=False)) is None:
            return None
        return exam.result(change(exam, coef))

    return another_fit(text, predict)


def _clipped(exam: PenalisedExam, coef: Floats, recentred: bool = False) -> Floats:
    options, clipped = exam.problem.options, coef.copy()
    clipped[options.slopes] = np.maximum(coef[options.slopes], 0)
    if recentred and options.ones:
        place = 0 if options.intercept == "first" else -1
        ones = exam.A[:, place]
        clipped[place] += ones @ (exam.Y - exam.A @ clipped) / (ones @ ones)
    return clipped


_CLIPPED = "Negative slopes are set to zero, and the others are not fitted again."

POSITIVE_MISTAKES = (
    _unconstrained("The constraint b ≥ 0 is ignored.", lambda _, coef: coef),
    _unconstrained(_CLIPPED, _clipped),
    _unconstrained(_CLIPPED, lambda exam, coef: _clipped(exam, coef, recentred=True)),
)

PENALTY_MISTAKES = (
    other_penalties("The penalty is ignored.", np.zeros_like),
    other_scale,
    other_penalties("The penalty enters squared: added rows need its root.", np.square),
    other_penalties("The penalty enters as its square root.", np.sqrt),
    another_fit("The intercept is penalised with the slopes.", _penalised_intercept),
    *(
        _standardised(what, size, restored)
        for what, size in {
            "unit variance": lambda X: X.std(axis=0),
            "unit sample variance": lambda X: X.std(axis=0, ddof=1),
            "unit length": lambda X: np.linalg.norm(X, axis=0),
        }.items()
        for restored in (True, False)
    ),
    *POSITIVE_MISTAKES,
)
