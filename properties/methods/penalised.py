"""Ridge, the lasso and their kin, and their known mistakes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...oracle.exact.numbers import Floats
from ...oracle.families.penalised import (
    adaptive_lasso,
    elastic_net,
    lasso,
    lasso_grid,
    relaxed_lasso,
    ridge,
)
from ..deck.families import thinned, without
from ..deck.family import Draw
from ..deck.penalties import (
    PENALISED_FAMILIES,
    QUADRATIC_FAMILIES,
    fraction_of,
    l1_penalty,
    l2_penalty,
    reduced,
)
from ..exams.coefficients import with_intercept
from ..exams.convex import AdaptiveExam, ConvexExam, GridExam, RelaxedExam
from ..exams.least_squares import by_qr
from ..exams.penalised import PenalisedExam
from ..laws import least_squares as shared
from ..laws import penalised as laws
from ..least_squares_mistakes import HIDDEN_GUARDS
from ..method import DESIGN, RESPONSE, Argument, Method
from ..mistakes import Mistake, other_arguments, other_coefficients, squared_condition
from ..option_mistakes import (
    INTERCEPT_MISTAKES,
    POSITIVE_MISTAKES,
    WEIGHT_MISTAKES,
    WEIGHT_SCALE_MISTAKES,
)
from ..penalty_mistakes import PENALISED_INTERCEPT, PENALTY_MISTAKES
from ..scaling_mistakes import SCALING_MISTAKES
from ..standards import Class

LAM = Argument("lam", penalty=True)

# The extra arguments.


def _ridge_arguments(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    return {**args, "lam": l2_penalty(draw, reduced(draw, args)[0])}


def _lasso_arguments(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    return {**args, "lam": l1_penalty(draw, *reduced(draw, args))}


def _net_arguments(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    """The two are never both zero: libraries take their ratio."""
    X, y = reduced(draw, args)
    l2 = l2_penalty(draw, X)
    augmented = np.vstack([X, np.sqrt(l2) * np.eye(X.shape[1])]), np.pad(y, (0, X.shape[1]))
    return {**args, "l1": l1_penalty(draw, *augmented) or float(not l2), "l2": l2}


def _adaptive_arguments(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    """On many columns ``ν`` is a fraction, since a whole one makes very long exact answers."""
    X, y = reduced(draw, args)
    nu = draw.pick(0.5, 1.5, 0.3, *[1.0, 1.0, 1.0, 2.0, 2.0] * (X.shape[1] <= 8))
    factors = abs(np.linalg.lstsq(X, y)[0]) ** nu
    return {**args, "lam": l1_penalty(draw, X * factors, y), "nu": nu}


def _relaxed_arguments(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    X, y = reduced(draw, args)
    lam = fraction_of(draw, abs(X.T @ y).max())
    return {**args, "lam": lam, "lam2": lam * draw.pick(0, 0, 1, 0.5, *draw.rng.random(3))}


def _grid_arguments(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    """Falling, rising, in no order, or with a repeat."""
    X, y = reduced(draw, args)
    grid = np.array([l1_penalty(draw, X, y) for _ in range(draw.pick(1, 2, 2, 3, 3, 5))])
    rising = np.sort(grid)
    return {
        **args,
        "lambdas": draw.pick(rising[::-1], rising[::-1], rising, grid, grid[[0, -1, 0]]),
    }


# Known mistakes.


def _formula(text: str, formula: Callable[[Floats, Floats, Floats], Any]) -> Mistake:
    """``formula`` gives the slopes from the centred ``XᵀX`` and ``Xᵀy``, and ``lam``."""

    def predict(exam: PenalisedExam) -> Floats | None:
        lam, rows = exam.problem["lam"], len(exam.A) - exam.problem.extents["p"] * bool(exam.l2)

        def solve(X: Floats, Y: Floats) -> Floats:
            return np.asarray(formula(X.T @ X, X.T @ Y, lam), float)

        if not (lam and exam.full_rank and exam.gentle):
            return None
        return with_intercept(solve, exam.A[:rows], exam.Y[:rows], exam.problem.options)

    return other_coefficients(text, predict)


def _soft(z: Any, lam: Floats) -> Floats:
    soft: Floats = z - np.clip(z, -lam, lam)
    return soft


def _one_sweep(G: Floats, c: Floats, lam: Floats) -> Floats:
    b = np.zeros_like(c)
    for j in range(len(b)):
        b[j] = _soft(c[j] - G[j] @ b, lam) / G[j, j]
    return b


def _rescaled_net(exam: PenalisedExam) -> Floats | None:
    if exam.problem.options.ones:
        return None
    return exam.columns(exam.expected) * (1 + exam.l2)


def _not_scaled_back(exam: PenalisedExam) -> Floats | None:
    slopes, coef = exam.problem.options.slopes, exam.columns(exam.expected).copy()
    factors = abs(by_qr(exam.A, exam.Y)[slopes]) ** exam.problem["nu"]
    coef[slopes] /= np.where(factors > 0, factors, 1)
    return coef


CONSTRAINED_MISTAKES = (
    *WEIGHT_MISTAKES,
    *INTERCEPT_MISTAKES,
    PENALISED_INTERCEPT,
    *POSITIVE_MISTAKES,
    *SCALING_MISTAKES,
)
"""For a method with a penalty on the slopes, or a bound."""
SHARED_MISTAKES = (*WEIGHT_SCALE_MISTAKES, *PENALTY_MISTAKES, *CONSTRAINED_MISTAKES)


# The records.

_SHARED_LAWS = (shared.mean_point, laws.weight_scale, shared.row_order, shared.outputs_decouple)
_NET_LAWS = (laws.thresholding, laws.bound_form, laws.divergence, *_SHARED_LAWS)
_LASSO_LAWS = (laws.lasso_optimality, laws.fixed_point, laws.vanishing, laws.unique_fit)
_SPARSE_FAMILIES = without(PENALISED_FAMILIES, Class.SCALED)

RIDGE = Method(
    name="ridge",
    summary="The minimiser of ‖y − Xb‖² + lam·‖b‖²",
    arguments=(DESIGN, RESPONSE, LAM),
    returns=("coef",),
    reference=ridge,
    exam=ConvexExam,
    families=QUADRATIC_FAMILIES,
    laws=(
        laws.ridge_equations,
        laws.augmentation,
        laws.spectral_shrinkage,
        laws.posterior_mean,
        laws.monotone_shrinkage,
        *_NET_LAWS,
    ),
    mistakes=(
        *SHARED_MISTAKES,
        _formula(
            "lam is added to every entry of XᵀX, not to the diagonal alone.",
            lambda G, c, lam: np.linalg.solve(G + lam, c),
        ),
        _formula(
            "The least-squares fit is divided by 1 + lam, which is right only if XᵀX = I.",
            lambda G, c, lam: np.linalg.solve(G, c) / (1 + lam),
        ),
        _formula(
            "XᵀX is multiplied by lam·I, where the two should be added.",
            lambda G, c, lam: np.linalg.solve(G * lam, c),
        ),
        *HIDDEN_GUARDS,
        squared_condition,
    ),
    accepts=("intercept", "weights", "outputs", "positive"),
    stabilities=("forward", "normwise", "columnwise"),
    complete=_ridge_arguments,
)

LASSO = Method(
    name="lasso",
    summary="Any minimiser of ½‖y − Xb‖² + lam·‖b‖₁",
    arguments=RIDGE.arguments,
    returns=("coef",),
    reference=lasso,
    exam=ConvexExam,
    families=_SPARSE_FAMILIES,
    laws=(*_LASSO_LAWS, *_NET_LAWS),
    mistakes=(
        _formula("It stops after one sweep of coordinate descent.", _one_sweep),
        _formula(
            "The least-squares fit is thresholded, which is right only if XᵀX = I.",
            lambda G, c, lam: _soft(np.linalg.solve(G, c), lam),
        ),
        *SHARED_MISTAKES,
    ),
    accepts=RIDGE.accepts,
    iterative=True,
    complete=_lasso_arguments,
)

ELASTIC_NET = replace(
    LASSO,
    name="elastic-net",
    summary="The minimiser of ½‖y − Xb‖² + l1·‖b‖₁ + ½·l2·‖b‖²",
    arguments=(DESIGN, RESPONSE, replace(LAM, name="l1"), replace(LAM, name="l2")),
    reference=elastic_net,
    families=thinned(without(QUADRATIC_FAMILIES, Class.SCALED), 0.8),
    laws=(*_LASSO_LAWS, laws.augmentation, *_NET_LAWS),
    mistakes=(
        *SHARED_MISTAKES,
        other_arguments("The quadratic penalty lacks its ½.", lambda p: {"l2": 2 * p["l2"]}),
        other_arguments("l2 enters squared: added rows need √l2.", lambda p: {"l2": p["l2"] ** 2}),
        other_arguments("l1 is ignored.", lambda p: {"l1": 0}),
        other_arguments("l2 is ignored.", lambda p: {"l2": 0}),
        other_arguments("l1 and l2 are swapped.", lambda p: {"l1": p["l2"], "l2": p["l1"]}),
        other_coefficients("The minimiser is then multiplied by 1 + l2.", _rescaled_net),
    ),
    complete=_net_arguments,
)

ADAPTIVE_LASSO = replace(
    LASSO,
    name="adaptive-lasso",
    summary="The minimiser of ½‖y − Xb‖² + lam·Σ |bⱼ|/|bⱼ^ols|^nu",
    arguments=(*LASSO.arguments, Argument("nu")),
    reference=adaptive_lasso,
    exam=AdaptiveExam,
    families=thinned(without(_SPARSE_FAMILIES, Class.DEGENERATE), 0.7),
    laws=(laws.adaptive_optimality, laws.unit_free, *_SHARED_LAWS),
    mistakes=(
        *SHARED_MISTAKES,
        other_arguments("nu is ignored, and taken as 1.", lambda _: {"nu": 1}),
        other_coefficients(
            "These are the slopes of the reweighted columns, not those of X.", _not_scaled_back
        ),
    ),
    complete=_adaptive_arguments,
)

RELAXED_LASSO = replace(
    LASSO,
    name="relaxed-lasso",
    summary="The lasso at lam2, on the columns that the lasso at lam keeps",
    arguments=(*LASSO.arguments, replace(LAM, name="lam2")),
    reference=relaxed_lasso,
    exam=RelaxedExam,
    families=thinned(_SPARSE_FAMILIES, 0.6),
    laws=(laws.relaxed_optimality, laws.no_relaxation, *_SHARED_LAWS),
    mistakes=(
        *SHARED_MISTAKES,
        other_arguments("lam2 is ignored: this is the lasso at lam.", lambda p: {"lam2": p["lam"]}),
        other_arguments("lam2 is taken as 0: the refit is least squares.", lambda _: {"lam2": 0}),
        other_arguments("The second fit uses every column.", lambda p: {"lam": p["lam2"]}),
    ),
    complete=_relaxed_arguments,
)

LASSO_GRID = replace(
    LASSO,
    name="lasso-grid",
    summary="The lasso at each of lambdas, one row for each in the order given",
    arguments=(DESIGN, RESPONSE, Argument("lambdas", ("L",), penalty=True)),
    returns=("coefs",),
    reference=lasso_grid,
    exam=GridExam,
    families=thinned(_SPARSE_FAMILIES, 0.45),
    laws=(laws.grid_optimality, laws.grid_order, laws.weight_scale),
    mistakes=(
        *SHARED_MISTAKES,
        other_arguments(
            "The rows come by falling λ, not in the order given.",
            lambda p: {"lambdas": np.sort(p["lambdas"])[::-1]},
        ),
        other_arguments(
            "Every row is the last fit: the rows share one array.",
            lambda p: {"lambdas": np.full_like(p["lambdas"], p["lambdas"][-1])},
        ),
    ),
    complete=_grid_arguments,
)

METHODS = (RIDGE, LASSO, ELASTIC_NET, ADAPTIVE_LASSO, RELAXED_LASSO, LASSO_GRID)
