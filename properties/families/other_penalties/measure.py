"""Marks the ridge bound, the group lasso and the convex bridge."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from ....oracle.exact.numbers import Floats
from ...core.exams.coefficients import one_by_one
from ...core.exams.penalised import BoundExam, PenalisedExam, clear_of
from ...core.numerics import condition, norm, singular_values
from ...core.problem import Problem

TWO_SIDED_CONDITION = 30
"""The condition number past which perturbations are made in both directions."""


class NewtonExam(PenalisedExam):
    """A perturbed problem is solved by one Newton step from the exact answer, by QR.

    Where that step meets a knot, the oracle is asked.
    """

    @abstractmethod
    def model(self, b: Floats, output: int) -> tuple[Floats, Floats]:
        """Return the penalty's gradient at the answer, and an ``R`` with ``RᵀR`` its Hessian."""

    @abstractmethod
    def holds(self, b: Floats, step: Floats, corr: Floats, output: int) -> bool:
        """Whether the model is good over a step, after which ``Xᵀr`` is ``corr``."""

    def moving(self, b: Floats) -> Floats:
        """Return 1 for each slope that a small perturbation can move, and 0 for the rest."""
        return ((b > 0) | (not self.problem.options.positive)).astype(float)

    def sensitivity(self, A: Floats, Y: Floats) -> float:
        """Each perturbation is also reversed, where the sides of a knot may differ much."""
        if condition(singular_values(self.A)) > TWO_SIDED_CONDITION:
            A, Y = np.concatenate([A, 2 * self.A - A]), np.concatenate([Y, 2 * self.Y - Y])
        return super().sensitivity(A, Y)

    @one_by_one
    def slopes(self, X: Floats, Y: Floats) -> Floats:
        exact = self.columns(self.expected)[self.problem.options.slopes]
        with np.errstate(all="ignore"):
            steps = np.column_stack([self._step(X, Y[:, k], b, k) for k, b in enumerate(exact.T)])
        return exact + steps if np.isfinite(steps).all() else super().slopes(X, Y)

    def _step(self, X: Floats, y: Floats, b: Floats, output: int) -> Floats:
        (slope, root), free = self.model(b, output), self.moving(b) > 0
        R, step = np.linalg.qr(np.vstack([X, root])[:, free]).R, np.zeros_like(b)
        if not (np.isfinite(R).all() and R.diagonal().all()):
            return step + np.nan
        step[free] = np.linalg.solve(R, np.linalg.solve(R.T, (X.T @ (y - X @ b) - slope)[free]))
        corr = X.T @ (y - X @ b - X @ step)
        if self.problem.options.positive and (b + step).min() < 0:
            return step + np.nan
        return step if self.holds(b, step, corr, output) else step + np.nan


class RidgeBoundExam(NewtonExam, BoundExam):
    order = 2

    @cached_property
    def multipliers(self) -> Floats:
        """The ridge penalty that gives the same fit, for each output."""
        lam = self.answer.lam
        return np.broadcast_to(np.inf if lam is None else np.asarray(lam, float), self.Y.shape[1])

    def model(self, b: Floats, output: int) -> tuple[Floats, Floats]:
        """Ridge's, with one more row, stiff enough to keep the step tangent to the sphere."""
        lam = self.multipliers[output]
        wall = 2.0**20 * np.hypot(self.D.max(), np.sqrt(lam)) * b / norm(b) if lam else 0 * b
        return lam * b, np.vstack([wall, np.sqrt(lam) * np.eye(len(b))])

    def holds(self, b: Floats, step: Floats, corr: Floats, output: int) -> bool:
        lam = self.multipliers[output]
        if self.admissible(corr)[self.moving(b) == 0].any():
            return False
        if not lam:
            return bool(norm(b + step) < self.radius)
        return bool(norm(corr * self.moving(b) - lam * b) < lam * norm(b) / 10)


class GroupExam(NewtonExam):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.members = np.equal.outer(np.unique(problem["groups"]), problem["groups"]).astype(float)
        """A row of ones and zeros for each group."""
        self.weights = problem["lam"] * np.sqrt(self.members.sum(axis=1))

    def lengths(self, values: Floats) -> Floats:
        return np.asarray(norm(self.members * values, axis=1))

    def penalty(self, slopes: Floats) -> Floats:
        return np.array([self.weights @ self.lengths(b) for b in slopes.T])

    def moving(self, b: Floats) -> Floats:
        return np.asarray(super().moving(b) * ((self.lengths(b) > 0) @ self.members))

    def model(self, b: Floats, output: int) -> tuple[Floats, Floats]:
        lengths = np.where(self.lengths(b) > 0, self.lengths(b), np.inf)
        weights, lengths = (
            values[self.members.argmax(axis=0)] for values in (self.weights, lengths)
        )
        unit = b / lengths
        across = np.eye(len(b)) - np.outer(unit, unit) * (self.members.T @ self.members)
        return weights * unit, np.sqrt(weights / lengths)[:, None] * across

    def holds(self, b: Floats, step: Floats, corr: Floats, output: int) -> bool:
        outward = self.lengths(self.admissible(corr) * (1 - self.moving(b)))
        lengths = self.lengths(b)
        active = (self.lengths(step) < lengths / 10) & (outward == 0)
        return bool(np.where(lengths > 0, active, outward < self.weights).all())

    @property
    def orthogonal(self) -> bool:
        lengths = map(self.lengths, self.admissible(self.signals).T)
        return super().orthogonal and all(clear_of(each, self.weights) for each in lengths)


class BridgeExam(NewtonExam):
    """For ``q ≥ 1``, or no penalty."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.lam, self.q = float(problem["lam"]), float(problem["q"]) if problem["lam"] else 2.0

    def penalty(self, slopes: Floats) -> Floats:
        return np.asarray(self.lam * (abs(slopes) ** self.q).sum(axis=0))

    def moving(self, b: Floats) -> Floats:
        return np.not_equal(b, 0).astype(float)

    def model(self, b: Floats, output: int) -> tuple[Floats, Floats]:
        ratio = np.where(b == 0, 0, self.lam * self.q * abs(b) ** (self.q - 2))
        return ratio * b, np.diag(np.sqrt(ratio * (self.q - 1)))

    def holds(self, b: Floats, step: Floats, corr: Floats, output: int) -> bool:
        idle = self.admissible(corr) <= self.lam * (self.q == 1)
        return bool(np.where(b != 0, abs(step) < abs(b) / 10, idle).all())

    @property
    def orthogonal(self) -> bool:
        """A fractional power has no exact restatement in other units, so they must be typical."""
        clear = self.q >= 1.2 or clear_of(self.admissible(self.signals), self.lam)
        return clear and self.easy and super().orthogonal
