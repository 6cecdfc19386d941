"""The known mistakes of canonical correlation, reduced rank, and curds and whey."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ....oracle.exact.numbers import Floats
from ...core.evidence import Mistake
from ...core.numerics import least_squares
from ...core.problem import Arrays
from ...diagnose.options import WEIGHT_MISTAKES
from ...diagnose.penalty import PENALTY_MISTAKES
from ...diagnose.predictions import another_answer, one_off, squared_condition
from ..directions.measure import TIED_RATIO
from ..directions.mistakes import CENTRING_MISTAKES, other_slopes
from .measure import CanonicalExam, CurdsWheyExam, ReducedRankExam, canonical, reduced

# Mistakes in canonical correlation.


def _other_pairs(text: str, change: Callable[[CanonicalExam, Arrays], Arrays | None]) -> Mistake:
    """``change`` gives the parts that differ from the right answer."""

    def predict(exam: Any) -> Arrays | None:
        changed = change(exam, exam.expected)
        return None if changed is None else {**exam.expected, **changed}

    return another_answer(text, predict)


def _power(data: Floats, exponent: float) -> Floats:
    """Return a power of ``dataᵀ·data``."""
    _, sigma, Vt = np.linalg.svd(data, full_matrices=False)
    return np.asarray(Vt.T * sigma ** (2 * exponent) @ Vt, float)


def _still_whitened(exam: CanonicalExam, right: Arrays) -> Arrays:
    return {"V": _power(exam.X, 0.5) @ right["V"], "U": _power(exam.F, 0.5) @ right["U"]}


def _whitened_by_outputs(exam: CanonicalExam, right: Arrays) -> Arrays | None:
    if exam.X.shape != exam.F.shape:
        return None
    return {"V": _power(exam.F, -0.5) @ _still_whitened(exam, right)["V"]}


def _orthogonal_directions(_: CanonicalExam, right: Arrays) -> Arrays:
    return {name: np.asarray(np.linalg.qr(right[name]).Q, float) for name in ("V", "U")}


def _uncentred(exam: CanonicalExam, right: Arrays) -> Arrays:
    parts = zip(right, canonical(exam.A[:, 1:], exam.Y), strict=True)
    return {name: values[..., : len(right["corr"])] for name, values in parts}


# Mistakes in the regressions.


def _canonical_directions(exam: ReducedRankExam, X: Floats, Y: Floats) -> Floats:
    """Where the correlations tie at ``k``, rounding picks the directions, so it predicts NaN."""
    k, corr = exam.answer.components, canonical(X, Y)[0]
    tied = 0 < k < len(corr) and corr[k] > TIED_RATIO * corr[k - 1]
    return reduced(X, Y, k, np.linalg.qr(Y).R) * (np.nan if tied else 1.0)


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


CCA = (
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
)

REDUCED_RANK = (
    *CENTRING_MISTAKES,
    other_slopes(
        "It minimises the plain sum of squares: Σ is taken as I.",
        lambda exam, X, Y: reduced(X, Y, exam.answer.components, np.eye(Y.shape[1])),
    ),
    other_slopes(
        "U is that of canonical correlation, and is not recomputed for the given Σ.",
        _canonical_directions,
    ),
    other_slopes("It truncates the SVD of the slopes, not of the fit.", _truncated_slopes),
    other_slopes("It ends in Uᵀ, where the first k rows of U⁻¹ belong.", _transposed),
    one_off("k", 1, "The rank is one too high."),
    one_off("k", -1, "The rank is one too low."),
    squared_condition,
)

CURDS_WHEY = (
    *CENTRING_MISTAKES,
    *PENALTY_MISTAKES,
    _other_shrinkage("Nothing is shrunk: this is ridge.", lambda c, _: np.ones_like(c)),
    _other_shrinkage("Λ has c where c² belongs.", lambda c, r: c / (c + r * (1 - c))),
    _other_shrinkage("Λ has n/p where p/n belongs.", lambda c, r: c**2 / (c**2 + (1 - c**2) / r)),
    _other_shrinkage(
        "Λ is that of Breiman and Friedman's generalised cross-validation, not ESL's.",
        lambda c, r: np.maximum((1 - r) * (c**2 - r) / ((1 - 2 * r) * c**2 + r**2), 0),
    ),
    squared_condition,
)
