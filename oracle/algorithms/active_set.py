"""The exact minimiser of ``½bᵀGb − cᵀb + Σ penaltiesⱼ|bⱼ|``, with some ``bⱼ ≥ 0``.

This is Lawson and Hanson's method with a sign for each column. The active columns are always
independent. Each round lowers the objective and ends at the minimum for its set of signs, so
no set comes twice, and the method ends whatever the ties and the rank. It runs first in
floats, which proves nothing, and then in fractions from the signs that the floats suggest.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..errors import InputError
from ..exact.linalg import independent_columns, product, solve, zeros
from ..exact.numbers import Array, Floats, rationals
from ..exact.rounding import rounded

_JITTER = 2.0**-44
"""Added to the unit diagonal in floats, where rounding blurs the rank."""
_BLOCK_ROUNDS = 8
"""Rounds in floats that change every sign at once. They often end at the answer, but can cycle."""


def minimise(
    G: Array, c: Array, penalties: Array, lower_zero: Array, guess: Array | None = None
) -> Array:
    """Return a minimiser whose non-zero entries belong to independent columns.

    ``G`` is positive semidefinite, of any rank, and no penalty is negative. ``bⱼ ≥ 0`` where
    ``lower_zero`` is true. Only the signs of ``guess`` are used, and a bad one costs only time.
    Raises InputError if there is no minimum, which cannot be if ``c`` is in the range of ``G``.

    >>> G, c, ones = np.array([[2.0, 1], [1, 2]]), np.array([4.0, -1]), np.ones(2)
    >>> minimise(G, c, ones, np.array([False, False])).tolist()
    [2, -1]
    >>> minimise(G, c, ones, np.array([False, True])).tolist()
    [3/2, 0]
    """
    G, c, penalties = rationals(G), rationals(c), rationals(penalties)
    if guess is None:
        lower = rounded(G[triangle := np.tri(len(c), dtype=bool)])  # half the work
        floats = np.empty(G.shape)
        floats[triangle] = floats.T[triangle] = lower
        guess = approximate(floats, rounded(c), rounded(penalties), lower_zero)
    signs = _signs(guess, lower_zero)
    programme = _Programme(G, c, penalties, lower_zero, solve, product)
    try:
        *_, b = programme.descend(zeros(len(c)), signs)
    except ZeroDivisionError:  # the guess names dependent columns
        active = np.flatnonzero(signs)
        independent, _ = independent_columns(G[np.ix_(active, active)])
        signs[np.delete(active, independent)] = 0
        *_, b = programme.descend(zeros(len(c)), signs)
    return b


def is_unique(G: Array, c: Array, penalties: Array, lower_zero: Array, b: Array) -> bool:
    """Whether the minimiser ``b`` is the only one.

    The others are ``b + d`` with ``Gd = 0``, where ``d`` may move a zero ``bⱼ`` only if its
    pull ``(c − Gb)ⱼ`` just meets the penalty, and only in the direction of that pull.

    >>> G, c, ones = np.ones((2, 2)), np.array([3.0, 3]), np.ones(2)
    >>> is_unique(G, c, ones, np.array([False, False]), np.array([2.0, 0]))
    False
    """
    G, penalties = rationals(G), rationals(penalties)
    pull = rationals(c) - product(G, b[:, None])[:, 0]
    free = (b != 0) | ((penalties == 0) & ~lower_zero)
    if independent_columns(G[np.ix_(free, free)])[1].size:
        return False
    tied = ~free & (np.where(lower_zero, pull, abs(pull)) == penalties)
    moving = free | tied
    signs, e = np.where(pull < 0, -1, 1)[moving], rationals(1.0 * tied[moving])
    # With d ≥ 0 where tied, dᵀGd + (eᵀd − 1)² has the minimum 1 − eᵀd: zero if such a d exists.
    lifted = G[np.ix_(moving, moving)] * np.outer(signs, signs) + np.outer(e, e)
    return bool(e @ minimise(lifted, e, 0 * e, tied[moving]) != 1)


def approximate(G: Floats, c: Floats, penalties: Floats, lower_zero: Array) -> Floats:
    """Return a guess at the minimiser, in floats and with no guarantee."""
    b = np.zeros(len(c))
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError, InputError):
        G = G + np.diag(_JITTER * G.diagonal())
        programme = _Programme(G, c, penalties, lower_zero, np.linalg.solve, np.matmul)
        signs = np.zeros(len(c), int)
        for _ in range(_BLOCK_ROUNDS):
            z = c - G @ b + G.diagonal() * b
            before, signs = signs, _signs(z * (abs(z) > penalties), lower_zero)
            if (signs == before).all():
                return b
            b = programme.solved(signs != 0, c - signs * penalties)
        if np.isfinite(b).all():
            *_, b = islice(programme.descend(np.zeros(len(c)), signs), 4 * len(c) + 1)
    return b


def _signs(values: Array, lower_zero: Array) -> Array:
    signs: Array = (values > 0).astype(int) - ((values < 0) & ~lower_zero)
    return signs


@dataclass(frozen=True, eq=False)
class _Programme:
    """The problem, with the linear algebra for its kind of number."""

    G: Array
    c: Array
    penalties: Array
    lower_zero: Array
    solve: Callable[[Array, Array], Array]
    product: Callable[[Array, Array], Array]

    def descend(self, b: Array, signs: Array) -> Iterator[Array]:
        """Start at ``b = 0``, and yield the minimum for each set of signs. The last is optimal."""
        signs = signs.copy()
        while True:
            b = self._settle(b, signs)
            yield b
            active, idle = np.flatnonzero(signs), np.flatnonzero(signs == 0)
            pull = self.c[idle] - self.product(self.G[idle][:, active], b[active, None])[:, 0]
            gain = np.where(self.lower_zero[idle], pull, abs(pull)) - self.penalties[idle]
            if not (gain > 0).any():
                return
            best = gain.argmax()
            j, sign = idle[best], 1 if pull[best] > 0 else -1
            # Along this direction column j enters, and the active ones stay stationary.
            direction = self.solved(active, -sign * self.G[:, j])
            direction[j] += sign
            curvature = sign * (self.G[j] @ direction)
            signs[j] = sign
            b = self._move(b, signs, direction, gain[best] / curvature if curvature > 0 else None)

    def _settle(self, b: Array, signs: Array) -> Array:
        """Go to the minimum for ``signs``, dropping each column that reaches zero on the way."""
        for _ in range(len(b) + 1):  # each pass but the last drops a column
            target = self.solved(signs != 0, self.c - signs * self.penalties)
            if not (self._signed & (signs * target < 0)).any():
                break
            b = self._move(b, signs, target - b, 1)
        signs[target == 0] = 0  # so that the next step has room, and lowers the objective
        return target

    def _move(self, b: Array, signs: Array, direction: Array, length: Any) -> Array:
        """Go ``length``, which None makes endless, or until a column reaches zero and leaves."""
        falling = np.flatnonzero(self._signed & (signs * direction < 0))
        room = -b[falling] / direction[falling]
        if len(room) and (length is None or room.min() < length):
            length = room.min()
        if length is None:
            raise InputError("the objective has no minimum")
        signs[falling[room == length]] = 0
        moved: Array = (b + length * direction) * abs(signs)
        return moved

    def solved(self, active: Array, right: Array) -> Array:
        """Solve the equations of the active columns, with zeros elsewhere."""
        b = 0 * self.c
        b[active] = self.solve(self.G[active][:, active], right[active, None])[:, 0]
        return b

    @property
    def _signed(self) -> Array:
        """The columns that cannot pass through zero without a change in the equations."""
        signed: Array = self.lower_zero | (self.penalties > 0)
        return signed
