"""Bridge regression: a penalty on any power of the coefficients."""

from contextlib import suppress
from functools import partial
from typing import Any

from flint import arb, ctx, fmpq

from ...algorithms.roots import FIRST_BITS, Root, descend, middle
from ...algorithms.separable import (
    CurvedFit,
    Optimum,
    Part,
    fit_apart,
    lasso_part,
    moments,
    read_optimum,
)
from ...checks.curved import bridge_margin, bridge_stays_zero, enclose_bridge
from ...errors import InputError, UndecidedError
from ...exact.linalg import identity
from ...exact.numbers import Array
from ...exact.values import Rational, Value
from ...gate import proved
from ...rows.data import Data, Intercept, read_penalty
from .check import Bridge
from .solve_penalties import Power

MAX_Q = 32


@proved(Bridge)
def bridge(
    X: Any,
    y: Any,
    lam: Any,
    q: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
    optimum: Optimum = "best",
) -> CurvedFit:
    """Minimise ``½‖y − Xb‖² + lam·Σ |bⱼ|^q``.

    If ``q < 1`` the answer may be only a local minimiser; ``is_global`` says which it is.
    ``optimum="global"`` refuses such a problem.

    >>> bridge([1], [4], 1, 3).coef  # b + 3b² = 4
    ≈[1.]
    >>> fit = bridge([[1, 0], [0, 1]], ["17/4", 1], 1, "1/2")  # b + 1/(2√b) = 17/4
    >>> fit.coef, fit.is_global
    (≈[4., 0.], True)
    """
    data = Data.read(X, y, weights, intercept)
    penalty, power = read_penalty("lam", lam), read_penalty("q", q)
    if not 0 < power <= MAX_Q:
        raise InputError(f"q must be above 0 and at most {MAX_Q}, not {q}")
    insist = read_optimum(optimum) == "global"

    def solve(columns: Array, k: int) -> Part:
        G, c = moments(data, columns, k)
        if positive and not (c > 0).any():
            c = 0 * c  # either way b = 0
        if not penalty or power == 1:
            return lasso_part(G, c, penalty, bool(positive))
        if not c.any():
            return Part(Rational(c))
        if power == 2:
            return lasso_part(G + 2 * penalty * identity(len(c)), c, 0, bool(positive))
        if power > 1:
            return Part(_from(G, c, penalty, power, bool(positive), 0 * c))
        return _concave(G, c, penalty, power, bool(positive), insist)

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
        if (margin := bridge_margin(G[0, 0], c[0], lam, q)) <= 0:
            return Part(zero, unique=margin < 0)
        return Part(_from(G, c, lam, q, positive, plain))
    if bridge_stays_zero(G, c @ plain / 2, lam, q):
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
