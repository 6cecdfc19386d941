"""Ordinary, weighted, least-norm and non-negative least squares."""

from dataclasses import replace

from ...oracle.families.least_squares import min_norm, ols
from ..deck import designs
from ..deck.families import FAMILIES, family, without_intercept
from ..deck.penalties import PENALISED_FAMILIES
from ..exam import Exam
from ..exams.convex import ConvexExam
from ..exams.least_squares import LeastNormExam, LeastSquaresExam
from ..laws import least_squares as laws
from ..least_squares_mistakes import MISTAKES, intercept_in_the_norm
from ..method import DESIGN, RESPONSE, Method
from ..problem import Problem
from ..standards import Class


def _exam(problem: Problem) -> Exam:
    return (ConvexExam if problem.options.positive else LeastSquaresExam)(problem)


OLS = Method(
    name="ols",
    summary="Any minimiser of ‖y − Xb‖²",
    arguments=(DESIGN, RESPONSE),
    returns=("coef",),
    reference=ols,
    exam=_exam,
    families=tuple(replace(each, rare=each.name == "dummy trap") for each in FAMILIES),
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
    mistakes=MISTAKES,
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
    mistakes=(intercept_in_the_norm, *MISTAKES),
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
    mistakes=MISTAKES,
    implies={"positive": True},
    stabilities=("forward",),
    iterative=True,
)

METHODS = (OLS, WLS, MIN_NORM, NNLS)
