"""The fit behind ridge, the lasso and their kin: ``½Σ wᵢrᵢ² + Σ l1ⱼ|bⱼ| + ½·l2‖b‖²``."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from flint import fmpq

from ..exact.linalg import product, solve, zeros
from ..exact.numbers import Array, matrix, rationals
from ..exact.values import Rational
from ..rows.data import Data
from .active_set import is_unique, search
from .least_norm import Ranked, least_norm


@dataclass(frozen=True, eq=False)
class Terms:
    """What is asked of the slopes. The arrays have a column for each output."""

    l1: Array
    l2: fmpq
    positive: bool
    allowed: Array
    """Where this is false the slope is held at zero."""

    @classmethod
    def even(cls, data: Data, l1: Any = 0, l2: Any = 0, positive: bool = False) -> Self:
        """Treat every column alike."""
        shape = data.X.shape[1], data.Y.shape[1]
        return cls(zeros(*shape) + l1, fmpq(l2), bool(positive), np.ones(shape, bool))

    def programme(self, data: Data, k: int) -> tuple[Array, Array, Array, Array]:
        """Return the arguments of ``minimise`` for the allowed slopes of output ``k``."""
        kept = self.allowed[:, k]
        G = _shifted(data.moments.xx[kept][:, kept], self.l2)
        return G, data.moments.xy[kept, k], self.l1[kept, k], np.full(len(G), self.positive)


@dataclass(frozen=True, eq=False)
class ConvexFit(Ranked):
    """A minimiser, proved by its optimality conditions. The other fields are found on demand."""

    coef: Rational
    data: Data = field(repr=False)
    terms: Terms = field(repr=False)
    halved: bool = field(repr=False)
    """Whether the method states its objective with ``½‖r‖²``, or as twice that."""

    @cached_property
    def unique(self) -> bool:
        """Whether ``coef`` is the only minimiser. The fit and the objective always are unique."""
        if self.terms.l2 or self.rank == len(self.coef):
            return True
        return all(
            is_unique(*self.terms.programme(self.data, k), b[self.terms.allowed[:, k]])
            for k, b in enumerate(self._slopes.T)
        )

    @cached_property
    def df(self) -> Rational:
        """``Σ ∂ŷᵢ/∂yᵢ`` with the penalties and the active columns fixed. An intercept adds 1.

        This is ``tr X(XᵀX + λI)⁻¹Xᵀ`` for ridge, and the rank of the active columns for the lasso.
        """
        terms, traces = self.terms, []
        free = terms.allowed & (terms.l1 == 0) & (not terms.positive)
        for active in ((self._slopes != 0) | free).T:
            G = self.data.moments.xx[np.ix_(active, active)]
            trace = solve(_shifted(G, terms.l2), G).trace() if terms.l2 else matrix(G).rank()
            traces.append(fmpq(trace))
        return self._each_output(np.array(traces) + (len(self.coef) - len(self._slopes)))

    @cached_property
    def rss(self) -> Rational:
        """``Σ wᵢrᵢ²``."""
        moments, b = self.data.moments, self._slopes
        fall = (b * (2 * moments.xy - product(moments.xx, b))).sum(axis=0)
        return self._each_output(moments.yy.diagonal() - fall)

    @cached_property
    def objective(self) -> Rational:
        """The minimum, on the method's own scale."""
        b, terms = self._slopes, self.terms
        twice = self.rss.entries() + (2 * terms.l1 * abs(b) + terms.l2 * b * b).sum(axis=0)
        return self._each_output(twice / (1 + self.halved))

    @cached_property
    def fitted(self) -> Rational:
        return self.predict(self.data.X)

    @cached_property
    def residuals(self) -> Rational:
        return Rational(self.data.per_output(rationals(self.data.Y)) - self.fitted.entries())

    def predict(self, X: Any) -> Rational:
        """Predict with ``coef`` at one row of predictors, or at each row of a matrix."""
        design, single = self.data.rows(X)
        values = product(design, self._columns)
        return self._each_output(values[0] if single else values)

    def _each_output(self, values: Array) -> Rational:
        return Rational(self.data.per_output(values))

    @property
    def _columns(self) -> Array:
        return self.coef.entries().reshape(len(self.coef), -1)

    @property
    def _slopes(self) -> Array:
        return self._columns[self.data.slopes]


def convex_fit(data: Data, terms: Terms, *, halved: bool = True) -> ConvexFit:
    """Solve for each output. With no penalty and no constraint, choose the least norm."""
    slopes = zeros(*terms.l1.shape)
    for k, allowed in enumerate(terms.allowed.T):
        G, c, l1, lower_zero = terms.programme(data, k)
        if terms.positive or l1.any():
            slopes[allowed, k] = search(G, c, l1, lower_zero)
        else:
            slopes[allowed, k] = least_norm(G, c[:, None])[0][:, 0]
    return ConvexFit(Rational(data.per_output(data.coefficients(slopes))), data, terms, halved)


def _shifted(G: Array, l2: fmpq) -> Array:
    shifted = G.copy()
    np.fill_diagonal(shifted, G.diagonal() + l2)
    return shifted
