"""A streamed least-squares problem, restated in as many rows as it has columns.

The Cholesky factor of the Gram matrix of ``[A y]`` is ``Qᵀ[A y]`` for an orthonormal ``Q``. It has
the same answer and the same sensitivity as the file, so the budget and the judge can work on it.
"""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from ..oracle.exact.linalg import entries, product, zeros
from ..oracle.exact.numbers import Array, Floats, rationals
from ..oracle.exact.rounding import rounded
from ..oracle.exact.values import dyadic, elementwise
from ..properties import Method, Options, Problem
from ..properties.core.budget import budget
from ..properties.core.numerics import by_qr, condition, singular_values
from ..properties.core.thresholds import PRECISIONS, Class, Standard

BUDGET_ROWS = 1024
"""A file has the budget of a problem with this many rows, whose errors average out as much."""
STEADY_ROWS = 4096
"""Past this many rows ``δ`` grows as their square root, as the error of a long sum does."""
_BITS, _RIDGE_BITS = 256, 200
"""A ridge far below any ``δ²`` lets the factorisation succeed at a fixed precision."""
_HUGE = 1e150


class Reduced:
    """The independent columns and the response, each scaled to length 1. Other columns stay fixed.

    Its budgets bound the error of each of the file's coefficients, in the file's units.
    """

    def __init__(self, answer: Any, rows: int, dtype: str) -> None:
        self._size, self._basis = len(answer.coef), list(answer.basis)
        kept = [*self._basis, self._size]
        gram = answer.data.gram[np.ix_(kept, kept)]
        with ctx.workprec(_BITS):
            lengths = elementwise(lambda square: arb(square or 1).sqrt(), gram.diagonal())
            ridge = np.eye(len(kept), dtype=int).astype(object) * arb(2) ** -_RIDGE_BITS
            factor = _cholesky(gram / np.outer(lengths, lengths) + ridge)
        factor = elementwise(float, factor).astype(float)
        self._A, self._y = factor[:, :-1], factor[:, -1:]

        lengths = elementwise(lambda length: dyadic(length.mid()), lengths)
        self.lengths = rounded(lengths)
        self._units = lengths[-1] / lengths[:-1]
        self._relative = np.maximum(rounded(lengths[:-1] / max(lengths[:-1])), 1 / _HUGE)
        coef, free = answer.coef.entries(), sorted(set(range(self._size)) - set(self._basis))
        self.coef = self.scaled(coef - product(answer.kernel.entries(), coef[free, None])[:, 0])
        usual = PRECISIONS[dtype]
        growth = max(1.0, rows / STEADY_ROWS) * len(kept) / BUDGET_ROWS
        self._precision = replace(usual, delta=usual.delta * math.sqrt(growth))

    @cached_property
    def inverse(self) -> Floats:
        """``R⁻¹`` of the scaled design."""
        return np.asarray(np.linalg.inv(self._A[:-1]), float)

    @cached_property
    def condition(self) -> float:
        """``κ``. The inverse of a triangle shows it even where its singular values cannot."""
        return float(np.linalg.norm(self._A, 2) * np.linalg.norm(self.inverse, 2))

    @cached_property
    def columnwise(self) -> Array:
        """What the most stable methods, such as Householder QR, may lose."""
        return self._budget(self._A, self._y)

    @cached_property
    def normwise(self) -> Array:
        """What an SVD may lose: it perturbs each column as much as the longest."""
        return self._budget(self._A, self._y, self._relative)

    @cached_property
    def squared(self) -> Array:
        """What the normal equations may lose."""
        return self._budget(self._A.T @ self._A, self._A.T @ self._y)

    @property
    def normwise_counts(self) -> bool:
        """Whether the columns, in their own units, are within the limit of a hard problem."""
        kappa = condition(singular_values(self._A * self._relative))
        return kappa <= self._precision.hard_condition

    def problem(self, method: Method) -> Problem:
        """Pose it for the judge, with the tolerance as its limit."""
        args = {"X": self._A, "y": self._y[:, 0]}
        problem = Problem(replace(method, implies={}), Options(), args)
        problem.examine().standard = Standard(Class.HARD, self.condition, self._precision.tolerance)
        return problem

    def _budget(self, A: Floats, y: Floats, lengths: Floats | None = None) -> Array:
        scale = np.ones(A.shape[1]) if lengths is None else lengths

        def errors(moved_A: Floats, moved_y: Floats) -> Floats:
            try:
                coef = by_qr(moved_A, moved_y)[..., 0] * scale
            except np.linalg.LinAlgError:
                return np.full(len(scale), _HUGE)
            return np.asarray(abs(coef - self.coef).max(axis=0))

        radii = budget(A * scale, y, self._precision, errors, 1.0, lengths is None, by_entry=True)
        return self.unscaled(radii)

    def scaled(self, coef: Array) -> Floats:
        """Turn the file's coefficients, or their errors, into those of this problem."""
        return np.asarray(np.clip(rounded(coef[self._basis] / self._units), -_HUGE, _HUGE))

    def unscaled(self, radii: Floats) -> Array:
        """Turn bounds on this problem's coefficients into bounds on the file's."""
        whole = zeros(self._size)
        whole[self._basis] = rationals(np.fmin(radii, _HUGE)) * self._units
        return whole


def _cholesky(square: Array) -> Array:
    """Return the upper factor at Arb's precision, by halves. The balls' radii mean nothing."""
    if len(square) == 1:
        return np.array([[square[0, 0].mid().sqrt()]], object)
    half = len(square) // 2
    first = _cholesky(square[:half, :half])
    beside = arb_mat(square[:half, half:].tolist())
    beside = arb_mat(first.T.tolist()).solve(beside, algorithm="approx")
    last = _cholesky(square[half:, half:] - entries(beside.transpose() * beside))
    return np.block([[first, entries(beside)], [np.zeros((len(last), half), object), last]])
