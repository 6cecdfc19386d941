"""The known mistakes of ridge, the lasso and their variants."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ....oracle.exact.numbers import Floats
from ...core.evidence import Mistake
from ...core.exams.coefficients import with_intercept
from ...core.exams.penalised import PenalisedExam
from ...core.numerics import by_qr
from ...diagnose.penalty import PENALISED_MISTAKES
from ...diagnose.predictions import other_arguments, other_coefficients, squared_condition
from ...diagnose.regularisation import HIDDEN_REGULARISATION


def _formula(text: str, formula: Callable[[Floats, Floats, Floats], Any]) -> Mistake:
    """``formula`` gives the slopes from the centred ``XᵀX`` and ``Xᵀy``, and ``lam``."""

    def predict(exam: PenalisedExam) -> Floats | None:
        lam, rows = exam.problem["lam"], len(exam.A) - exam.problem.extents["p"] * bool(exam.l2)

        def solve(X: Floats, Y: Floats) -> Floats:
            return np.asarray(formula(X.T @ X, X.T @ Y, lam), float)

        if not (lam and exam.full_rank and exam.easy):
            return None
        return with_intercept(solve, exam.A[:rows], exam.Y[:rows], exam.problem.options)

    return other_coefficients(text, predict)


def _soft(z: Any, lam: Floats) -> Floats:
    return np.asarray(z - np.clip(z, -lam, lam))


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


RIDGE = (
    *PENALISED_MISTAKES,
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
    *HIDDEN_REGULARISATION,
    squared_condition,
)

LASSO = (
    _formula("It stops after one sweep of coordinate descent.", _one_sweep),
    _formula(
        "The least-squares fit is thresholded, which is right only if XᵀX = I.",
        lambda G, c, lam: _soft(np.linalg.solve(G, c), lam),
    ),
    *PENALISED_MISTAKES,
)

ELASTIC_NET = (
    *PENALISED_MISTAKES,
    other_arguments("The quadratic penalty lacks its ½.", lambda p: {"l2": 2 * p["l2"]}),
    other_arguments("l2 enters squared: added rows need √l2.", lambda p: {"l2": p["l2"] ** 2}),
    other_arguments("l1 is ignored.", lambda p: {"l1": 0}),
    other_arguments("l2 is ignored.", lambda p: {"l2": 0}),
    other_arguments("l1 and l2 are swapped.", lambda p: {"l1": p["l2"], "l2": p["l1"]}),
    other_coefficients("The minimiser is then multiplied by 1 + l2.", _rescaled_net),
)

ADAPTIVE_LASSO = (
    *PENALISED_MISTAKES,
    other_arguments("nu is ignored, and taken as 1.", lambda _: {"nu": 1}),
    other_coefficients(
        "These are the slopes of the reweighted columns, not those of X.", _not_scaled_back
    ),
)

RELAXED_LASSO = (
    *PENALISED_MISTAKES,
    other_arguments("lam2 is ignored: this is the lasso at lam.", lambda p: {"lam2": p["lam"]}),
    other_arguments("lam2 is taken as 0: the refit is least squares.", lambda _: {"lam2": 0}),
    other_arguments("The second fit uses every column.", lambda p: {"lam": p["lam2"]}),
)

LASSO_GRID = (
    *PENALISED_MISTAKES,
    other_arguments(
        "The rows come by falling λ, not in the order given.",
        lambda p: {"lambdas": np.sort(p["lambdas"])[::-1]},
    ),
    other_arguments(
        "Every row is the last fit: the rows share one array.",
        lambda p: {"lambdas": np.full_like(p["lambdas"], p["lambdas"][-1])},
    ),
)
