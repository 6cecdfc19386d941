"""The adaptive lasso, whose penalties are irrational when its exponent is a fraction."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ...algorithms.convex import ConvexFit, Terms, convex_fit
from ...algorithms.least_norm import Ranked
from ...algorithms.separable import with_intercept
from ...errors import InputError, UndecidedError
from ...exact.linalg import identity, solve, zeros
from ...exact.numbers import Array
from ...exact.values import Enclosed, Value, dyadic, elementwise, symbolic
from ...gate import proved
from ...rows.data import Data, Intercept, read_penalty
from . import check_adaptive as proofs

MAX_NU = 32
"""The length of the exact penalties grows in proportion to ``nu``."""
MAX_EAGER = 500
"""Past this ``p²·nu`` the fractions take seconds, so the answer is enclosed first."""
_BITS = 128
_SIGN_BITS = (128, 512, 2048)


@proved(proofs.AdaptiveLasso)
def adaptive_lasso(
    X: Any,
    y: Any,
    lam: Any,
    nu: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
) -> "ConvexFit | EnclosedLasso":
    """Minimise ``½‖y − Xb‖² + lam·Σ |bⱼ|/|aⱼ|^nu``, where ``a`` is the least-squares fit.

    ``bⱼ = 0`` where ``aⱼ = 0``. ``positive`` constrains ``b``, and not ``a``.

    >>> adaptive_lasso([[1, 0], [0, 1]], [2, -1], 1, 1).coef
    [3/2, 0]
    >>> adaptive_lasso([[1, 0], [0, 1]], [2, "1/2"], 1, "1/2").coef.exact.T
    Matrix([[2 - sqrt(2)/2, 0]])
    """
    data = Data.read(X, y, weights, intercept)
    penalty, exponent = read_penalty("lam", lam), read_penalty("nu", nu)
    if not 0 < exponent <= MAX_NU:
        raise InputError(f"nu must be above 0 and at most {MAX_NU}, not {nu}")
    pilot = convex_fit(data, Terms.even(data))
    if not pilot.unique:
        raise InputError(
            f"the adaptive lasso needs independent columns, but the design has {len(pilot.coef)} "
            f"and its rank is {pilot.rank}"
        )
    sizes = abs(pilot.coef.entries().reshape(pilot.rank, -1)[data.slopes])
    if exponent.denominator > 1 or len(sizes) ** 2 * exponent > MAX_EAGER:
        return EnclosedLasso(data, sizes, penalty, exponent, bool(positive))
    power = int(exponent.numerator)
    l1 = elementwise(lambda size: size and penalty / size**power, sizes)
    return convex_fit(data, Terms(l1, fmpq(0), bool(positive), sizes != 0))


@dataclass(frozen=True, eq=False, repr=False)
class EnclosedLasso(Ranked):
    """The adaptive lasso at a fractional ``nu``, or with very long fractions.

    It is solved exactly at the midpoints of balls that hold the penalties. The objective is
    strongly convex, so the true solution is within a proven distance, even on a knot.
    """

    data: Data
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
    def nearby(self) -> ConvexFit:
        """The exact fit for penalties that are rounded to about 38 digits."""
        with ctx.workprec(_BITS):
            return self._at(self._penalties())

    def _penalties(self) -> Array:
        return elementwise(
            lambda size: self._lam / arb(size) ** arb(self._nu) if size else arb(0), self._sizes
        )

    def _at(self, penalties: Array) -> ConvexFit:
        l1 = elementwise(lambda ball: dyadic(ball.mid()), penalties)
        fit = convex_fit(self.data, Terms(l1, fmpq(0), self._positive, self._sizes != 0))
        proofs.Nearby(fit, self._positive)
        return fit

    def _slopes(self) -> Array:
        """Enclose the slopes at Arb's working precision. One that is proved zero is exact."""
        data, penalties = self.data, self._penalties()
        fit = self.nearby if ctx.prec == _BITS else self._at(penalties)
        near = fit.coef.entries().reshape(len(fit.coef), -1)[data.slopes]
        balls = proofs.enclose(data.moments.xx, data.moments.xy, penalties, self._positive, near)
        balls[self._sizes == 0] = fmpq(0)
        return balls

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

    def __repr__(self) -> str:
        return f"EnclosedLasso(coef={self.coef!r})"
