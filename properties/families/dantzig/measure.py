"""Marks the Dantzig selector by its constraints and objective, so that any optimal point passes."""

import numpy as np

from ....oracle.exact.numbers import Floats
from ....oracle.families.least_squares import design_basis
from ...core.budget import classify
from ...core.exams.coefficients import CoefficientExam, centred
from ...core.numerics import norm, relative, singular_values
from ...core.problem import Arrays, Problem
from ...core.thresholds import Class, Standard


class DantzigExam(CoefficientExam):
    """``e`` is the largest shortfall: of the objective, of the constraints, or of the intercept.

    It is a backward error, so it needs no perturbed solves.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.bound = float(problem["t"])
        self.objective = np.asarray(self.answer.objective, float).reshape(-1)

    def classify(self) -> Standard:
        if not self.full_rank:
            return self.classify_singular(design_basis(self.answer.data))
        found = classify(self.A, self.Y, self.precision, lambda *_: 0.0, self.offset)
        if found.class_ not in (Class.ORDINARY, Class.HARD):
            return Standard(Class.SKIPPED, found.condition)
        return found

    @property
    def orthogonal(self) -> bool:
        """Solvers of linear programmes have absolute tolerances, so magnitudes matter here too."""
        return self.easy and super().orthogonal

    def correlations(self, result: Arrays) -> Floats:
        """Return ``‖Xᵀr‖∞`` for each output, about the means."""
        options = self.problem.options
        X, _ = centred(self.A, self.A[:, options.slopes], options)
        r, _ = centred(self.A, self.Y - self.A @ self.columns(result), options)
        return np.asarray(abs(X.T @ r).max(axis=0, initial=0.0))

    def _shortfalls(self, result: Arrays) -> dict[str, float]:
        """Rounding adds a few units of roundoff to each."""
        options, coef = self.problem.options, self.columns(result)
        slopes, longest = coef[options.slopes], self.frame.lengths[options.slopes].max()
        ones = np.delete(self.A / self.D, options.slopes, axis=1)
        with np.errstate(all="ignore"):
            size = self.frame.size(coef)
            reach = np.maximum(self.bound, size / longest)
            parts = {
                "‖b‖₁ is above the bound": (abs(slopes).sum(axis=0) - self.bound, reach),
                "A slope is negative": (-slopes * options.positive * longest, size),
                "‖Xᵀr‖∞ is above its minimum": (
                    (self.correlations(result) - self.objective) / longest,
                    size,
                ),
                "The intercept is off": (abs(ones.T @ (self.Y - self.A @ coef)), size),
            }
        return {text: relative(np.maximum(a, 0), b) for text, (a, b) in parts.items()}

    def error(self, result: Arrays) -> float:
        return max(self._shortfalls(result).values())

    def infeasibility(self, result: Arrays) -> float:
        above_bound, negative, *_ = self._shortfalls(result).values()
        return max(above_bound, negative)

    def fault(self, result: Arrays) -> str:
        shortfalls = self._shortfalls(result)
        return max(shortfalls, key=shortfalls.__getitem__)

    def radii(self, result: Arrays) -> Arrays | None:
        """Where the minimum is 0, ``AᵀA(b − b*) = −Aᵀr`` bounds the coefficients."""
        if not self.full_rank or self.objective.any():
            return None
        coef = self.columns(result)
        gradient = 2 * norm(self.D) * len(coef) * self.standard.limit * self.frame.size(coef)
        radii = np.broadcast_to(gradient / singular_values(self.A)[-1] ** 2, coef.shape)
        return {"coef": radii.reshape(result["coef"].shape)}
