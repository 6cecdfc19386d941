"""Least squares by Householder reflections in mpmath.

This is the second opinion. It shares no arithmetic with the exact solvers, and it takes
irrational data. Its result is an approximation and carries no proof.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ....errors import InputError, IrrationalError, UndecidedError
from ....exact.numbers import Array, check_digits, rational, rationals, unpack
from ....exact.values import elementwise
from ....rows.data import Data, Intercept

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

    def read() -> tuple[Data, Array, Array, Array]:
        """Return the data, the design, the outputs and the weights at the working precision."""
        given = None if weights is None else _evaluate("w", weights)
        data = Data.read(_evaluate("X", X), _evaluate("y", y), given, intercept)
        w = np.ones(len(data.X)) if data.weights is None else data.weights
        return data, _mpf(data.design(data.X)), _mpf(data.Y), _mpf(w[:, None])

    check_digits(digits)
    with mpmath.workdps(digits):
        _, A, Y, w = read()
        # Two runs that both round a small entry away would agree, and both be wrong.
        spread = _spread(np.hstack([A, Y])) + _spread(w)
    previous = None
    for guard in _GUARD_DIGITS:
        with mpmath.workdps(digits + spread + guard):
            data, A, Y, w = read()
            coef = _solve(np.hstack([A, Y]) * elementwise(mpmath.sqrt, w), A.shape[1])
            if coef is not None and previous is not None:
                # Where the coefficients are all but zero, measure them against the data.
                size = np.maximum(abs(coef).max(axis=0), abs(Y).max(axis=0) / abs(A).max())
                if (abs(coef - previous) <= size * mpmath.mpf(10) ** -digits).all():
                    fitted = A @ coef
                    rss = (w * (Y - fitted) ** 2).sum(axis=0)
                    parts = [mpmath.matrix(part.tolist()) for part in (coef, fitted, Y - fitted)]
                    parts.append(mpmath.matrix(list(rss)) if data.many else rss[0])
                    return Approximation(*parts)
            previous = coef
    raise UndecidedError(
        f"the columns look dependent even at {digits + spread + _GUARD_DIGITS[-1]} digits; "
        "oracle.ols solves singular problems with rational data"
    )


def _evaluate(name: str, data: Any) -> Any:
    """Replace the irrational entries by their values at the working precision."""
    import mpmath

    def number(value: Any) -> Any:
        if isinstance(value, type(mpmath.pi)):
            return +value
        try:
            rational(value)
        except IrrationalError:
            return getattr(value, "exact", value).evalf(mpmath.mp.dps)
        except InputError:
            pass  # Data.read reports it, with its place
        return value

    if hasattr(data, "toarray"):  # a sparse matrix holds none, and may be too wide to fill in
        return data
    raw = unpack(name, data)
    return elementwise(number, raw) if raw.dtype == object else raw


def _spread(values: Array) -> int:
    """Return the digits between the largest entry and the smallest that is not zero."""
    import mpmath

    sizes = [abs(value) for value in values.flat if value]
    return int(mpmath.log10(max(sizes) / min(sizes))) if sizes else 0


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
