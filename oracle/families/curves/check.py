"""Checks of the line ``v = α + βu``, through points that are fractions or balls."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from flint import arb, ctx

from ...checks.compare import entries, same
from ...checks.matrices import is_exact
from ...checks.regression import Regression
from ...exact.numbers import Array, rationals
from ...exact.values import Value, elementwise

_ONTO = {"plain": lambda z: z, "log": lambda z: arb(z).log(), "reciprocal": lambda z: 1 / z}

_BACK = _ONTO | {"log": lambda z: arb(z).exp()}


def powers(x: Array, degree: int, claim: Array) -> None:
    due = [[value**k for k in range(1, degree + 1)] for value in x.flat]
    same(claim, np.array(due, object).reshape(*x.shape, degree), "the columns are the powers of x")


@dataclass(frozen=True, eq=False)
class Transformed(Regression):
    scales: tuple[str, str]
    _points: dict[int, list[Array]] = field(default_factory=dict)

    @cached_property
    def rank(self) -> int:
        x = self.data.X[self.counted, 0]
        return 2 if (x != x[0]).any() else 1

    def points(self) -> list[Array]:
        """Return ``u`` and ``v`` at the working precision."""
        if ctx.prec not in self._points:
            pairs = zip(self.scales, (self.data.X[:, 0], self.data.Y[:, 0]), strict=True)
            self._points[ctx.prec] = [
                elementwise(_ONTO[scale], z if scale == "log" else rationals(z))
                for scale, z in pairs
            ]
        return self._points[ctx.prec]

    def curve(self, line: Array, u: Array) -> Array:
        return elementwise(lambda z: _BACK[self.scales[1]](line[0] + line[1] * z), u)


def unique(problem: Transformed, claim: bool) -> None:
    same(claim, problem.rank == 2, "the line is unique just if x varies")


def line(problem: Transformed, claim: Array) -> None:
    same(claim.shape, (2,), "a line has two coefficients")
    u, v = problem.points()
    for column in (problem.w, problem.w * u):
        same(claim[0] * column.sum() + claim[1] * column.dot(u), column.dot(v), "Σwr = Σwur = 0")
    if problem.rank < 2:
        same(claim[1], 0, "the line is level if x has one value")


def a(problem: Transformed, claim: Array, line: Value) -> None:
    alpha = entries(line)[0]
    same(claim, arb(alpha).exp() if problem.scales[1] == "log" else alpha, "a is the model's")


def b(problem: Transformed, claim: Array, line: Value) -> None:
    beta = entries(line)[1]
    same(claim, arb(beta).exp() if problem.scales == ("plain", "log") else beta, "b is the model's")


def pole(problem: Transformed, claim: Array | None, line: Value) -> None:
    alpha, beta = entries(line) if problem.scales[1] == "reciprocal" else (0, 0)
    same(claim, -alpha / beta if beta else None, "the pole is at −a/b")


def rss(problem: Transformed, claim: Array, line: Value) -> None:
    (u, v), (alpha, beta) = problem.points(), entries(line)
    ones, us, vs = problem.w, problem.w * u, problem.w * v
    level = alpha * (alpha * ones.sum() + 2 * beta * us.sum()) + beta * beta * us.dot(u)
    same(claim, vs.dot(v) - 2 * (alpha * vs.sum() + beta * vs.dot(u)) + level, "RSS = Σwr²")


def original_rss(problem: Transformed, claim: Array, line: Value) -> None:
    if problem.scales[1] == "plain":
        return rss(problem, claim, line)
    coefficients = entries(line) * (1 if is_exact(claim) else arb(1))
    r = problem.Y[:, 0] - problem.curve(coefficients, problem.points()[0])
    return same(claim, problem.w.dot(r * r), "the RSS is that of y − ŷ")


def fitted(problem: Transformed, claim: Array, line: Value) -> None:
    same(claim, problem.curve(entries(line), problem.points()[0]), "ŷ lies on the curve")


def on_curve(problem: Transformed, claim: Array, line: Value, x: Array) -> None:
    u = elementwise(_ONTO[problem.scales[0]], x)
    same(claim, problem.curve(entries(line), u), "a prediction lies on the curve")
