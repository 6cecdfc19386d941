"""Audits of least squares, plain and on the powers of ``x``."""

from typing import Any

import numpy as np

from ...checks import require, same
from ...checks.audit import Audit, Fit
from ...checks.matrices import rank, rank_at_least, same_product, times
from ...exact.numbers import Array, rationals
from ..penalised.check import NonNegative


class LeastSquares(Fit):
    def check_coef(self, coef: Array) -> None:
        coef, q = self.outputs(coef, self.q), self.q
        if self._interpolates:
            same_product(self.span, coef, self.data.Y[self.counted], "Xb = y")
            slopes = coef.copy()
            slopes[self.ones] = 0
            require(rank_at_least(self.span, slopes.T) <= self.n, "b is in the span of the rows")
        else:
            same_product(self.gram[:q, :q], coef, self.gram[:q, q:], "XᵀWXb = XᵀWy")
            self.require_shortest(coef)

    def check_rss(self, rss: Array) -> None:
        if self._interpolates:
            return require(not self.outputs(rss).any(), "independent rows are fitted exactly")
        return super().check_rss(rss)

    @property
    def _interpolates(self) -> bool:
        return self.by_rows and self.n < self.q and self.design_rank == self.n

    def require_shortest(self, coef: Array) -> None:
        if self.design_rank < self.q:
            overlaps = times(self.get("kernel")[self.slopes].T, coef[self.slopes])
            require(not overlaps.any(), "the least-norm solution is orthogonal to the kernel")

    def shape_of(self, name: str) -> tuple[int, ...]:
        return (self.q, self.q - self.design_rank) if name == "kernel" else super().shape_of(name)

    def check_min_norm(self, coef: Array) -> None:
        self.check_coef(coef)

    def check_unique(self, unique: bool) -> None:
        same(unique, self.design_rank == self.q, "the minimiser is unique just at full rank")

    def check_kernel(self, kernel: Array) -> None:
        nullity = self.q - self.design_rank
        require(kernel.shape == (self.q, nullity), "rank and nullity add up")
        if nullity:
            require(rank(kernel) == nullity, "the kernel vectors are independent")
            require(not times(self.span, kernel).any(), "Xk = 0")

    def admit(self, value: Any, check: Any, *arguments: Any) -> Any:
        if check == self.check_predict:
            X = np.asarray(arguments[0])
            unique = (times(self.new_rows(X), self.get("kernel")) == 0).all(axis=1)
            claim = "a prediction is unique just when x₀ is orthogonal to the kernel"
            same(value.unique, unique.reshape(self.row_shape(X)), claim)
        return super().admit(value, check, *arguments)


def least_squares(answer: Any, given: dict[str, Any]) -> Audit:
    return (NonNegative if given.get("positive") else LeastSquares)(answer, given)


class Polynomial(LeastSquares):
    default_intercept = "first"

    def __init__(self, answer: Any, given: dict[str, Any]) -> None:
        super().__init__(answer, given)
        due = self._powers(self.given["x"])
        same(rationals(self.data.X), due, "the columns are the powers of x")

    def row_shape(self, X: Array) -> tuple[int, ...]:
        return X.shape

    def new_rows(self, X: Array) -> Array:
        return self.design(self._powers(X))

    def _powers(self, x: Array) -> Array:
        columns = np.tile(np.reshape(x, (-1, 1)), int(self.given["degree"]))
        return np.cumprod(columns, axis=1)
