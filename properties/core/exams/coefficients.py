"""What the exams of all methods that return coefficients have in common."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial, wraps
from typing import Any, TypeAlias

import numpy as np

from ....oracle.exact.numbers import Floats
from ..definition import Options
from ..numerics import backward_error, correct_digits, relative
from ..problem import Arrays, Exam, MalformedError
from ..thresholds import Stability

SolveSlopes: TypeAlias = Callable[[Floats, Floats], Floats]


def one_by_one(slopes: Callable[[Any, Floats, Floats], Floats]) -> Callable[..., Floats]:
    """Let a ``slopes`` that solves one problem take a stack of them too."""

    @wraps(slopes)
    def stacked(exam: Any, X: Floats, Y: Floats) -> Floats:
        solve = partial(slopes, exam)
        return solve(X, Y) if X.ndim == 2 else np.array(list(map(solve, X, Y)))

    return stacked


class CoefficientExam(Exam):
    """``e = ‖D(b − b*)‖ / max(‖y‖, ‖Db*‖)``, where ``D`` holds the column norms of the design.

    With an intercept the data are centred first, as ``Frame`` says. The worst output counts.
    """

    def columns(self, result: Arrays) -> Floats:
        """Return the coefficients with one column for each output."""
        return result["coef"].reshape(self.A.shape[1], -1)

    def result(self, columns: Floats) -> Arrays:
        """Undo ``columns``."""
        return {"coef": columns.reshape(self.expected["coef"].shape)}

    def read(self, returned: Any) -> Arrays:
        """A coefficient too many or too few is most often the intercept, so say what was asked."""
        try:
            return super().read(returned)
        except MalformedError as error:
            intercept = self.problem.options.intercept
            if (
                not isinstance(returned, np.ndarray)
                or "intercept" not in self.problem.method.accepts
            ):
                raise
            asked = "no intercept" if intercept == "none" else f"the intercept {intercept}"
            raise MalformedError(f"{error}, with {asked}") from None

    @cached_property
    def offset(self) -> float:
        return self.frame.offset(self.columns(self.expected))

    def gap(self, coef: Floats, target: Floats) -> float:
        """Return ``e`` for a matrix of coefficients, or the largest over a stack of them."""
        return self.frame.gap(coef, target)

    def distance(self, a: Arrays, b: Arrays) -> float:
        return self.gap(self.columns(a), self.columns(b))

    def sensitivity(self, A: Floats, Y: Floats) -> float:
        return self.worst_gap(self.slopes, A, Y, self.columns(self.expected))

    def worst_gap(self, solve: SolveSlopes, A: Floats, Y: Floats, target: Floats) -> float:
        """Return the largest ``e`` of a solver for the slopes, over a stack of problems."""
        return self.gap(with_intercept(solve, A, Y, self.problem.options), target)

    @one_by_one
    def slopes(self, X: Floats, Y: Floats) -> Floats:
        """Solve perturbed data that are already centred and weighted, or a stack of such.

        This asks the oracle. No proof is needed, so a stable float solver may stand in for speed.
        """
        problem = self.problem
        plain = replace(problem.options, intercept="none", weights=False)
        y = Y if plain.outputs == "many" else Y[:, 0]
        data = {
            argument.name: a for argument, a in zip(problem.method.arguments, (X, y), strict=False)
        }
        answer = problem.method.solve({**problem.args, **data}, plain)
        return np.asarray(answer.coef, float).reshape(X.shape[1], -1)

    def digits(self, result: Arrays) -> float:
        """Count those of the worst coefficient, as NIST does."""
        got, exact = self.columns(result), self.columns(self.expected)
        return correct_digits(relative(abs(got - exact), abs(exact) + (exact == 0)))

    def fault(self, result: Arrays) -> str:
        return "The coefficients are off"

    def radii(self, result: Arrays) -> Arrays | None:
        reach = self.standard.limit * self.frame.size(self.columns(self.expected))
        return self.result(self.frame.radii(reach))


def centred(A: Floats, values: Floats, options: Options) -> tuple[Floats, Floats]:
    """Take the intercept's column of ``A`` out of ``values``. Return the rest and their means."""
    start = 0 if options.intercept == "first" else A.shape[-1] - options.ones
    ones = A[..., start : start + options.ones]
    means = ones.mT @ values / (ones * ones).sum(axis=-2)[..., None]
    return values - ones @ means, means


def with_intercept(solve: SolveSlopes, A: Floats, Y: Floats, options: Options) -> Floats:
    """Apply a solver for the slopes to a design, whose ones may be weighted and perturbed.

    If the solver takes stacks of problems, so does this.
    """
    if not options.ones:
        return solve(A, Y)
    (X, x_mean), (Y, y_mean) = (centred(A, part, options) for part in (A[..., options.slopes], Y))
    slopes = solve(X, Y)
    parts = [y_mean - x_mean @ slopes, slopes]
    return np.concatenate(parts if options.intercept == "first" else parts[::-1], axis=-2)


def scaled_backward_error(exam: CoefficientExam, result: Arrays, level: Stability) -> float:
    """Return the backward error as a least-squares fit of the exam's ``A`` and ``Y``."""
    D = exam.D if level == "columnwise" else np.ones_like(exam.D)
    return backward_error(exam.A / D, exam.Y, D[:, None] * exam.columns(result))
