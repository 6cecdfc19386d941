"""The conditions of the bridge, whose penalty is ``λ Σ |bⱼ|^q``."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ....checks import fits
from ....checks.compare import require_semidefinite
from ....errors import UndecidedError, require
from ....exact.numbers import Array
from . import Part, Separable


@dataclass(frozen=True, eq=False)
class Bridge(Separable):
    lam: fmpq
    power: fmpq

    @property
    def _concave(self) -> bool:
        return bool(self.lam and self.power < 1)

    def accept(self, part: Part) -> None:
        sizes = abs(part.b)
        fits.stationary(part.b, part.pulls, map(self._slope, sizes), self.positive)
        if self._concave:
            used = sizes > 0
            if not (used | (sizes == 0)).all():
                raise UndecidedError("a coefficient is too near zero for its sign to be proved")
            G = part.G[used][:, used]
            bends = [(self.power - 1) * self._slope(size) / size for size in sizes[used]]
            hessian = G + np.diag(np.array(bends, object))
            require_semidefinite(hessian, G.diagonal(), "b is a local minimiser")
            require(len(part.b) > 1 or self.is_global(part, None), "one column's fit is global")

    def _slope(self, size: Any) -> Any:
        """Return the penalty's slope, or a bound on it if ``size`` may be zero."""
        lam, q = self.lam, self.power
        if not lam or q in (1, 2):
            return lam if q != 2 else 2 * lam * size
        if not size > 0 and (q < 1 or size == 0):
            return arb.pos_inf() if q < 1 else fmpq(0)
        return lam * q * (arb(size) if size > 0 else size.abs_upper()) ** arb(q - 1)

    def is_global(self, part: Part, witness: Any) -> bool:
        """With several columns, only zero is ever proved global. The witness is least squares."""
        if not self._concave:
            return True
        G, c, zero = part.G, self._reachable(part), bool((part.b == 0).all())
        if not c.any():
            return zero
        if len(c) == 1:
            return zero == (self._gain(part) <= 0)
        plain, q = witness.unpenalised[part.columns, part.output], self.power
        fits.optimal(G, c, 0 * c, np.full(len(c), self.positive), plain)
        # Dropping a slope of a global minimiser cannot pay, so ‖xⱼ‖²|bⱼ|^(2−q) ≥ 2λ(1 − q). If the
        # penalty on so large a slope exceeds all that least squares gains, there is none.
        with ctx.workprec(128):
            log_size = arb(2 * self.lam * (1 - q) / max(G.diagonal())).log() / (2 - q)
            stays = bool((log_size * q).exp() > c @ plain / (2 * self.lam))
        require(zero or not stays, "b = 0 where that is proved best")
        return stays

    def is_unique(self, part: Part) -> bool:
        if not self.lam or self.power == 1:
            return self.lasso_is_unique(part, self.lam)
        return not self._concave or len(part.b) > 1 or self._gain(part) != 0

    def _reachable(self, part: Part) -> Array:
        """With ``b ≥ 0`` and no positive pull, the fit is that of ``c = 0``."""
        return 0 * part.c if self.positive and not (part.c > 0).any() else part.c

    def _gain(self, part: Part) -> int:
        """For one column, return the sign of the most that any slope gains over zero.

        A slope ``b`` gains if ``λ < |c|b^(1−q) − ½‖x‖²b^(2−q)``, and ``peak`` maximises that side.
        """
        if not (c := abs(self._reachable(part)[0])):
            return -1
        square, rest = part.G[0, 0], 1 - self.power
        peak = 2 * c * rest / (square * (1 + rest))
        needed = self.lam / (c - square * peak / 2)
        if rest.q <= 1000 or peak == 1:
            gap = 1 - needed if peak == 1 else peak ** int(rest.p) - needed ** int(rest.q)
        else:
            with ctx.workprec(2048):
                gap = arb(peak) ** arb(rest) - needed
            if 0 in gap:
                raise UndecidedError("two local minima are too nearly level to be told apart")
        return int(gap > 0) - int(gap < 0)
