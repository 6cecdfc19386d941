"""Ordinary, weighted and least-norm least squares, and their known mistakes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ... import oracle
from ...oracle.numbers import Floats
from .. import laws
from ..deck import designs
from ..deck.families import FAMILIES, family, without_intercept
from ..exam import Exam, Result
from ..exams.least_squares import LeastNormExam, LeastSquaresExam, centred, truncated
from ..measures import singular_values
from ..method import DESIGN, RESPONSE, Method
from ..mistakes import WITNESSES, Evidence, Mistake, Observation, another_answer, squared_condition
from ..standards import Class


def _refit(exam: Exam, **changes: Any) -> Result | None:
    """Solve a changed problem, if it too is ordinary."""
    other = exam.problem.replace(**changes).exam
    return other.expected if other.standard.class_ is Class.ORDINARY else None


def _other_weights(text: str, change: Callable[[Floats], Floats]) -> Mistake:
    def predict(exam: Exam) -> Result | None:
        if not exam.problem.options.weights:
            return None
        with np.errstate(divide="ignore"):
            w = change(exam.problem["w"])
        return _refit(exam, w=w) if np.isfinite(w).all() else None

    return another_answer(text, predict)


def _other_intercept(text: str, change: Callable[[Exam, Floats], Floats]) -> Mistake:
    """``change`` alters the right coefficients, given with the intercept first."""

    def predict(exam: Exam) -> Result | None:
        if not exam.problem.options.ones:
            return None
        shift = int(exam.problem.options.intercept == "last")
        coef = change(exam, np.roll(exam.expected["coef"], shift, axis=0))
        return {"coef": np.roll(coef, -shift, axis=0)}

    return another_answer(text, predict)


def _means(exam: Exam, weighted: bool = True) -> tuple[Floats, Floats]:
    w = exam.problem.args.get("w") if weighted else None
    x, y = (np.average(exam.problem[name], axis=0, weights=w) for name in ("X", "y"))
    return x, y


def _prepend(intercept: Floats, slopes: Floats) -> Floats:
    return np.concatenate([np.asarray(intercept)[None], slopes])


def _through(exam: Exam, x: Floats, y: Floats) -> Floats:
    """Return the best fit that passes through the point ``(x, y)``."""
    args = exam.problem.args
    slopes = np.asarray(oracle.ols(args["X"] - x, args["y"] - y, weights=args.get("w")).coef, float)
    return _prepend(y - x @ slopes, slopes)


def _swapped(exam: Exam, coef: Floats) -> Floats:
    return np.roll(coef, -1 if exam.problem.options.intercept == "first" else 1, axis=0)


def _unweighted_intercept(exam: Exam, coef: Floats) -> Floats:
    x, y = _means(exam, weighted=False)
    return _prepend(y - x @ coef[1:], coef[1:])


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
        lost = (abs(got) < 1e-4 * abs(exact))[first.exam.answer.data.slopes].all(axis=1)
        what = (
            f"column {lost.argmax()} of X" if lost.any() else "a direction that the data determine"
        )
        size = f"up to {dropped:.1e} of the largest " if dropped < kept else "that are small "
        return f"Singular values {size}are cut off: it silently drops {what}."
    return None


def _cut(seen: Observation, centre: bool) -> tuple[float, float] | None:
    """Return the largest singular value dropped and the smallest kept, if that explains a miss."""
    exam = seen.exam
    sigma = singular_values(centred(exam, exam.A)[1] if centre else exam.A)
    error = exam.error(seen.result)
    for rank in range(len(sigma) - 1, 0, -1):
        predicted = {"coef": truncated(exam, exam.A, exam.Y, rank, centre)}
        if exam.distance(seen.result, predicted) <= error / 100:
            return sigma[rank] / sigma[0], sigma[rank - 1] / sigma[0]
    return None


_MISTAKES = (
    _other_weights("Rows are scaled by w, not by √w: this minimises Σ w²r².", np.square),
    _other_weights("The weights enter as √w: this minimises Σ √w·r².", np.sqrt),
    _other_weights("The weights are taken as variances: this minimises Σ r²/w.", np.reciprocal),
    _other_weights("The weights are ignored.", np.ones_like),
    _other_weights("A weight of zero counts as one.", lambda w: np.where(w == 0, 1.0, w)),
    _other_intercept("The intercept is returned at the other end.", _swapped),
    _other_intercept(
        "The intercept is ȳ: it is that of the centred data, and lacks −x̄ᵀb.",
        lambda exam, coef: _prepend(_means(exam)[1], coef[1:]),
    ),
    _other_intercept(
        "The slopes are right, but the intercept is left at zero.",
        lambda _, coef: _prepend(0 * coef[0], coef[1:]),
    ),
    _other_intercept(
        "No intercept is fitted: the fit passes through the origin.",
        lambda exam, _: _through(exam, *(0 * mean for mean in _means(exam))),
    ),
    _other_intercept(
        "The data are centred by their plain means, not by the weighted ones.",
        lambda exam, _: _through(exam, *_means(exam, weighted=False)),
    ),
    _other_intercept(
        "The slopes are right, but the intercept comes from the plain means, not the weighted ones.",
        _unweighted_intercept,
    ),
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
    reference=oracle.ols,
    exam=LeastSquaresExam,
    families=FAMILIES,
    laws=(
        laws.weighted_orthogonality,
        laws.normal_equations,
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
    accepts=("intercept", "weights", "outputs"),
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
    reference=oracle.min_norm,
    exam=LeastNormExam,
    families=(*FAMILIES, _INDEPENDENT_ROWS),
    laws=(laws.least_norm, *OLS.laws),
)

METHODS = (OLS, WLS, MIN_NORM)
