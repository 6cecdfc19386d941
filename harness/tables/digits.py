"""Exact values as decimals, correctly rounded to any number of significant digits."""

import decimal
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ..oracle import Rational, UndecidedError, Value
from ..oracle.exact.numbers import MAX_DIGITS, Array, objects
from ..oracle.exact.values import MAX_BITS, dyadic, elementwise

TINY = f"<1e-{MAX_DIGITS}"


def significant(value: fmpq, digits: int) -> str:
    """Round to nearest, ties to even. Trailing zeros are left out only if nothing was lost.

    >>> significant(fmpq(-2, 3), 3), significant(fmpq(1, 8), 5), significant(fmpq(10**9, 3), 2)
    ('-0.667', '0.125', '3.3e+8')
    """
    return format(_rounded(value, digits), "g")


def _rounded(value: fmpq, digits: int) -> Decimal:
    context = decimal.Context(digits, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
    return context.divide(Decimal(str(value.p)), Decimal(str(value.q)))


def written(value: Value, digits: int) -> Array:
    """Return the entries as text. One that cannot be told from 0 or a tie has a ``≈``."""
    if isinstance(value, Rational):  # its bounds often decide, without the fractions
        decimals = value.decide(partial(elementwise, partial(_rounded, digits=digits)))
        return elementwise("{:g}".format, decimals)
    bits = 128 + 4 * digits
    last = min(8 * bits, MAX_BITS)
    while True:
        balls = np.asarray(value.entries(bits))
        with ctx.workprec(bits):
            texts = [_text(ball, digits) for ball in balls.flat]
        if all(text and "≈" not in text for text in texts) or (bits >= last and all(texts)):
            return objects(texts, value.shape)
        if (bits := 2 * bits) > 2 * MAX_BITS:
            raise UndecidedError(f"an enclosure is still too wide at {MAX_BITS} bits")


def _text(ball: Any, digits: int) -> str | None:
    if isinstance(ball, fmpq):
        return significant(ball, digits)
    if not ball.is_finite():
        return None
    if ball > 0 and ball < arb(10) ** -MAX_DIGITS:
        return TINY
    if ball.contains(0) and not ball.is_zero():
        return "≈0" if ball.rad() < arb(2) ** (-ctx.prec // 2) else None
    low, high = (significant(dyadic(end), digits) for end in (ball.lower(), ball.upper()))
    if Decimal(low) == Decimal(high):
        return max(low, high, key=len)
    return f"≈{high}" if ball.rel_accuracy_bits() > ctx.prec // 2 else None


def half_units(texts: Sequence[str]) -> Array:
    """Return half a unit in the last place of each decimal.

    Zeros that end a whole number may be padding, as far as no other number has more digits. A
    bare zero is taken to be as precise as the coarsest of the others.

    >>> half_units(["1.25", "-3480000"]), half_units(["1.25", "0"])
    (array([1/200, 5000], dtype=object), array([1/200, 1/200], dtype=object))
    """
    forms = [Decimal(text).as_tuple() for text in texts]
    needed = max(len("".join(map(str, form.digits)).rstrip("0")) for form in forms)
    places = [
        int(form.exponent) + (0 if "." in text else max(0, len(form.digits) - needed))
        for text, form in zip(texts, forms, strict=True)
    ]
    others = [place for place, form in zip(places, forms, strict=True) if any(form.digits)]
    places = [
        place if any(form.digits) else min(int(form.exponent), max(others, default=0))
        for place, form in zip(places, forms, strict=True)
    ]
    return objects((fmpq(10) ** place / 2 for place in places), (len(texts),))
