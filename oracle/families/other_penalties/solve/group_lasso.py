"""The group lasso.

With ``M_g = X_g X_gᵀ/p_g``, each minimiser has ``b_g = t_g·X_gᵀr`` for some ``t_g ≥ 0``, which is
zero unless ``rᵀM_g r = λ²``. So if one ``M`` is a combination of others, with coefficients that add
up to 1, the groups can tie for any ``y``. Duplicated columns do that. Such a group is left at zero.
"""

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
from ....exact.linalg import identity, product, rank_up_to, solve, zeros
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
        singular = rank_up_to(G, len(G)) < len(G)
        held = self._held_at_zero() if singular and self.positive else np.zeros(len(G), bool)
        tied = self._tied_groups(held) if singular else {}
        try:
            slopes = self._enclose([block for g, block in enumerate(blocks) if g not in tied])
        except UndecidedError:  # groups may also tie by chance, for this y alone
            if exact := self._if_optimal(self._from_rational_pulls()):
                return exact
            raise
        balls = slopes.entries(FIRST_BITS)
        # Only short binary fractions can lie halfway between two floats, and defeat rounding.
        if exact := self._if_optimal(elementwise(_shortened, balls)):
            return exact
        active = np.array([(balls[block] != 0).any() for block in blocks])
        idle = np.array([(balls[block] == 0).all() for block in blocks])
        signs_hold = ((c[held] - G[held] @ balls) < 0).all()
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

    def _held_at_zero(self) -> Array:
        """Mark the columns that seem to pull against ``b ≥ 0``. They add nothing to an ``M``."""
        with ctx.workprec(2 * FIRST_BITS):
            held: Array = self.c - self.G @ self._descend(self.blocks) < -self.lam / 2**60
        return held

    def _tied_groups(self, held: Array) -> dict[int, Array]:
        """Return the groups to leave at zero, each with its ``M`` as a combination of the rest."""
        G, count = self.G, len(self.blocks)
        squares, shares = G * G, zeros(len(G), count)
        if self.positive:  # (xᵀr)₊² is a multiple of another such only if the columns are parallel
            squares[(G < 0) | (squares != np.outer(G.diagonal(), G.diagonal()))] = fmpq(0)
        for g, block in enumerate(self.blocks):
            shares[block[~held[block]], g] = fmpq(1, len(block))
        K = product(shares.T, product(squares, shares))  # the inner products of the M
        first = {tuple(row): g for g, row in reversed(list(enumerate(K)))}
        units, distinct = identity(count), sorted(first.values())
        tied = {g: units[first[tuple(row)]] for g, row in enumerate(K) if g not in distinct}
        if rank_up_to(K, len(distinct)) < len(distinct) and (basis := self._vertex(K, distinct)):
            mixes = zeros(count, count)
            mixes[basis] = solve(K[np.ix_(basis, basis)], K[basis])
            for g, mix in enumerate(mixes.T):
                if g not in basis and mix.sum() == 1 and K[g] @ mix == K[g, g]:
                    tied[g] = mix
        return tied

    def _vertex(self, K: Array, distinct: list[int]) -> list[int]:
        """Return groups with independent ``M`` that seem to give the fit by themselves."""
        with ctx.workprec(2 * FIRST_BITS):
            b = self._descend([self.blocks[g] for g in distinct])
            t = np.array([dyadic((length(b[i]) * arb(len(i)).sqrt()).mid()) for i in self.blocks])
        used = np.flatnonzero(t)
        K, everywhere = K[np.ix_(used, used)], np.full(len(used), True)
        basis: list[int] = used[
            minimise(K, K @ t[used], zeros(len(used)), everywhere) != 0
        ].tolist()
        return basis

    def _descend(self, blocks: list[Array]) -> Array:
        return descend(self.G, self.c, Groups(blocks, self.lam), self.positive, middle(0 * self.c))

    def _from_rational_pulls(self) -> Array:
        """Guess that ``Xᵀr``, which all minimisers share, is short fractions."""
        with ctx.workprec(2 * FIRST_BITS):
            pulls = elementwise(_short_fraction, self.c - self.G @ self._descend(self.blocks))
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


def _shortened(ball: arb | fmpq) -> fmpq:
    """Round to about 100 bits, or to zero if the ball holds it."""
    if isinstance(ball, fmpq) or ball.contains(0):
        return fmpq(0)
    mantissa, exponent = ball.mid().man_exp()
    unit = fmpq(2) ** (int(exponent) + mantissa.bit_length() - 100)
    return (dyadic(ball.mid()) / unit + fmpq(1, 2)).floor() * unit


def _short_fraction(ball: arb) -> fmpq:
    middle = dyadic(ball.mid())
    return rational(Fraction(int(middle.p), int(middle.q)).limit_denominator(2**80))
