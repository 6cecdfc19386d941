"""The adaptive lasso, whose penalties are irrational when its exponent is a fraction."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ....algorithms.convex import ConvexSolution, convex_fit
from ....algorithms.fit import Solution, with_intercept
from ....enclosures.minimisers import enclose_lasso
from ....errors import UndecidedError
from ....exact.linalg import identity, solve, zeros
from ....exact.numbers import Array
from ....exact.values import Enclosed, Value, dyadic, elementwise, symbolic
from ....rows.data import Data
from ....rows.terms import Terms

MAX_EAGER = 500
"""Past this ``p²·nu`` the fractions take seconds, so the answer is enclosed first."""

_BITS = 128

_SIGN_BITS = (128, 512, 2048)


def adaptive_lasso(data: Data, lam: fmpq, nu: fmpq, positive: bool) -> "ConvexSolution | Enclosure":
    sizes = abs(solve(data.moments.xx, data.moments.xy))
    if nu.denominator > 1 or len(sizes) ** 2 * nu > MAX_EAGER:
        return Enclosure(data, sizes, lam, nu, positive)
    l1 = elementwise(lambda size: size and lam / size ** int(nu), sizes)
    return convex_fit(data, Terms(l1, fmpq(0), positive, sizes != 0))


@dataclass(frozen=True, eq=False)
class Enclosure(Solution):
    """The lasso is solved exactly at the midpoints of balls that hold the penalties.

    The objective is strongly convex, so the true solution is within a proven distance, even on a
    knot.
    """

    _sizes: Array
    _lam: fmpq
    _nu: fmpq
    _positive: bool

    unique = True

    @cached_property
    def coef(self) -> Value:
        return with_intercept(
            self.data, Enclosed(self._sizes.shape, self._slopes, self._expression)
        )

    @cached_property
    def nearby(self) -> ConvexSolution:
        with ctx.workprec(_BITS):
            return self._at(self._penalties())

    def _penalties(self) -> Array:
        return elementwise(
            lambda size: self._lam / arb(size) ** arb(self._nu) if size else arb(0), self._sizes
        )

    def _at(self, penalties: Array) -> ConvexSolution:
        l1 = elementwise(lambda ball: dyadic(ball.mid()), penalties)
        return convex_fit(self.data, Terms(l1, fmpq(0), self._positive, self._sizes != 0))

    def _slopes(self) -> Array:
        """Enclose the slopes at Arb's working precision. One that is proved zero is exact."""
        moments, penalties = self.data.moments, self._penalties()
        near = (self.nearby if ctx.prec == _BITS else self._at(penalties)).slopes
        allowed = self._sizes != 0
        return enclose_lasso(moments.xx, moments.xy, penalties, self._positive, allowed, near)

    def _expression(self) -> Any:
        """Prove the signs, and solve the active equations with the penalties as symbols."""
        for bits in _SIGN_BITS:
            with ctx.workprec(bits):
                balls = self._slopes()
                if ((balls > 0) | (balls < 0) | (balls == 0)).all():
                    break
        else:
            raise UndecidedError(f"a sign is still open at {bits} bits: lam may be on a knot")
        moments, signs = self.data.moments, 1 * (balls > 0) - (balls < 0)
        slopes = elementwise(symbolic, zeros(*signs.shape))
        for k, active in enumerate(signs.T != 0):
            G, c, sizes = (
                moments.xx[np.ix_(active, active)],
                moments.xy[active, k],
                self._sizes[active, k],
            )
            inverse, c, sizes = (
                elementwise(symbolic, a) for a in (solve(G, identity(len(G))), c, sizes)
            )
            pushes = signs[active, k] * symbolic(self._lam) / sizes ** symbolic(self._nu)
            slopes[active, k] = inverse @ (c - pushes)
        return slopes
