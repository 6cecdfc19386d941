"""Canonical correlation, reduced rank, curds and whey, and their known mistakes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...oracle.exact.numbers import Floats
from ...oracle.families.canonical import cca, curds_whey, reduced_rank, reduced_rank_sigma
from ..deck.directions import CANONICAL_FAMILIES
from ..deck.family import Draw
from ..deck.penalties import l2_penalty
from ..exam import Result
from ..exams.canonical import CanonicalExam, CurdsWheyExam, ReducedRankExam, canonical, reduced
from ..laws import directions as laws
from ..laws.least_squares import mean_point
from ..method import DESIGN, RESPONSE, Argument, Method
from ..mistakes import Mistake, another_answer, one_off, squared_condition
from ..option_mistakes import WEIGHT_MISTAKES
from ..penalty_mistakes import PENALTY_MISTAKES
from ..selection_mistakes import least_squares
from .directions import CENTRING_MISTAKES, COUNT, other_slopes
from .penalised import LAM

# The extra arguments.


def _pairs(args: dict[str, Any]) -> int:
    return int(min(args["X"].shape[1], args["y"].shape[1]))


def _cca_arguments(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    most = _pairs(args)
    return {**args, "k": draw.pick(1, draw.between(1, most), most, most)}


def _rank_arguments(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    """``k`` is mostly low enough to bind. ``Σ`` is the identity, diagonal or full."""
    most, K = _pairs(args), args["y"].shape[1]
    binding = max(1, most - 1)
    k = draw.pick(1, 1, 1, binding, binding, binding, draw.between(1, most), most, most, most + 1)
    root = draw.whole(-2, 2, K, K)
    Sigma = draw.either(np.eye(K), np.diag(draw.whole(1, 9, K)), *[root @ root.T + np.eye(K)] * 2)
    return {**args, "k": k, "Sigma": Sigma}


def _curds_arguments(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    X = args["X"]
    return {**args, "lam": draw.pick(0.0, 1.0, 1.0, 1.0) * l2_penalty(draw, X - X.mean(axis=0))}


# Mistakes in canonical correlation.


def _other_pairs(text: str, change: Callable[[CanonicalExam, Result], Result | None]) -> Mistake:
    """``change`` gives the parts that differ from the right answer."""

    def predict(exam: Any) -> Result | None:
        changed = change(exam, exam.expected)
        return None if changed is None else {**exam.expected, **changed}

    return another_answer(text, predict)


def _power(data: Floats, exponent: float) -> Floats:
    """Return a power of ``dataᵀ·data``."""
    _, sigma, Vt = np.linalg.svd(data, full_matrices=False)
    return np.asarray(Vt.T * sigma ** (2 * exponent) @ Vt, float)


def _still_whitened(exam: CanonicalExam, right: Result) -> Result:
    return {"V": _power(exam.X, 0.5) @ right["V"], "U": _power(exam.F, 0.5) @ right["U"]}


def _whitened_by_outputs(exam: CanonicalExam, right: Result) -> Result | None:
    if exam.X.shape != exam.F.shape:
        return None
    return {"V": _power(exam.F, -0.5) @ _still_whitened(exam, right)["V"]}


def _orthogonal_directions(_: CanonicalExam, right: Result) -> Result:
    return {name: np.asarray(np.linalg.qr(right[name]).Q, float) for name in ("V", "U")}


def _uncentred(exam: CanonicalExam, right: Result) -> Result:
    parts = zip(right, canonical(exam.A[:, 1:], exam.Y), strict=True)
    return {name: values[..., : len(right["corr"])] for name, values in parts}


# Mistakes in the regressions.


def _truncated_slopes(exam: ReducedRankExam, X: Floats, Y: Floats) -> Floats:
    U, sigma, Vt = np.linalg.svd(least_squares(X, Y), full_matrices=False)
    k = exam.answer.components
    return np.asarray(U[:, :k] * sigma[:k] @ Vt[:k], float)


def _transposed(exam: ReducedRankExam, X: Floats, Y: Floats) -> Floats:
    U = np.asarray(exam.answer.U, float)
    return np.asarray(least_squares(X, Y) @ U @ U.T, float)


def _other_shrinkage(text: str, kept: Callable[[Floats, float], Floats]) -> Mistake:
    """``kept`` gives ``Λ`` from the correlations and ``p/n``."""

    def solve(exam: CurdsWheyExam, X: Floats, Y: Floats) -> Floats:
        (n, p), (corr, _, U) = X.shape, canonical(X, Y)
        ridge = np.linalg.solve(X.T @ X + exam.problem["lam"] * np.eye(p), X.T @ Y)
        return np.asarray(ridge @ (U * kept(corr, p / n)) @ (Y @ U).T @ Y, float)

    return other_slopes(text, solve)


CCA = Method(
    name="cca",
    summary="The first k canonical correlations of X and y, and their directions",
    arguments=(DESIGN, RESPONSE, COUNT),
    returns=("corr", "V", "U"),
    reference=cca,
    exam=CanonicalExam,
    families=CANONICAL_FAMILIES,
    laws=(
        laws.ordered_correlations,
        laws.uncorrelated_variates,
        laws.multiple_correlation,
        laws.mixed_correlations,
    ),
    mistakes=(
        *WEIGHT_MISTAKES,
        _other_pairs("The correlations are squared.", lambda _, r: {"corr": r["corr"] ** 2}),
        _other_pairs("The directions are left in whitened coordinates.", _still_whitened),
        _other_pairs("V is unwhitened with YᵀY, not with XᵀX.", _whitened_by_outputs),
        _other_pairs(
            "The directions are orthogonal, where the variates should be: "
            "these are scikit-learn's weights, not its rotations.",
            _orthogonal_directions,
        ),
        _other_pairs("The data are not centred.", _uncentred),
        squared_condition,
    ),
    accepts=("weights",),
    implies={"intercept": "first", "outputs": "many"},
    complete=_cca_arguments,
)

REDUCED_RANK = replace(
    CCA,
    name="reduced-rank",
    summary="The slopes of rank at most k that minimise Σ rᵢᵀ(YᵀY)⁻¹rᵢ",
    returns=("coef",),
    reference=reduced_rank,
    exam=ReducedRankExam,
    laws=(
        mean_point,
        laws.regression_on_scores,
        laws.all_components,
        laws.nested_components,
        laws.rigid_motion,
        laws.output_mix,
    ),
    mistakes=(
        *CENTRING_MISTAKES,
        other_slopes(
            "It minimises the plain sum of squares: Σ is taken as I.",
            lambda exam, X, Y: reduced(X, Y, exam.answer.components, np.eye(Y.shape[1])),
        ),
        other_slopes(
            "U is that of canonical correlation, and is not recomputed for the given Σ.",
            lambda exam, X, Y: reduced(X, Y, exam.answer.components, np.linalg.qr(Y).R),
        ),
        other_slopes("It truncates the SVD of the slopes, not of the fit.", _truncated_slopes),
        other_slopes("It ends in Uᵀ, where the first k rows of U⁻¹ belong.", _transposed),
        one_off("k", 1, "The rank is one too high."),
        one_off("k", -1, "The rank is one too low."),
        squared_condition,
    ),
    borrows=("cca",),
    complete=_rank_arguments,
)

REDUCED_RANK_SIGMA = replace(
    REDUCED_RANK,
    name="reduced-rank-sigma",
    summary="The slopes of rank at most k that minimise Σ rᵢᵀΣ⁻¹rᵢ, for a given Σ",
    arguments=(*CCA.arguments, Argument("Sigma", ("K", "K"))),
    reference=reduced_rank_sigma,
    borrows=(),
)

CURDS_WHEY = replace(
    CCA,
    name="curds-whey",
    summary="Ridge or least squares, shrunk along each canonical direction of the outputs",
    arguments=(DESIGN, RESPONSE, LAM),
    returns=("coef",),
    reference=curds_whey,
    exam=CurdsWheyExam,
    laws=(mean_point, laws.one_output_shrinkage, laws.ridge_hybrid, laws.output_mix),
    mistakes=(
        *CENTRING_MISTAKES,
        *PENALTY_MISTAKES,
        _other_shrinkage("Nothing is shrunk: this is ridge.", lambda c, _: np.ones_like(c)),
        _other_shrinkage("Λ has c where c² belongs.", lambda c, r: c / (c + r * (1 - c))),
        _other_shrinkage(
            "Λ has n/p where p/n belongs.", lambda c, r: c**2 / (c**2 + (1 - c**2) / r)
        ),
        _other_shrinkage(
            "Λ is that of Breiman and Friedman's generalised cross-validation, not ESL's.",
            lambda c, r: np.maximum((1 - r) * (c**2 - r) / ((1 - 2 * r) * c**2 + r**2), 0),
        ),
        squared_condition,
    ),
    complete=_curds_arguments,
)

METHODS = (CCA, REDUCED_RANK, REDUCED_RANK_SIGMA, CURDS_WHEY)
