"""Ordinary, weighted, least-norm and non-negative least squares, and their known mistakes."""

from dataclasses import replace
from functools import partial

from ...oracle.methods.least_squares import min_norm, ols
from ..deck import designs
from ..deck.families import FAMILIES, family, without_intercept
from ..deck.penalties import PENALISED_FAMILIES
from ..exam import Exam, Result
from ..exams.coefficients import centred, with_intercept
from ..exams.convex import ConvexExam
from ..exams.least_squares import LeastNormExam, LeastSquaresExam, truncated
from ..laws import least_squares as laws
from ..measures import singular_values
from ..method import DESIGN, RESPONSE, Method
from ..mistakes import WITNESSES, Evidence, Observation, another_answer, squared_condition
from ..option_mistakes import INTERCEPT_MISTAKES, WEIGHT_MISTAKES
from ..penalty_mistakes import POSITIVE_MISTAKES, roughly
from ..problem import Options, Problem
from ..standards import Class


def _exam(problem: Problem) -> Exam:
    return (ConvexExam if problem.options.positive else LeastSquaresExam)(problem)


def _one_column_at_a_time(exam: Exam) -> Result | None:
    if exam.problem.options.ones:
        return None
    return {"coef": exam.A.T @ exam.Y / exam.D[:, None] ** 2}


def _cut_off(evidence: Evidence) -> str | None:
    """Recognise a truncated SVD, of the design or of its centred columns."""
    if evidence.class_ is Class.DEGENERATE or len(evidence.failures) < WITNESSES:
        return None
    for centre in (False, True):
        cuts = [_cut(seen, centre) for seen in evidence.failures]
        found = [cut for cut in cuts if cut]
        if not cuts[0] or len(found) < 0.9 * len(cuts):
            continue
        dropped, kept = max(cut[0] for cut in found), min(cut[1] for cut in found)
        first = evidence.failures[0]
        got, exact = (
            r["coef"].reshape(len(first.exam.D), -1) for r in (first.result, first.exam.expected)
        )
        lost = (abs(got) < 1e-4 * abs(exact))[first.exam.problem.options.slopes].all(axis=1)
        what = (
            f"column {lost.argmax()} of X" if lost.any() else "a direction that the data determine"
        )
        size = f"up to {dropped:.1e} of the largest " if dropped < kept else "that are small "
        return f"Singular values {size}are cut off: it silently drops {what}."
    return None


def _cut(seen: Observation, centre: bool) -> tuple[float, float] | None:
    """Return the largest singular value dropped and the smallest kept, if that explains a miss."""
    exam = seen.exam
    options = exam.problem.options if centre else Options()
    sigma = singular_values(centred(exam.A, exam.A[:, options.slopes], options)[0])
    error = exam.error(seen.result)
    for rank in range(len(sigma) - 1, 0, -1):
        predicted = {"coef": with_intercept(partial(truncated, rank=rank), exam.A, exam.Y, options)}
        if exam.distance(seen.result, predicted) <= error / 100:
            return sigma[rank] / sigma[0], sigma[rank - 1] / sigma[0]
    return None


_MISTAKES = (
    *WEIGHT_MISTAKES,
    *INTERCEPT_MISTAKES,
    *POSITIVE_MISTAKES,
    another_answer(
        "y is regressed on each column alone, which is right only for orthogonal columns.",
        _one_column_at_a_time,
    ),
    _cut_off,
    squared_condition,
)

OLS = Method(
    name="ols",
    summary="Any minimiser of ‖y − Xb‖²",
    arguments=(DESIGN, RESPONSE),
    returns=("coef",),
    reference=ols,
    exam=_exam,
    families=FAMILIES,
    laws=(
        laws.weighted_orthogonality,
        laws.normal_equations,
        laws.complementary_slackness,
        laws.kernel_non_uniqueness,
        laws.qr_equivalence,
        laws.weights_as_rows,
        laws.mean_point,
        laws.nested_fits,
        laws.hat_matrix,
        laws.linearity,
        laws.row_order,
        laws.column_mix,
        laws.frisch_waugh_lovell,
        laws.orthogonal_columns,
        laws.outputs_decouple,
    ),
    mistakes=_MISTAKES,
    accepts=("intercept", "weights", "outputs", "positive"),
    borrows=("ols", "wls", "min-norm"),
    stabilities=("forward", "normwise", "columnwise"),
)

WLS = replace(OLS, name="wls", summary="Any minimiser of Σ wᵢrᵢ²", implies={"weights": True})

_INDEPENDENT_ROWS = family(
    "wide, independent rows", Class.ORDINARY, 30, designs.wide, when=without_intercept
)

MIN_NORM = replace(
    OLS,
    name="min-norm",
    summary="The least-squares solution of least ‖b‖, the intercept left out of the norm",
    reference=min_norm,
    exam=LeastNormExam,
    families=(*FAMILIES, _INDEPENDENT_ROWS),
    laws=(laws.least_norm, *(law for law in OLS.laws if law is not laws.complementary_slackness)),
    accepts=("intercept", "weights", "outputs"),
)


NNLS = replace(
    MIN_NORM,
    name="nnls",
    summary="Any minimiser of ‖y − Xb‖² with b ≥ 0",
    reference=ols,
    exam=_exam,
    families=PENALISED_FAMILIES,
    laws=(
        laws.complementary_slackness,
        laws.weights_as_rows,
        laws.mean_point,
        laws.row_order,
        laws.outputs_decouple,
    ),
    mistakes=roughly(*POSITIVE_MISTAKES, *WEIGHT_MISTAKES, *INTERCEPT_MISTAKES),
    implies={"positive": True},
    stabilities=("forward",),
    iterative=True,
)

METHODS = (OLS, WLS, MIN_NORM, NNLS)
