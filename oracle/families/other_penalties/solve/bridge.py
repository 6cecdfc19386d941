"""Bridge regression: a penalty on any power of the coefficients."""

from contextlib import suppress
from functools import partial

from flint import arb, ctx, fmpq

from ....algorithms.roots import FIRST_BITS, Root, descend, middle
from ....enclosures.minimisers import enclose_bridge
from ....errors import InputError, UndecidedError
from ....exact.linalg import identity
from ....exact.numbers import Array
from ....exact.values import Rational, Value
from ....rows.data import Data
from . import Part, Parts, fit_apart, lasso_part, moments
from .penalties import Power


def fit(data: Data, positive: bool, lam: fmpq, q: fmpq, optimum: str) -> Parts:
    def solve(columns: Array, k: int) -> Part:
        G, c = moments(data, columns, k)
        if positive and not (c > 0).any():
            c = 0 * c  # either way b = 0
        if not lam or q == 1:
            return lasso_part(G, c, lam, positive)
        if not c.any():
            return Part(Rational(c))
        if q == 2:
            return lasso_part(G + 2 * lam * identity(len(c)), c, 0, positive)
        if q > 1:
            return Part(_from(G, c, lam, q, positive, 0 * c))
        return _concave(G, c, lam, q, positive, optimum == "global")

    return fit_apart(data, solve)


def _from(G: Array, c: Array, lam: fmpq, q: fmpq, positive: bool, start: Array) -> Value:
    """Return the local minimiser that a descent from ``start`` reaches."""
    search = partial(descend, G, c, Power(len(c), lam, q), positive)
    if q < 1:
        with ctx.workprec(2 * FIRST_BITS):
            if ((start := search(middle(start))) == 0).all():
                return Rational(0 * c)  # always a local minimiser
    return Root(search, partial(enclose_bridge, G, c, lam, q, positive), start)


def _concave(G: Array, c: Array, lam: fmpq, q: fmpq, positive: bool, insist: bool) -> Part:
    zero, plain = Rational(0 * c), lasso_part(G, c, 0, positive).slopes.entries()
    if len(c) == 1:
        if (margin := _margin(G[0, 0], c[0], lam, q)) <= 0:
            return Part(zero, unique=margin < 0)
        return Part(_from(G, c, lam, q, positive, plain))
    if _stays_zero(G, c @ plain / 2, lam, q):
        return Part(zero, unpenalised=plain)
    with ctx.workprec(FIRST_BITS):
        if insist:
            raise InputError(
                "with q < 1 a global minimiser is proved only on orthogonal columns, "
                f"and {len(c)} of these are not"
            )
        found = []
        for start in (0 * c, plain):
            with suppress(UndecidedError):
                found.append(_from(G, c, lam, q, positive, start))
        if not found:
            raise UndecidedError("neither descent ended at a provable local minimiser")

        def objective(slopes: Value) -> arb:
            b = middle(slopes.entries(FIRST_BITS))
            return arb(Power(len(c), lam, q).value(b) + b @ (G @ b / 2 - c)).mid()

        return Part(min(found, key=objective), is_global=False, unpenalised=plain)


def _stays_zero(G: Array, gain: fmpq, lam: fmpq, q: fmpq) -> bool:
    """For ``q < 1``, whether any other minimiser would cost more than the ``gain`` in fit.

    No entry of a global minimiser lies between zero and ``least``, by the rule for one column.
    """
    with ctx.workprec(128):
        least = arb(2 * lam * (1 - q) / G.diagonal().max()) ** arb(1 / (2 - q))
        return bool(lam * least ** arb(q) > gain)


def _margin(norm2: fmpq, c: fmpq, lam: fmpq, q: fmpq) -> int:
    """For one column and ``q < 1``, return the sign of ``f(0)`` less the least other minimum.

    The two are level when ``β^(2−q) = 2λ(1 − q)/‖x‖²``, for ``β = 2(1 − q)|c|/((2 − q)‖x‖²)``.

    >>> [_margin(fmpq(1), fmpq(c, 2), fmpq(1), fmpq(1, 2)) for c in (2, 3, 4)]
    [-1, 0, 1]
    """
    beta, level = 2 * (1 - q) * abs(c) / ((2 - q) * norm2), 2 * lam * (1 - q) / norm2
    top, bottom = int((2 - q).numerator), int(q.denominator)
    gap: fmpq | arb
    if bottom <= 1000 or beta == 1:
        gap = (beta**top - level**bottom) if beta != 1 else 1 - level
    else:
        with ctx.workprec(1024):
            gap = arb(beta) ** arb(2 - q) - level
    if not (gap > 0 or gap < 0 or gap == 0):
        raise UndecidedError("two local minima are too nearly level to be told apart")
    return int(gap > 0) - int(gap < 0)
