"""Marks least-squares coefficients."""

from functools import cached_property

import numpy as np

from .... import oracle
from ....oracle.exact.linalg import solve, zeros
from ....oracle.exact.numbers import Array, Floats, rationals
from ....oracle.exact.rounding import rounded
from ....oracle.rows.data import with_ones
from ...core.exams.coefficients import CoefficientExam, gram_times, scaled_backward_error
from ...core.exams.convex import ConvexExam
from ...core.numerics import backward_error, by_qr, norm, relative, singular_values, truncated
from ...core.problem import Arrays, Exam, Problem
from ...core.thresholds import BACKWARD_LIMIT, Class, Stability, Standard


class LeastSquaresExam(CoefficientExam):
    """Any minimiser is right.

    Without full rank the error is that of the fit, ``‖A(b − b*)‖ / ‖y‖``, computed exactly.
    With an intercept, ``y`` is centred there.
    """

    def classify(self) -> Standard:
        self.basis = list(self.answer.basis)
        if self.answer.unique:
            standard = super().classify()
            if standard.class_ is not Class.SKIPPED:
                return standard
            self.basis = self._independent_beyond_rounding()
            if len(self.basis) == self.A.shape[1]:
                return standard
        return self.classify_singular(self.basis, any_units=True)

    def sensitivity(self, A: Floats, Y: Floats) -> float:
        return self.gap(by_qr(A, Y), self.columns(self.expected))

    def _independent_beyond_rounding(self) -> list[int]:
        """Drop the columns that lie within 2u of the span of earlier ones."""
        design = with_ones(self.problem["X"], self.problem.options.intercept)
        left = oracle.gram_schmidt(design, weights=self.problem.args.get("w")).squares.entries()
        shares = rounded(left / self.answer.data.gram.diagonal()[: len(left)])
        return np.flatnonzero(shares > (2 * self.precision.unit) ** 2).tolist()

    @property
    def _singular_to_rounding(self) -> bool:
        return bool(len(self.basis) < self.answer.rank)

    def error(self, result: Arrays) -> float:
        if self.standard.class_ is not Class.DEGENERATE:
            return super().error(result)
        return self._fit_error(result)

    def _fit_error(self, result: Arrays) -> float:
        if self._singular_to_rounding:
            backward = backward_error(self.A, self.Y, self.columns(result))
            if backward <= BACKWARD_LIMIT * self.precision.unit:
                return 0.0
        return float(np.sqrt(self._fit_excess(result)))

    def excess(self, result: Arrays) -> float:
        return self._fit_excess(result)

    def _fit_excess(self, result: Arrays) -> float:
        change = None if self._singular_to_rounding else self.change_of_fit(self.columns(result))
        if change is not None:
            error = relative(norm(change, axis=0), self.frame.spread)
            return error * error
        step = rationals(self.columns(result)) - self._minimiser
        rise = (step * gram_times(self.answer.data, step)[0]).sum(axis=0)
        totals = rationals(self.frame.spread) ** 2
        if any(rise[totals == 0]):
            return np.inf
        return float(rounded(rise[totals != 0] / totals[totals != 0]).max(initial=0.0))

    @cached_property
    def _minimiser(self) -> Array:
        """The exact fit, without the columns that are independent only by rounding."""
        q = self.A.shape[1]
        if not self._singular_to_rounding:
            coef: Array = self.answer.coef.entries().reshape(q, -1)
            return coef
        gram, coef = self.answer.data.gram, zeros(q, self.Y.shape[1])
        coef[self.basis] = solve(gram[np.ix_(self.basis, self.basis)], gram[self.basis, q:])
        return coef

    @property
    def degeneracy(self) -> str:
        if self._singular_to_rounding:
            return "the columns are dependent to within rounding"
        return super().degeneracy

    def fault(self, result: Arrays) -> str:
        degenerate = self.standard.class_ is Class.DEGENERATE
        return "The fitted values are off" if degenerate else super().fault(result)

    def backward_error(self, result: Arrays, level: Stability) -> float:
        return scaled_backward_error(self, result, level)

    def radii(self, result: Arrays) -> Arrays | None:
        if self._singular_to_rounding:
            return None
        return super().radii(result) if self.answer.unique else self._singular_radii(result)

    def _singular_radii(self, result: Arrays) -> Arrays | None:
        """A fit within the limit is made exact by a step in the independent columns alone."""
        radii = np.zeros((self.A.shape[1], self.Y.shape[1]))
        if self.basis:
            radii[self.basis] = self.frame.spread / singular_values(self.A[:, self.basis])[-1]
        return {"coef": self.standard.limit * radii.reshape(result["coef"].shape)}


class LeastNormExam(LeastSquaresExam):
    """Only the shortest minimiser is right, so the coefficients are judged at any rank.

    A wide design with independent rows has one answer and keeps its rank when perturbed, so it
    is classed as a tall one is. Centring or a zero weight would make its rows dependent.
    """

    def classify(self) -> Standard:
        standard = super().classify()
        if self.answer.unique:
            return standard
        if self.answer.rank == self.problem.extents["n"] and not self.problem.options.ones:
            as_if_tall = Exam.classify(self)
            if as_if_tall.class_ is Class.ORDINARY:
                return as_if_tall
        return self.widened(standard)

    def sensitivity(self, A: Floats, Y: Floats) -> float:
        return (LeastSquaresExam if self.answer.unique else CoefficientExam).sensitivity(self, A, Y)

    @property
    def must_answer(self) -> bool:
        """Singular problems are what this method is for."""
        return not self.answer.unique

    def slopes(self, X: Floats, Y: Floats) -> Floats:
        return truncated(X, Y, self.answer.rank - self.problem.options.ones)

    def error(self, result: Arrays) -> float:
        if self.answer.unique:
            return super().error(result)
        return max(super().error(result), self.distance(result, self.expected))

    def fault(self, result: Arrays) -> str:
        if not self.answer.unique and np.sqrt(self.excess(result)) <= self.standard.limit:
            return "The fit is right, but it is not the solution of least norm: it is off"
        return super().fault(result)

    def _singular_radii(self, result: Arrays) -> Arrays | None:
        return CoefficientExam.radii(self, result)


def examine(problem: Problem) -> Exam:
    return (ConvexExam if problem.options.positive else LeastSquaresExam)(problem)
