"""Marks ridge, non-negative least squares, the lasso and its kin."""

from functools import cached_property

import numpy as np

from ...oracle.algorithms.active_set import minimise
from ...oracle.algorithms.convex import ConvexFit
from ...oracle.exact.numbers import Floats
from ...oracle.exact.rounding import rounded
from ...oracle.rows.data import Data
from ...oracle.rows.gram import gram
from ..exam import Result
from ..measures import condition, norm, singular_values
from ..standards import PRECISIONS, Class, Stability, Standard, classify
from .coefficients import one_by_one
from .least_squares import by_qr, scaled_backward_error
from .penalised import PenalisedExam, clear_of

CLEAR_OF_KNOTS = 0.03
"""The clearance at which a loosely converged lasso still keeps the right columns."""
FAR_FROM_START = 0.1
"""The error ``e`` at which no fair stopping rule accepts a warm start as it stands."""


class ConvexExam(PenalisedExam):
    """The penalty is ``Σ l1ⱼ|bⱼ|``. Without it or a constraint, this is linear least squares."""

    @property
    def orthogonal(self) -> bool:
        signals = abs(self.A.T @ self.Y)[self.problem.options.slopes]
        return super().orthogonal and all(clear_of(signals, _thresholds(fit)) for fit in self.fits)

    @property
    def fits(self) -> tuple[ConvexFit, ...]:
        """The oracle's fits, in the order of ``columns``."""
        return (self.answer,)

    @property
    def l2(self) -> float:
        return float(rounded(np.array(self.fits[0].terms.l2)))

    @cached_property
    def data(self) -> Data:
        return self.fits[0].data

    @cached_property
    def l1(self) -> Floats:
        """The penalty on each slope, which is infinite if the slope is held at zero."""
        return np.hstack([_thresholds(fit) for fit in self.fits])

    def penalty(self, slopes: Floats) -> Floats:
        penalty: Floats = (np.where(slopes == 0, 0, self.l1) * abs(slopes)).sum(axis=0)
        return penalty

    def feasible(self, slopes: Floats) -> Floats:
        return np.where(np.isfinite(self.l1), super().feasible(slopes), 0)

    @property
    def linear(self) -> bool:
        return not (self.problem.options.positive or self.l1.any())

    def clearance(self, coef: Floats, l1: Floats) -> float:
        """Return about the least error ``e`` at which a column would join or leave a solution."""
        options = self.problem.options
        b, D = coef[options.slopes], self.D[options.slopes, None]
        pull = (self.A.T @ (self.Y - self.A @ coef))[options.slopes]
        with np.errstate(all="ignore"):
            room = np.where(
                b != 0, D * abs(b), (l1 - (pull if options.positive else abs(pull))) / D
            )
            return float(np.nan_to_num(room / self.scale(coef)).min(initial=np.inf))

    def sensitivity(self, A: Floats, Y: Floats) -> float:
        """Near a knot each perturbation is also reversed, so that both sides are reached."""
        coef = self.columns(self.expected)
        if self.linear:
            return self.gap(by_qr(A, Y), coef)
        if self.clearance(coef, self.l1) < self.precision.tolerance:
            A, Y = np.concatenate([A, 2 * self.A - A]), np.concatenate([Y, 2 * self.Y - Y])
        return super().sensitivity(A, Y)

    def slopes(self, X: Floats, Y: Floats) -> Floats:
        return self._resolved(X, Y, self.l1, self.columns(self.expected))

    def _resolved(self, X: Floats, Y: Floats, l1: Floats, coef: Floats) -> Floats:
        options = self.problem.options
        signs = np.sign(coef[options.slopes])
        each = zip(np.moveaxis(Y, -1, 0), l1.T, signs.T, strict=True)
        return np.stack([_resolve(X, *output, options.positive) for output in each], axis=-1)

    def cold(self, start: Floats, coef: Floats) -> bool:
        """Whether each column of a warm start is either the answer or plainly not."""
        gaps = norm(self.D[:, None] * (start - coef), axis=0)
        return bool(((gaps == 0) | (gaps >= FAR_FROM_START * self.scale(coef))).all())

    def backward_error(self, result: Result, level: Stability) -> float:
        return scaled_backward_error(self, result, level) if self.linear else np.inf


class GridExam(ConvexExam):
    """Each penalty of the grid is treated as one more output, so the worst row counts."""

    @property
    def fits(self) -> tuple[ConvexFit, ...]:
        return tuple(self.answer.fits)

    def weighted(self) -> tuple[Floats, Floats]:
        A, Y = super().weighted()
        return A, np.tile(Y, len(self.fits))

    def columns(self, result: Result) -> Floats:
        return np.hstack(list(result["coefs"].reshape(len(self.fits), len(self.D), -1)))

    def result(self, columns: Floats) -> Result:
        rows = np.stack(np.hsplit(columns, len(self.fits)))
        return {"coefs": rows.reshape(self.expected["coefs"].shape)}

    @property
    def orthogonal(self) -> bool:
        coef, outputs = self.columns(self.expected), self.data.Y.shape[1]
        starts = (np.roll(coef, shift, axis=1) for shift in range(0, coef.shape[1], outputs))
        return super().orthogonal and all(self.cold(start, coef) for start in starts)


class AdaptiveExam(ConvexExam):
    """The penalties come from a first fit, so they move when the data are perturbed."""

    @property
    def fits(self) -> tuple[ConvexFit, ...]:
        return (getattr(self.answer, "nearby", self.answer),)

    @property
    def linear(self) -> bool:
        return False

    @one_by_one
    def slopes(self, X: Floats, Y: Floats) -> Floats:
        lam = self.problem["lam"]
        with np.errstate(all="ignore"):
            l1 = lam / abs(by_qr(X, Y)) ** self.problem["nu"] if lam else np.zeros_like(self.l1)
        return self._resolved(X, Y, l1, self.columns(self.expected))

    @property
    def gentle(self) -> bool:
        return super().gentle and self._rescaled_condition <= 10

    @property
    def orthogonal(self) -> bool:
        return super().orthogonal and self._rescaled_condition <= 2

    @property
    def _rescaled_condition(self) -> float:
        """Most code solves a plain lasso on columns times ``|bⱼ^ols|^ν``, and iterates on those."""
        slopes = self.problem.options.slopes
        factors = abs(by_qr(self.A, self.Y)[slopes]) ** self.problem["nu"]
        return max(condition(singular_values(self.A[:, slopes] * f)) for f in factors.T)


class RelaxedExam(ConvexExam):
    """The answer jumps where a column joins the first fit, so no problem near there is judged."""

    def classify(self) -> Standard:
        standard = super().classify()
        if standard.class_ is Class.SKIPPED:
            return standard
        limit = standard.limit
        if self.full_rank:
            first = classify(self.A, self.Y, self.precision, self._selection_sensitivity)
            limit = max(limit, first.limit)
            if first.class_.turn > standard.class_.turn:
                standard = Standard(first.class_, first.condition, limit, limit, first.decisive)
        if not self.answer.selection.unique or self._selection_clearance <= 2 * limit:
            return Standard(Class.SKIPPED, standard.condition)
        return standard

    @cached_property
    def _selection(self) -> tuple[Floats, Floats]:
        """The coefficients and the penalties of the first fit."""
        first = self.answer.selection
        return np.asarray(first.coef, float).reshape(len(self.D), -1), _thresholds(first)

    @cached_property
    def _selection_clearance(self) -> float:
        return self.clearance(*self._selection)

    def _selection_sensitivity(self, A: Floats, Y: Floats) -> float:
        coef, l1 = self._selection
        return self.worst_gap(lambda X, Y: self._resolved(X, Y, l1, coef), A, Y, coef)

    @property
    def gentle(self) -> bool:
        return super().gentle and self._selection_clearance >= CLEAR_OF_KNOTS

    @property
    def orthogonal(self) -> bool:
        cold = self.cold(self._selection[0], self.columns(self.expected))
        return super().orthogonal and cold and self._selection_clearance >= CLEAR_OF_KNOTS


def _thresholds(fit: ConvexFit) -> Floats:
    return np.where(fit.terms.allowed, rounded(fit.terms.l1), np.inf)


def _resolve(X: Floats, y: Floats, l1: Floats, signs: Floats, positive: bool) -> Floats:
    """Solve each perturbed lasso by QR if its signs plainly still hold, and exactly if not."""
    signed, kept = (l1 > 0) | positive, np.isfinite(l1)
    active = kept & ((signs != 0) | ~signed)
    Q, R = np.linalg.qr(X[..., active])
    D, y = norm(X, axis=-2), y[..., None]
    b, push = np.zeros(D.shape), np.linalg.solve(R.mT, l1[active] * signs[active])
    b[..., active] = np.linalg.solve(R, Q.mT @ y - push[..., None])[..., 0]
    pull = (X.mT @ (y - X @ b[..., None]))[..., 0]
    size = norm(y, axis=-2) + (D * abs(b)).sum(axis=-1, keepdims=True)
    idle = (pull if positive else abs(pull)) + 16 * PRECISIONS["float64"].unit * D * size < l1
    holds = np.where(active, (b * signs > 0) | ~signed, idle).all(axis=-1)
    for i in map(tuple, np.argwhere(~holds)):
        G, bounded = gram([X[i][:, kept], y[i]]), np.full(kept.sum(), positive)
        b[i][kept] = rounded(minimise(G[:-1, :-1], G[:-1, -1], l1[kept], bounded, b[i][kept]))
    return b
