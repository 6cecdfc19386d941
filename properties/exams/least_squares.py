"""Marks least-squares coefficients."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ... import oracle
from ...oracle.data import with_ones
from ...oracle.linalg import product, solve, zeros
from ...oracle.numbers import Array, Floats, rationals
from ...oracle.rounding import rounded
from ..exam import Exam, Result
from ..measures import backward_error, correct_digits, norm, relative, singular_values
from ..problem import Problem
from ..standards import (
    BACKWARD_LIMIT,
    LARGEST_BUDGET,
    Class,
    Stability,
    Standard,
    budget,
    classify,
    classify_singular,
)


class LeastSquaresExam(Exam):
    """Any minimiser is right.

    At full rank ``e = ‖D(b − b*)‖ / max(‖y‖, ‖Db*‖)``, with ``D`` the column norms of the
    design. Otherwise it is ``‖A(b − b*)‖ / ‖y‖``, computed exactly. The worst output counts.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.basis = list(self.answer.basis)
        self.standard = self._classify()

    def _classify(self) -> Standard:
        if self.answer.unique:
            standard = classify(self.A, self.Y, self.precision, self._sensitivity)
            if standard.class_ is not Class.SKIPPED:
                return standard
            self.basis = self._independent_beyond_rounding()
            if len(self.basis) == self.A.shape[1]:
                return standard
        return classify_singular(self.A, self.basis, self.precision)

    def _sensitivity(self, A: Floats, Y: Floats) -> float:
        Q, R = np.linalg.qr(A)
        return self._gap(np.linalg.solve(R, Q.mT @ Y), self._columns(self.expected))

    def _independent_beyond_rounding(self) -> list[int]:
        """Drop the columns that lie within 2u of the span of earlier ones."""
        design = with_ones(self.problem["X"], self.problem.options.intercept)
        left = oracle.gram_schmidt(design, weights=self.problem.args.get("w")).squares.entries()
        shares = rounded(left / self.answer.data.gram.diagonal()[: len(left)])
        return np.flatnonzero(shares > (2 * self.precision.unit) ** 2).tolist()

    @property
    def _singular_to_rounding(self) -> bool:
        return len(self.basis) < self.answer.rank

    def _columns(self, result: Result) -> Floats:
        return result["coef"].reshape(self.A.shape[1], -1)

    def _scale(self, coef: Floats) -> Floats:
        scale: Floats = np.maximum(norm(self.Y, axis=0), norm(self.D[:, None] * coef, axis=0))
        return scale

    def _gap(self, coef: Floats, target: Floats) -> float:
        with np.errstate(all="ignore"):
            return relative(norm(self.D[:, None] * (coef - target), axis=-2), self._scale(target))

    def distance(self, a: Result, b: Result) -> float:
        return self._gap(self._columns(a), self._columns(b))

    def error(self, result: Result) -> float:
        if self.standard.class_ is not Class.DEGENERATE:
            return super().error(result)
        if self._singular_to_rounding:
            backward = backward_error(self.A, self.Y, self._columns(result))
            if backward <= BACKWARD_LIMIT * self.precision.unit:
                return 0.0
        return float(np.sqrt(self.excess(result)))

    def excess(self, result: Result) -> float:
        gram, q = self.answer.data.gram, self.A.shape[1]
        step = rationals(self._columns(result)) - self._minimiser
        rise = (step * product(gram[:q, :q], step)).sum(axis=0)
        totals = gram.diagonal()[q:]
        if any(rise[totals == 0]):
            return np.inf
        return float(rounded(rise[totals != 0] / totals[totals != 0]).max(initial=0.0))

    @cached_property
    def _minimiser(self) -> Array:
        """The exact fit, without the columns that are independent only by rounding."""
        gram, q = self.answer.data.gram, self.A.shape[1]
        if not self._singular_to_rounding:
            coef: Array = self.answer.coef.entries().reshape(q, -1)
            return coef
        coef = zeros(q, self.Y.shape[1])
        coef[self.basis] = solve(gram[np.ix_(self.basis, self.basis)], gram[self.basis, q:])
        return coef

    def digits(self, result: Result) -> float:
        """Count those of the worst coefficient, as NIST does."""
        exact = self.expected["coef"]
        return correct_digits(relative(abs(result["coef"] - exact), abs(exact) + (exact == 0)))

    def complaint(self, result: Result) -> str:
        if self.standard.class_ is Class.DEGENERATE:
            how = "to within rounding" if self._singular_to_rounding else "exactly"
            return f"The columns are dependent {how}, and the fitted values are off"
        return "The coefficients are off"

    def backward_error(self, result: Result, level: Stability) -> float:
        D = self.D if level == "columnwise" else np.ones_like(self.D)
        return backward_error(self.A / D, self.Y, D[:, None] * self._columns(result))

    def radii(self, result: Result) -> Result | None:
        if self._singular_to_rounding:
            return None
        return {"coef": self._radii().reshape(result["coef"].shape) * self.standard.limit}

    def _radii(self) -> Floats:
        if self.answer.unique:
            return self._scale(self._columns(self.expected)) / self.D[:, None]
        # A fit within the limit is made exact by a step in the independent columns alone.
        radii = np.zeros((self.A.shape[1], self.Y.shape[1]))
        if self.basis:
            radii[self.basis] = norm(self.Y, axis=0) / singular_values(self.A[:, self.basis])[-1]
        return radii


class LeastNormExam(LeastSquaresExam):
    """Only the shortest minimiser is right, so the coefficients are judged at any rank.

    A wide design with independent rows has one answer and keeps its rank when perturbed, so it
    is classed as a tall one is. Centring or a zero weight would make its rows dependent.
    """

    def _classify(self) -> Standard:
        if self.answer.unique:
            return super()._classify()
        if self.answer.rank == self.problem.extents["n"] and not self.problem.options.ones:
            standard = classify(self.A, self.Y, self.precision, self._truncated_sensitivity)
            if standard.class_ is Class.ORDINARY:
                return standard
        standard = super()._classify()
        if standard.class_ is Class.SKIPPED:
            return standard
        allowed = budget(self.A, self.Y, self.precision, self._truncated_sensitivity)
        if allowed >= LARGEST_BUDGET:
            return Standard(Class.SKIPPED, standard.condition)
        return replace(standard, limit=max(standard.limit, allowed))

    def _truncated_sensitivity(self, A: Floats, Y: Floats) -> float:
        rank = self.answer.rank - self.problem.options.ones
        coef = [truncated(self, a, y, rank, centre=True) for a, y in zip(A, Y, strict=True)]
        return self._gap(np.array(coef), self._columns(self.expected))

    def error(self, result: Result) -> float:
        if self.answer.unique:
            return super().error(result)
        return max(super().error(result), self.distance(result, self.expected))

    def complaint(self, result: Result) -> str:
        if not self.answer.unique and np.sqrt(self.excess(result)) <= self.standard.limit:
            return "The fit is right, but it is not the solution of least norm: it is off"
        return super().complaint(result)

    def _radii(self) -> Floats:
        return self._scale(self._columns(self.expected)) / self.D[:, None]


def centred(exam: Exam, A: Floats) -> tuple[Floats, Floats]:
    """Split a design into its intercept's column, if any, and the others with that taken out."""
    slopes = exam.answer.data.slopes
    ones = np.delete(A, slopes, axis=1)
    return ones, A[:, slopes] - ones @ (ones.T @ A[:, slopes] / (ones * ones).sum(axis=0)[:, None])


def truncated(exam: Exam, A: Floats, Y: Floats, rank: int, centre: bool) -> Floats:
    """Solve in floats with all but ``rank`` singular values taken as zero."""
    ones, rest = centred(exam, A) if centre else (A[:, :0], A)
    U, sigma, Vt = np.linalg.svd(rest, full_matrices=False)
    with np.errstate(all="ignore"):
        coef: Floats = Vt[:rank].T @ (U[:, :rank].T @ Y / sigma[:rank, None])
    if not ones.size:
        return coef
    intercept = ones.T @ (Y - A[:, exam.answer.data.slopes] @ coef) / (ones * ones).sum()
    first = exam.problem.options.intercept == "first"
    return np.vstack([intercept, coef] if first else [coef, intercept])
