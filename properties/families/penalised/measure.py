"""Marks the lasso on a grid, and the adaptive and relaxed lassos."""

from functools import cached_property

import numpy as np

from ....oracle.exact.numbers import Floats
from ....oracle.families.penalised import ConvexFit
from ...core.budget import classify
from ...core.exams.coefficients import one_by_one
from ...core.exams.convex import ConvexExam, thresholds
from ...core.numerics import by_qr, condition, singular_values
from ...core.problem import Arrays
from ...core.thresholds import Class, Standard

CLEAR_OF_KNOTS = 0.03
"""The clearance at which a loosely converged lasso still keeps the right columns."""


FAR_FROM_START = 0.1
"""The error ``e`` at which no fair stopping rule accepts a warm start as it stands."""


class GridExam(ConvexExam):
    """Each penalty of the grid is treated as one more output, so the worst row counts."""

    @property
    def fits(self) -> tuple[ConvexFit, ...]:
        return tuple(self.answer.fits)

    def weighted(self) -> tuple[Floats, Floats]:
        A, Y = super().weighted()
        return A, np.tile(Y, len(self.fits))

    def columns(self, result: Arrays) -> Floats:
        return np.hstack(list(result["coefs"].reshape(len(self.fits), len(self.D), -1)))

    def result(self, columns: Floats) -> Arrays:
        rows = np.stack(np.hsplit(columns, len(self.fits)))
        return {"coefs": rows.reshape(self.expected["coefs"].shape)}

    @property
    def orthogonal(self) -> bool:
        coef, outputs = self.columns(self.expected), self.data.Y.shape[1]
        starts = (np.roll(coef, shift, axis=1) for shift in range(0, coef.shape[1], outputs))
        return super().orthogonal and all(_cold(self, start, coef) for start in starts)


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
    def easy(self) -> bool:
        return super().easy and self._rescaled_condition <= 10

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
            first = classify(
                self.A, self.Y, self.precision, self._selection_sensitivity, self.offset
            )
            limit = max(limit, first.limit)
            if first.class_.turn > standard.class_.turn:
                standard = Standard(first.class_, first.condition, limit, limit)
        if not self.answer.selection.unique or self._selection_clearance <= 2 * limit:
            return Standard(Class.SKIPPED, standard.condition)
        return standard

    @cached_property
    def _selection(self) -> tuple[Floats, Floats]:
        """The coefficients and the penalties of the first fit."""
        first = self.answer.selection
        return np.asarray(first.coef, float).reshape(len(self.D), -1), thresholds(first)

    @cached_property
    def _selection_clearance(self) -> float:
        return self.clearance(*self._selection)

    def _selection_sensitivity(self, A: Floats, Y: Floats) -> float:
        coef, l1 = self._selection
        return self.worst_gap(lambda X, Y: self._resolved(X, Y, l1, coef), A, Y, coef)

    @property
    def easy(self) -> bool:
        return super().easy and self._selection_clearance >= CLEAR_OF_KNOTS

    @property
    def orthogonal(self) -> bool:
        cold = _cold(self, self._selection[0], self.columns(self.expected))
        return super().orthogonal and cold and self._selection_clearance >= CLEAR_OF_KNOTS


def _cold(exam: ConvexExam, start: Floats, coef: Floats) -> bool:
    """Whether each column of a warm start is either the answer or plainly not."""
    gaps = exam.frame.length(start - coef)
    return bool(((gaps == 0) | (gaps >= FAR_FROM_START * exam.frame.size(coef))).all())
