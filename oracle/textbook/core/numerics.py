"""mpmath, for the answers that are not fractions."""

from typing import Any

import mpmath
import numpy as np
import sympy

from .algebra import Array
from .inputs import at_most, count

DIGITS = 50


def context(digits: Any, *arrays: Array) -> Any:
    """Return an mpmath context of the solver's own, so that the global one is left as it is.

    It carries twice the digits wanted, since a minimum fixes only half those of a minimiser, and
    more for long data, which can be that much nearer to a singular problem.
    """
    at_most(1000, digits := count("digits", digits, least=1), "digits")
    bits = max((_bits(x) for a in arrays for x in np.ravel(a) if x.is_Rational), default=0)
    mp = mpmath.MPContext()
    mp.prec = 7 * digits + 4 * bits + 64
    return mp


def real(mp: Any, a: Any) -> Array:
    """Round fractions to the context's precision."""
    return np.frompyfunc(lambda x: mp.mpf(x.numerator) / x.denominator, 1, 1)(a)


def square_root(mp: Any, x: Any) -> Any:
    """Return a radical, unless ``x`` is a long fraction, which SymPy would try to factor."""
    return mp.sqrt(real(mp, x)) if x.is_Rational and _bits(x) > 256 else sympy.sqrt(x)


def svd(mp: Any, A: Array) -> tuple[Array, Array, Array]:
    """Return ``U``, ``d`` and ``V`` with ``A = U·diag(d)·Vᵀ``, the largest of ``d`` first.

    The signs are chosen so that the largest entry in each column of ``V`` is positive.
    """
    U, d, Vt = (np.array(M.tolist(), dtype=object) for M in mp.svd_r(mp.matrix(A.tolist())))
    flips = [mp.sign(max(v, key=abs)) for v in Vt]
    return U * flips, d[:, 0], Vt.T * flips


def _bits(x: Any) -> int:
    return int(max(abs(x.p), x.q).bit_length())
