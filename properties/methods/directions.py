"""Principal components regression and partial least squares, and their known mistakes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...oracle.exact.numbers import Floats
from ...oracle.families.directions import pcr, pls
from ..deck.directions import PCR_FAMILIES, PLS_FAMILIES
from ..deck.family import Draw
from ..exam import Exam, Result
from ..exams.coefficients import with_intercept
from ..exams.directions import PartialExam, PrincipalExam, nipals
from ..laws import directions as laws
from ..laws.least_squares import mean_point
from ..method import DESIGN, RESPONSE, Argument, Method
from ..mistakes import WITNESSES, Evidence, Mistake, another_answer, one_off, squared_condition
from ..option_mistakes import INTERCEPT_MISTAKES, WEIGHT_MISTAKES
from ..scaling_mistakes import SCALING_MISTAKES
from ..standards import BUDGET_FACTOR, Class, budget

COUNT = Argument("k", whole=True)

CENTRING_MISTAKES = (*WEIGHT_MISTAKES, *INTERCEPT_MISTAKES)


def other_slopes(text: str, solve: Callable[[Any, Floats, Floats], Floats]) -> Mistake:
    """Build a mistake from a float solver, which is given the exam and the centred data.

    It predicts nothing where rounding would sway it, as when its own directions tie.
    """

    def predict(exam: Exam) -> Result | None:
        def fit(A: Floats, Y: Floats) -> Result:
            return {"coef": with_intercept(partial(solve, exam), A, Y, exam.problem.options)}

        def sensitivity(A: Floats, Y: Floats) -> float:
            return max(exam.distance(moved, predicted) for moved in map(fit, A, Y))

        with np.errstate(all="ignore"):
            predicted = fit(exam.A, exam.Y)
            steady = (
                budget(exam.A, exam.Y, exam.precision, sensitivity)
                <= BUDGET_FACTOR * exam.standard.limit
            )
        return predicted if steady else None

    return another_answer(text, predict)


def _count(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    """Draw ``k``: the ends, anything between, and now and then one too many."""
    p = args["X"].shape[1]
    between = draw.between(1, min(p, 8))
    k = draw.pick(1, min(2, p), between, between, between, p, p, p, draw.pick(p, p + 1, p + 1))
    return {**args, "k": k}


def _on_axes(text: str, centre: bool, order: int) -> Mistake:
    """Build the mistake of regressing on the wrong singular vectors."""

    def solve(exam: Any, X: Floats, Y: Floats) -> Floats:
        means = exam.A[:, 1:] - exam.X
        Vt = np.linalg.svd(X if centre else X + means, full_matrices=False)[2]
        V = Vt[::order][: exam.answer.components].T
        return np.asarray(V @ np.linalg.lstsq(X @ V, Y)[0], float)

    return other_slopes(text, solve)


def _weights_as_rotations(exam: Any, E: Floats, F: Floats) -> Floats:
    slopes = np.zeros((E.shape[1], F.shape[1]))
    for products in nipals(E, F, exam.answer.components)[1]:
        w = np.linalg.svd(products)[0][:, 0]
        t = E @ w
        slopes += np.outer(w, t @ F / (t @ t))
        E = E - np.outer(t, t @ E / (t @ t))
    return slopes


def _outputs_apart(exam: Any, X: Floats, Y: Floats) -> Floats:
    return np.hstack([exam.slopes(X, y[:, None]) for y in Y.T])


def _steps(k: int, X: Floats, Y: Floats) -> Floats:
    return nipals(X, Y, k)[0]


def _stops_early(evidence: Evidence) -> str | None:
    """Recognise misses that are all the right answer for fewer steps."""
    if evidence.class_ is not Class.ORDINARY or len(evidence.failures) < WITNESSES:
        return None
    for seen in evidence.failures[:16]:
        exam = seen.exam
        fewer = (
            with_intercept(partial(_steps, k), exam.A, exam.Y, exam.problem.options)
            for k in range(exam.answer.components)
        )
        if min(exam.distance(seen.result, {"coef": coef}) for coef in fewer) > exam.standard.limit:
            return None
    return "It stops before k steps, while Xᵀr is still more than rounding."


_SHARED = (
    *CENTRING_MISTAKES,
    *SCALING_MISTAKES,
    one_off("k", 1, "It uses one component too many."),
    one_off("k", -1, "It uses one component too few."),
    squared_condition,
)

PCR = Method(
    name="pcr",
    summary="Least squares on the first k principal components of the centred X",
    arguments=(DESIGN, RESPONSE, COUNT),
    returns=("coef",),
    reference=pcr,
    exam=PrincipalExam,
    families=PCR_FAMILIES,
    laws=(
        mean_point,
        laws.regression_on_scores,
        laws.all_components,
        laws.closer_than_pcr,
        laws.nested_components,
        laws.rigid_motion,
    ),
    mistakes=(
        *_SHARED,
        _on_axes("It keeps the components of least variance, not of most.", centre=True, order=-1),
        _on_axes("The components are those of X before it is centred.", centre=False, order=1),
    ),
    accepts=("weights", "outputs"),
    implies={"intercept": "first"},
    borrows=("pcr", "pls"),
    complete=_count,
)

PLS = replace(
    PCR,
    name="pls",
    summary="k steps of partial least squares (NIPALS) on the centred data",
    reference=pls,
    exam=PartialExam,
    families=PLS_FAMILIES,
    laws=(*PCR.laws, laws.one_step),
    mistakes=(
        *_SHARED,
        other_slopes(
            "The weights are applied to X, not to the deflated X: (PᵀW)⁻¹ is missing.",
            _weights_as_rotations,
        ),
        other_slopes("Each output gets directions of its own.", _outputs_apart),
        _stops_early,
    ),
)

METHODS = (PCR, PLS)
