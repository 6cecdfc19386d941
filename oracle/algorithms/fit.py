"""What follows from the data and the coefficients in the same way for every solver."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..exact.derived import derived
from ..exact.linalg import independent_columns, product
from ..exact.numbers import Array, rationals
from ..exact.values import Rational, Value
from ..rows.data import Data


@dataclass(frozen=True, eq=False)
class Solution:
    """A solver's unproved record. Its further fields are found on demand."""

    data: Data

    @cached_property
    def basis(self) -> tuple[int, ...]:
        return with_intercept_column(self.data, independent_columns(self.data.moments.xx)[0])

    @property
    def rank(self) -> int:
        return len(self.basis)


@dataclass(frozen=True, eq=False)
class LinearFit(Solution):
    coef: Value

    @property
    def columns(self) -> Array:
        """Rational coefficients, with a column for each output."""
        return self.coef.entries().reshape(len(self.coef), -1)

    @property
    def slopes(self) -> Array:
        return self.columns[self.data.slopes]

    def predict(self, X: Array) -> Value:
        design = self.data.design(rationals(X))
        if isinstance(self.coef, Rational):
            return Rational(self.data.per_output(product(design, self.columns)))
        return derived(lambda coef: design @ coef, self.coef)

    @cached_property
    def fitted(self) -> Value:
        return self.predict(self.data.X)

    @cached_property
    def residuals(self) -> Value:
        return derived(np.subtract, Rational(self.data.per_output(self.data.Y)), self.fitted)


def with_intercept_column(data: Data, independent: list[int]) -> tuple[int, ...]:
    """Turn independent columns of the centred ``X`` into a basis of the design."""
    places = range(data.shape[0])
    dependent = np.delete(places[data.slopes], independent).tolist()
    return tuple(j for j in places if j not in dependent)


def with_intercept(data: Data, slopes: Value) -> Value:
    """Complete p×K slopes of any kind with ``ȳ − x̄ᵀb``, in the shape that the caller expects."""

    def complete(b: Array, means: Array) -> Array:
        return data.place(means[None, len(b) :] - means[None, : len(b)] @ b, b)

    coef = slopes if data.intercept == "none" else derived(complete, slopes, Rational(data.means))
    return coef if data.many else coef[:, 0]
