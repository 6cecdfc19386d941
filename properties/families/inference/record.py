"""The records of the statistics of least squares."""

from ....oracle.families.inference import ols_inference
from ...core.definition import DESIGN, RESPONSE
from ...core.method import Method
from ...generate.ladders import COLUMNS, ROWS, up_to
from ..least_squares import laws as shared
from . import laws, measure, mistakes, problems

OLS_INFERENCE = Method(
    name="ols-inference",
    summary="A dict with any of the statistics of a least-squares fit",
    arguments=(DESIGN, RESPONSE),
    returns=measure.KEYS,
    reference=ols_inference,
    exam=measure.InferenceExam,
    recipes=tuple(problems.recipes()),
    laws=(
        shared.weighted_orthogonality,
        shared.normal_equations,
        laws.analysis_of_variance,
        laws.coefficient_variance,
        laws.gauss_markov,
        laws.t_squared,
        laws.leverages,
        laws.units,
        shared.row_order,
    ),
    mistakes=mistakes.OLS_INFERENCE,
    unit_free=True,
    accepts=("intercept", "weights"),
    borrows=("ols", "wls", "min-norm"),
    ladders=(up_to(ROWS, rows=10_007), up_to(COLUMNS, columns=65)),
)
