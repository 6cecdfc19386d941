"""Audits of the line ``v = α + βu``, through points that are fractions or balls."""

from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ...checks import same
from ...checks.audit import Audit
from ...exact.numbers import Array, rationals
from ...exact.values import elementwise

_ONTO = {"plain": lambda z: z, "log": lambda z: arb(z).log(), "reciprocal": lambda z: 1 / z}
_BACK = _ONTO | {"log": lambda z: arb(z).exp()}


class Curve(Audit):
    def __init__(self, scales: tuple[str, str], answer: Any, given: dict[str, Any]) -> None:
        super().__init__(answer, {"X": given["x"], "y": given["y"], "w": given.get("weights")})
        self.scales, self._known = scales, dict[int, tuple[Array, Array]]()

    @cached_property
    def design_rank(self) -> int:
        x = self.data.X[self.counted, 0]
        return 2 if (x != x[0]).any() else 1

    def check_scales(self, scales: tuple[str, str]) -> None:
        same(scales, self.scales, "the scales are the model's")

    def check_unique(self, unique: bool) -> None:
        same(unique, self.design_rank == 2, "the line is unique just if x varies")

    def check_line(self, line: Array) -> None:
        same(line.shape, (2,), "a line has two coefficients")
        u, v = self._points()
        for column in (self.w, self.w * u):
            same(line[0] * column.sum() + line[1] * column.dot(u), column.dot(v), "Σwr = Σwur = 0")
        if self.design_rank < 2:
            same(line[1], 0, "the line is level if x has one value")

    def check_a(self, a: Array) -> None:
        alpha = self.get("line")[0]
        same(a, _BACK["log"](alpha) if self.scales[1] == "log" else alpha, "a is the model's")

    def check_b(self, b: Array) -> None:
        beta = self.get("line")[1]
        same(b, _BACK["log"](beta) if self.scales == ("plain", "log") else beta, "b is the model's")

    def check_pole(self, pole: Array | None) -> None:
        line = self.get("line") if self.scales[1] == "reciprocal" else (0, 0)
        same(pole, -line[0] / line[1] if line[1] else None, "the pole is at −a/b")

    def check_rss(self, rss: Array) -> None:
        (u, v), (alpha, beta) = self._points(), self.get("line")
        ones, us, vs = self.w, self.w * u, self.w * v
        level = alpha * (alpha * ones.sum() + 2 * beta * us.sum()) + beta * beta * us.dot(u)
        same(rss, vs.dot(v) - 2 * (alpha * vs.sum() + beta * vs.dot(u)) + level, "RSS = Σwr²")

    def check_original_rss(self, rss: Array) -> None:
        if self.scales[1] == "plain":
            return same(rss, self.get("rss"), "y is on its own scale")
        line = self.get("line") * (1 if isinstance(rss.item(), fmpq) else arb(1))
        residuals = rationals(self.data.Y[:, 0]) - self._curve(line, self._points()[0])
        return same(rss, self.w.dot(residuals * residuals), "the RSS is that of y − ŷ")

    def check_fitted(self, fitted: Array) -> None:
        same(fitted, self._curve(self.get("line"), self._points()[0]), "ŷ lies on the curve")

    def check_predict(self, values: Array, x: Array) -> None:
        u = elementwise(_ONTO[self.scales[0]], np.asarray(x))
        same(values, self._curve(self.get("line"), u), "a prediction lies on the curve")

    def _curve(self, line: Array, u: Array) -> Array:
        return elementwise(lambda z: _BACK[self.scales[1]](line[0] + line[1] * z), u)

    def _points(self) -> tuple[Array, Array]:
        if ctx.prec not in self._known:
            u, v = (
                elementwise(
                    _ONTO[scale], values[:, 0] if scale == "log" else rationals(values[:, 0])
                )
                for scale, values in zip(self.scales, (self.data.X, self.data.Y), strict=True)
            )
            self._known[ctx.prec] = u, v
        return self._known[ctx.prec]
