"""What follows from the data and the coefficients in the same way for every solver."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..exact.derived import derived
from ..exact.linalg import independent_columns, product, rank_up_to
from ..exact.numbers import Array, rationals
from ..exact.values import Rational, Value
from ..rows.data import Data
from .dual import counted_rows, is_wide


@dataclass(frozen=True, eq=False)
class Solution:
    """A solver's unproved record. Its further fields are found on demand."""

    data: Data

    @cached_property
    def basis(self) -> tuple[int, ...]:
        if is_wide(self.data):
            return _basis_of_rows(self.data)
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

    def rss_of_rows(self) -> Rational:
        """Sum the squared residuals, which on wide data is quicker than the Gram matrix."""
        residuals = self.residuals.entries().reshape(len(self.data.Y), -1)
        return Rational(self.data.per_output(self.data.w @ residuals**2))


def _basis_of_rows(data: Data) -> tuple[int, ...]:
    """Most often the ones and the leading columns will do, and the rest need not be read."""
    X, n, ones = counted_rows(data)[0], data.n, int(data.intercept != "none")
    order = np.roll(range(data.shape[0]), data.intercept == "last")
    if rank_up_to(data.design(X[:, : n - ones]), n) == n:
        return tuple(sorted(order[:n].tolist()))
    return tuple(sorted(order[independent_columns(data.design(X)[:, order])[0]].tolist()))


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
