"""Measures an answer against the instructor's, which must itself be stable."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ...oracle.errors import InputError
from ...oracle.exact.numbers import Floats
from ...properties.core.budget import budget
from ...properties.core.numerics import column_norms, condition, relative, singular_values
from ...properties.core.problem import Arrays, Exam, MalformedError, Problem, form_of, reshaped
from ...properties.core.thresholds import PRECISIONS, Class, Standard


class ReferenceExam(Exam):
    """``e`` is the largest error in a result, over the largest entry of the reference's.

    A problem is ordinary if the budget that perturbing its data gives is far below the limit.
    Any other is skipped, so no student is marked where the reference is unstable.
    """

    def __init__(self, problem: Problem, check: Callable[..., None], tol: float | None) -> None:
        self.problem, self.precision = problem, PRECISIONS[problem.options.dtype]
        check(problem.args, self.precision.ordinary_condition)
        first = np.atleast_1d(next(iter(problem.args.values())))
        self.A = first.reshape(len(first), -1)
        self.Y, self.D = np.empty((len(first), 0)), column_norms(self.A)
        self.answer = problem.method.solve(problem.args, problem.options)
        self._limit = max(tol or 0, self.precision.tolerance)
        self._real = [name for name, values in problem.args.items() if values.dtype == float]

    def classify(self) -> Standard:
        """The budget is asked to perturb a column of ones, with a row for each real number."""
        problem, limit = self.problem, self._limit
        ones = np.ones((sum(problem[name].size for name in self._real), 1))
        allowed = budget(ones, ones[:, :0], self.precision, self.sensitivity, offset=1.0)
        margin = self.precision.ordinary_budget / self.precision.tolerance
        class_ = Class.ORDINARY if allowed <= margin * limit else Class.SKIPPED
        kappa = condition(singular_values(self.A)) if "X" in problem.args else 1.0
        return Standard(class_, kappa, limit, allowed)

    def sensitivity(self, A: Floats, Y: Floats) -> float:
        """Return how far the reference moves when each array moves by a share of its own size."""
        problem, names, worst = self.problem, self._real, 0.0
        ends = np.cumsum([problem[name].size for name in names])[:-1]
        for noise in A - 1:
            args = dict(problem.args)
            for name, part in zip(names, np.split(noise.ravel(), ends), strict=True):
                values = problem[name]
                moved = values + abs(values).max() * part.reshape(values.shape)
                args[name] = abs(moved) if values.min() >= 0 else moved  # as weights must be
            try:
                answer = self.read(problem.method.solve(args, problem.options))
            except (InputError, MalformedError):
                return np.inf
            worst = max(worst, self.error(answer))
        return worst

    @cached_property
    def expected(self) -> Arrays:
        return dict(self.answer)

    @property
    def full_rank(self) -> bool:
        return True

    @property
    def orthogonal(self) -> bool:
        return False

    def read(self, returned: Any) -> Arrays:
        """A result that is absent is left out. The grader charges for it."""
        if not isinstance(returned, dict):
            raise MalformedError(f"{form_of(returned)}, not ({', '.join(self.expected)})")
        return {
            name: reshaped(returned[name], wanted.shape, name)
            for name, wanted in self.expected.items()
            if name in returned
        }

    def _errors(self, a: Arrays, b: Arrays) -> dict[str, float]:
        with np.errstate(all="ignore"):
            return {
                name: relative(abs(a[name] - b[name]), abs(wanted).max(initial=0.0) or 1.0)
                if a[name].shape == b[name].shape
                else np.inf
                for name, wanted in self.expected.items()
                if name in a and name in b
            }

    def distance(self, a: Arrays, b: Arrays) -> float:
        return max(self._errors(a, b).values(), default=0.0)

    def fault(self, result: Arrays) -> str:
        errors = self._errors(result, self.expected)
        *others, last = [name for name in errors if errors[name] > self.standard.limit] or [""]
        if len(self.expected) == 1 or not last:
            return "The answer is off"
        return f"{', '.join(others)} and {last} are off" if others else f"{last} is off"

    def radii(self, result: Arrays) -> Arrays | None:
        return {
            name: np.array(self.standard.limit * (abs(wanted).max(initial=0.0) or 1.0))
            for name, wanted in self.expected.items()
        }
