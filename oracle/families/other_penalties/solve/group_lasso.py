"""The group lasso.

With ``M_g = X_g X_gᵀ/p_g``, each minimiser has ``b_g = t_g·X_gᵀr`` for some ``t_g ≥ 0``, which is
zero unless ``rᵀM_g r = λ²``. So if one ``M`` is a combination of others, with coefficients that add
up to 1, the groups can tie for any ``y``. Duplicated columns do that. Such a group is left at zero.
"""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ....algorithms.active_set import is_unique, minimise
from ....algorithms.roots import FIRST_BITS, Root, descend, middle
from ....enclosures.minimisers import enclose_group_lasso
from ....errors import UndecidedError
from ....exact.derived import derived
from ....exact.linalg import identity, product, solve, zeros
from ....exact.numbers import Array, rational
from ....exact.values import Rational, Value, dyadic, elementwise, length
from ....rows.data import Data
from . import Part, Parts, fit_apart, lasso_part, moments
from .penalties import Groups


def fit(data: Data, positive: bool, lam: fmpq, labels: Array) -> Parts:
    def solve(columns: Array, k: int) -> Part:
        blocks = [np.flatnonzero(labels[columns] == g) for g in sorted(set(labels[columns]))]
        return _Part(*moments(data, columns, k), blocks, lam, positive).solve()

    return fit_apart(data, solve, labels[:, None] == labels)


@dataclass(frozen=True, eq=False)
class _Part:
    G: Array
    c: Array
    blocks: list[Array]
    lam: fmpq
    positive: bool

    def solve(self) -> Part:
        G, c, blocks = self.G, self.c, self.blocks
        if not self.lam or len(blocks) == len(c):
            return lasso_part(G, c, self.lam, self.positive)
        singles, b = np.array([block[0] for block in blocks if len(block) == 1], int), zeros(len(c))
        lasso = lasso_part(G[np.ix_(singles, singles)], c[singles], self.lam, self.positive)
        b[singles] = lasso.slopes.entries()
        if exact := self._if_optimal(b):
            return exact
        held = np.zeros(len(c), bool)
        K = self._inner_products(held)
        with suppress(UndecidedError):
            return self._without(_copies(K), held)
        with ctx.workprec(2 * FIRST_BITS):  # other ties are seen only near a minimiser
            b = descend(G, c, Groups(blocks, self.lam), self.positive, middle(0 * c))
            pulls = c - G @ b
            t = np.array([dyadic((length(b[i]) * arb(len(i)).sqrt()).mid()) for i in blocks])
        if exact := self._if_optimal(self._with_pulls(elementwise(_short_fraction, pulls))):
            return exact  # the groups may tie by chance, for this y alone
        held = (pulls < -self.lam / 2**60) & self.positive
        return self._without(_combinations(self._inner_products(held), t), held)

    def _without(self, tied: dict[int, Array], held: Array) -> Part:
        """Leave the tied groups at zero. Each has its ``M`` as a combination of the others."""
        blocks = self.blocks
        slopes = self._enclose([block for g, block in enumerate(blocks) if g not in tied])
        balls = slopes.entries(FIRST_BITS)
        # Only short binary fractions can lie halfway between two floats, and defeat rounding.
        if exact := self._if_optimal(elementwise(_shortened, balls)):
            return exact
        active = np.array([(balls[block] != 0).any() for block in blocks])
        idle = np.array([(balls[block] == 0).all() for block in blocks])
        signs_hold = ((self.c[held] - self.G[held] @ balls) < 0).all()
        if not (signs_hold and all(active[mix < 0].all() for mix in tied.values())):
            raise UndecidedError("lam is too near a knot of groups that tie")
        return Part(slopes, unique=all(idle[mix > 0].any() for mix in tied.values()))

    def _along(self, pulls: Array) -> tuple[Array, tuple[Array, Array, Array, Array]]:
        """Return ``X_gᵀr`` for each tight group, in columns, and the lasso that the ``t`` solve."""
        tight = [block for block in self.blocks if self._excess(pulls, block) == 0]
        U = zeros(len(pulls), len(tight))
        for i, block in enumerate(tight):
            U[block, i] = self._upward(pulls[block])
        costs, bounded = (U * U).sum(axis=0), np.full(len(tight), True)
        return U, (product(U.T, product(self.G, U)), self.c @ U, costs, bounded)

    def _upward(self, pulls: Array) -> Array:
        return pulls * (1 * (pulls > 0)) if self.positive else pulls

    def _excess(self, pulls: Array, block: Array) -> Any:
        return sum(self._upward(pulls[block]) ** 2) - self.lam**2 * len(block)

    def _if_optimal(self, b: Array) -> Part | None:
        pulls = self.c - self.G @ b
        if any(self._excess(pulls, block) > 0 for block in self.blocks):
            return None
        U, programme = self._along(pulls)
        t = b @ U / programme[2]
        if (t < 0).any() or (U @ t != b).any():
            return None
        return Part(Rational(b), is_unique(*programme, t))

    def _inner_products(self, held: Array) -> Array:
        """Return those of the ``M``, without the columns that ``b ≥ 0`` holds at zero."""
        G = self.G
        squares, shares = G * G, zeros(len(G), len(self.blocks))
        if self.positive:  # (xᵀr)₊² is a multiple of another such only if the columns are parallel
            squares[(G < 0) | (squares != np.outer(G.diagonal(), G.diagonal()))] = fmpq(0)
        for g, block in enumerate(self.blocks):
            shares[block[~held[block]], g] = fmpq(1, len(block))
        return product(shares.T, product(squares, shares))

    def _with_pulls(self, pulls: Array) -> Array:
        """Return a minimiser, if these fractions are the ``Xᵀr`` that all minimisers share."""
        U, programme = self._along(pulls)
        b: Array = U @ minimise(*programme) + zeros(len(pulls))
        return b

    def _enclose(self, kept: list[Array]) -> Value:
        """Enclose the only minimiser that uses no other groups."""
        columns = np.concatenate(kept)
        blocks = np.split(np.arange(len(columns)), np.cumsum([*map(len, kept[:-1])], dtype=int))
        G, c = self.G[np.ix_(columns, columns)], self.c[columns]
        search = partial(descend, G, c, Groups(blocks, self.lam), self.positive)
        prove = partial(enclose_group_lasso, G, c, blocks, self.lam, self.positive)

        def spread(values: Array) -> Array:
            slopes = zeros(len(self.c))
            slopes[columns] = values
            return slopes

        return derived(spread, Root(search, prove, zeros(len(c))))


def _copies(K: Array) -> dict[int, Array]:
    """Return the groups whose ``M`` is that of an earlier one."""
    rows, units = K.tolist(), identity(len(K))
    return {g: units[rows.index(row)] for g, row in enumerate(rows) if rows.index(row) < g}


def _combinations(K: Array, t: Array) -> dict[int, Array]:
    """Write ``Σ t_g M_g`` with independent ``M``. Return the groups that tie with those."""
    used, mixes = np.flatnonzero(t), zeros(*K.shape)
    among = K[np.ix_(used, used)]
    basis = used[minimise(among, among @ t[used], zeros(len(used)), t[used] > 0) != 0]
    mixes[basis] = solve(K[np.ix_(basis, basis)], K[basis])
    return {
        g: mix
        for g, mix in enumerate(mixes.T)
        if g not in basis and mix.sum() == 1 and K[g] @ mix == K[g, g]
    }


def _shortened(ball: arb | fmpq) -> fmpq:
    """Round to about 100 bits, or to zero if the ball holds it."""
    if isinstance(ball, fmpq) or ball.contains(0):
        return fmpq(0)
    mantissa, exponent = ball.mid().man_exp()
    unit = fmpq(2) ** (int(exponent) + mantissa.bit_length() - 100)
    return (dyadic(ball.mid()) / unit + fmpq(1, 2)).floor() * unit


def _short_fraction(ball: arb) -> fmpq:
    point = dyadic(ball.mid())
    return rational(Fraction(int(point.p), int(point.q)).limit_denominator(2**80))
