"""The scale on which a fit is measured. With an intercept, it is that of the centred data."""

from typing import Any

import numpy as np

from ...oracle.exact.numbers import Floats
from .numerics import column_norms, norm, relative
from .thresholds import BUDGET_FACTOR, Precision


class Frame:
    """Coordinates for coefficients, in which neither a unit nor an origin matters.

    A slope is multiplied by the length of its centred column. The intercept is replaced by the
    mean fitted value, times the length of the ones. Coefficients have a column for each output.

    >>> from .thresholds import PRECISIONS
    >>> A, y = np.array([[1.0, 2019], [1, 2021]]), np.array([[990.0], [1010]])
    >>> frame, exact = Frame(A, y, 0, PRECISIONS["float64"]), np.array([[-19200.0], [10]])
    >>> round(frame.gap(np.array([[1000.0], [0]]), exact), 9)
    1.0
    """

    def __init__(self, A: Floats, Y: Floats, intercept: int | None, precision: Precision) -> None:
        self.intercept = intercept
        """The place of the ones in ``A``."""
        self._norms, self._totals = column_norms(A), norm(Y, axis=0)
        self.design = A
        """``A`` with its other columns centred."""
        self.means = np.zeros(A.shape[1])
        """What was taken off each column."""
        self.lengths = self._norms
        """Those of the centred columns. A constant column keeps its own, so that it is seen."""
        self.spread: Floats = self._totals
        """The length of each centred output. A constant output keeps its own length too."""
        if intercept is None:
            return
        ones = A[:, [intercept]]
        self.design, self.means = _centred(ones, A)
        self.design[:, intercept], self.means[intercept] = ones[:, 0], 0
        lengths, spread = norm(self.design, axis=0), norm(_centred(ones, Y)[0], axis=0)
        self.lengths = np.where(lengths > precision.delta * self._norms, lengths, self._norms)
        # Below this floor the tolerance is less than the budget, so the floor forgives nothing.
        floor = BUDGET_FACTOR * precision.delta / precision.tolerance * self._totals
        varies = spread > precision.delta * self._totals
        self.spread = np.where(varies, np.maximum(spread, floor), self._totals)

    def recentred(self, coef: Floats) -> Floats:
        """Return the coefficients on ``design`` that give the same fit. It takes stacks too."""
        if self.intercept is None:
            return coef
        moved = coef.astype(float)
        moved[..., self.intercept, :] += self.means @ coef
        return moved

    def coordinates(self, coef: Floats) -> Floats:
        return self.lengths[:, None] * self.recentred(coef)

    def length(self, step: Floats) -> Any:
        """Return the length of a change in the coefficients, for each output."""
        return norm(self.coordinates(step), axis=-2)

    def size(self, coef: Floats) -> Floats:
        """Return the length against which an error in these coefficients is measured."""
        parts = self.lengths[:, None] * coef
        if self.intercept is not None:
            parts[self.intercept] = 0
        return np.asarray(np.maximum(self.spread, norm(parts, axis=0)))

    def raw_size(self, coef: Floats) -> Floats:
        """Return the size without centring, to which rounding errors are proportional."""
        return np.asarray(np.maximum(self._totals, norm(self._norms[:, None] * coef, axis=0)))

    @np.errstate(all="ignore")
    def offset(self, coef: Floats) -> float:
        """Return the factor by which the means of the data magnify a rounding error."""
        if self.intercept is None:
            return 1.0
        return max(1.0, relative(self.raw_size(coef), self.size(coef)))

    @np.errstate(all="ignore")
    def gap(self, coef: Floats, target: Floats) -> float:
        """Return the error ``e`` of the worst output, or the largest over a stack."""
        return relative(self.length(coef - target), self.size(target))

    def radii(self, reach: Any) -> Floats:
        """Bound the change in each coefficient, given its ``length`` for each output."""
        radii = 1 / self.lengths
        if self.intercept is not None:
            radii[self.intercept] = np.hypot(radii[self.intercept], norm(self.means * radii))
        return np.outer(radii, reach)


def _centred(ones: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Return the columns less their means, and the means. A second pass mends a long sum."""
    length, means = norm(ones), np.zeros(values.shape[1])
    for _ in range(2):
        left = (ones[:, 0] / length) @ values / length
        values, means = values - ones * left, means + left
    return values, means
