"""The Dantzig selector, as a linear programme for SymPy's simplex method."""

from typing import Any

import numpy as np
import sympy
from sympy.solvers.simplex import linprog

from .core.algebra import Array, zeros
from .core.answer import Answer
from .core.data import Data
from .core.inputs import number

__all__ = ["dantzig"]


def dantzig(
    X: Any, y: Any, t: Any, *, weights: Any = None, intercept: str = "none", positive: bool = False
) -> Answer:
    """Minimise ``‖c‖∞`` subject to ``‖b‖₁ ≤ t``.

    Write ``b = b⁺ − b⁻``, and let ``z`` be the fall in ``‖c‖∞`` from its value at ``b = 0``. Then
    maximise ``z`` subject to ``±(s − Gb) ≤ ‖s‖∞ − z`` and ``Σ (b⁺ + b⁻) ≤ t``. No unknown is
    negative.

    >>> fit = dantzig([[1, 0], [0, 1]], [3, -2], 2)
    >>> fit.coef, fit.objective
    ([3/2, -1/2], 3/2)
    """
    data, t = Data(X, y, weights, intercept, columns=8), number("t", t)
    units = np.eye(data.p, dtype=object)
    parts = units if positive else np.hstack([units, -units])
    GP, ones, m = data.G @ parts, zeros(data.p, 1) + 1, parts.shape[1]
    left = np.block([[-GP, ones], [GP, ones], [zeros(1, m) + 1, zeros(1, 1)]])

    def slopes(s: Array) -> Array:
        right = [*(max(abs(s)) - s), *(max(abs(s)) + s), t]
        _, unknowns = linprog(
            sympy.Matrix([[0] * m + [-1]]), sympy.Matrix(left), sympy.Matrix(right)
        )
        return parts @ np.array(unknowns[:m], dtype=object) + zeros(data.p)

    B = data.slopes(slopes)
    return data.fit(B, objective=data.per_output(abs(data.S - data.G @ B).max(axis=0)))
