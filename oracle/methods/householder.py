"""Least squares by Householder reflections in mpmath.

This is the second opinion. It shares no arithmetic with the exact solvers, and it takes
irrational data. Its result is an approximation and carries no proof.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data import Data, Intercept
from ..errors import InputError, IrrationalError, UndecidedError
from ..numbers import MAX_DIGITS, Array, rational, rationals
from ..values import elementwise

_GUARD_DIGITS = (20, 40, 80, 160, 320, 640, 1280)


@dataclass(frozen=True, eq=False)
class Approximation:
    """mpmath matrices, with one column for each output."""

    coef: Any
    fitted: Any
    residuals: Any
    rss: Any
    """A number, or with many outputs a column."""


def householder(
    X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none", digits: int = 50
) -> Approximation:
    """Minimise ``Σ wᵢrᵢ²`` to about ``digits`` digits of the largest coefficient.

    The data may hold any real SymPy numbers or mpmath constants. The working precision
    rises until two runs agree. Raises UndecidedError if the columns look dependent throughout.

    >>> from sympy import sqrt
    >>> float(householder([[sqrt(3)], [sqrt(3)]], [2, 4]).coef[0]) == 3**0.5
    True
    """
    import mpmath

    if not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be from 1 to {MAX_DIGITS}, not {digits}")
    previous = None
    for guard in _GUARD_DIGITS:
        with mpmath.workdps(digits + guard):
            data = Data.read(_evaluate(X), _evaluate(y), _evaluate(weights), intercept)
            A, Y = _mpf(data.design(data.X)), _mpf(data.Y)
            w = _mpf(np.ones(len(A)) if data.weights is None else data.weights)[:, None]
            coef = _solve(np.hstack([A, Y]) * elementwise(mpmath.sqrt, w), A.shape[1])
            if coef is not None and previous is not None:
                # Where the coefficients are all but zero, measure them against the data.
                size = np.maximum(abs(coef).max(axis=0), abs(Y).max(axis=0) / abs(A).max())
                if (abs(coef - previous) <= size * mpmath.mpf(10) ** -digits).all():
                    fitted = A @ coef
                    rss = (w * (Y - fitted) ** 2).sum(axis=0)
                    parts = (mpmath.matrix(part.tolist()) for part in (coef, fitted, Y - fitted))
                    return Approximation(*parts, mpmath.matrix(list(rss)) if data.many else rss[0])
            previous = coef
    raise UndecidedError(
        f"the columns look dependent even at {digits + _GUARD_DIGITS[-1]} digits; "
        "oracle.ols solves singular problems with rational data"
    )


def _evaluate(data: Any) -> Any:
    """Replace the irrational entries by their values at the working precision."""
    import mpmath

    def number(value: Any) -> Any:
        if isinstance(value, type(mpmath.pi)):
            return +value
        try:
            rational(value)
        except IrrationalError:
            return value.evalf(mpmath.mp.dps)
        except InputError:
            pass  # Data.read reports it, with its place
        return value

    return None if data is None else elementwise(number, np.array(data, dtype=object))


def _mpf(values: Array) -> Array:
    import mpmath

    return elementwise(
        lambda q: mpmath.mpf(int(q.numerator)) / int(q.denominator), rationals(values)
    )


def _solve(M: Array, q: int) -> Array | None:
    """Triangularise the first ``q`` columns and substitute back. None if they look dependent."""
    import mpmath

    for j in range(q):
        v = M[j:, j].copy()
        length = mpmath.norm(list(v))
        if length <= mpmath.norm(list(M[:, j])) * mpmath.eps * 10**10:
            return None
        v[0] += length if v[0] >= 0 else -length
        M[j:, j:] -= np.outer(v, (v @ M[j:, j:]) * (2 / (v @ v)))
    coef = M[:q, q:].copy()
    for j in reversed(range(q)):
        coef[j] /= M[j, j]
        coef[:j] -= np.outer(M[:j, j], coef[j])
    return coef
