"""Bounded arithmetic on reals: a fraction while it can be, else a ball that holds the value."""

from typing import Any, TypeAlias

import numpy as np
from flint import arb, arb_mat, fmpq

from ..oracle.errors import InputError
from ..oracle.exact.linalg import entries
from ..oracle.exact.numbers import Array, matrix
from .grammar import MAX_EXPONENT

Real: TypeAlias = fmpq | arb

BITS = 8192
"""The working precision of balls: about 2,400 digits."""
MAX_BITS = 2**16
"""The most bits in a numerator or a denominator, and the largest binary exponent of a ball."""

_TOO_LARGE = f"a number needs more than {MAX_BITS} bits"


def is_rational(values: Array) -> bool:
    return all(isinstance(value, fmpq) for value in values.flat)


def size(value: Real) -> int:
    """Return the bits that a number takes. Refuse one that is undefined or out of bounds."""
    if isinstance(value, fmpq):
        bits = extent = int(value.height_bits())
    elif value.is_finite():
        bits = BITS
        extent = max(abs(int(part.man_exp()[1])) for part in (value.mid(), value.rad()))
    else:
        raise InputError("the value is not a finite real number")
    if extent > MAX_BITS:
        raise InputError(_TOO_LARGE)
    return bits


def sqrt(x: Real) -> Real:
    """Return the root, as a fraction if it is one.

    >>> sqrt(fmpq(1, 4))
    1/2
    """
    if x < 0:
        raise InputError("sqrt of a negative number")
    if isinstance(x, fmpq) and x.numerator.is_square() and x.denominator.is_square():
        return fmpq(x.numerator.isqrt(), x.denominator.isqrt())
    return arb(x).sqrt()


def log(x: Real) -> Real:
    if x <= 0:
        raise InputError("log of a number that is not positive")
    return fmpq(0) if x == 1 else arb(x).log()


def exp(x: Real) -> Real:
    _check_exponent(x)
    return fmpq(1) if x == 0 else arb(x).exp()


def power(base: Real, exponent: Real) -> Real:
    """Raise to a power, refusing beforehand one that would be too large."""
    _check_exponent(exponent)
    if not isinstance(exponent, fmpq) or exponent.denominator != 1:
        return arb(base) ** arb(exponent)
    if isinstance(base, fmpq) and (size(base) - 1) * abs(exponent) > MAX_BITS:
        raise InputError(_TOO_LARGE)
    return base ** int(exponent.numerator)


def det(a: Array) -> Any:
    return _square(a).det()


def inv(a: Array) -> Array:
    try:
        return entries(_square(a).inv())
    except ZeroDivisionError:
        raise InputError("inv of a singular matrix") from None


def diag(a: Array) -> Array:
    """Return the diagonal of a matrix, or the matrix with this diagonal."""
    if a.ndim != 1:
        return np.diag(a)
    return np.where(np.eye(len(a), dtype=bool), a, np.array(fmpq(0)))


def _square(a: Array) -> Any:
    if a.ndim != 2 or len(a) != a.shape[1]:
        raise InputError(f"expected a square matrix, not shape {a.shape}")
    return matrix(a) if is_rational(a) else arb_mat(a.tolist())


def _check_exponent(exponent: Real) -> None:
    if not -MAX_EXPONENT <= exponent <= MAX_EXPONENT:
        raise InputError(f"an exponent is beyond ±{MAX_EXPONENT}")
