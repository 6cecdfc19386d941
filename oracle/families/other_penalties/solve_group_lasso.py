"""The group lasso."""

from functools import partial
from typing import Any

import numpy as np
from flint import arb, fmpq

from ...algorithms.active_set import is_unique
from ...algorithms.roots import FIRST_BITS, Root, descend
from ...algorithms.separable import CurvedFit, Part, fit_apart, lasso_part, moments
from ...checks.curved import enclose_group_lasso, is_group_optimal
from ...errors import InputError, UndecidedError
from ...exact.derived import derived
from ...exact.linalg import product, zeros
from ...exact.numbers import Array, array, matrix, rationals, unpack
from ...exact.values import Rational, Value, dyadic, elementwise
from ...gate import proved
from ...rows.data import Data, Intercept, read_penalty
from .check import GroupLasso
from .solve_penalties import Groups


@proved(GroupLasso)
def group_lasso(
    X: Any,
    y: Any,
    groups: Any,
    lam: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
) -> CurvedFit:
    """Minimise ``½‖y − Xb‖² + lam·Σ √p_g ‖b_g‖``. ``groups`` numbers or names each column's group.

    >>> group_lasso(np.eye(3), [3, 3, 1], [0, 0, 1], 2).coef
    [1, 1, 0]
    >>> group_lasso(np.eye(2), [2, 0], [7, 7], 1).coef  # 2 − √2
    ≈[0.58578644, 0.        ]
    """
    data, penalty = Data.read(X, y, weights, intercept), read_penalty("lam", lam)
    labels = unpack("groups", groups)
    if not all(isinstance(label, str) for label in labels.flat):
        labels = rationals(array("groups", groups))
    if labels.shape != data.X.shape[1:]:
        raise InputError(f"X has {data.X.shape[1]} columns but groups has shape {labels.shape}")

    def solve(columns: Array, k: int) -> Part:
        blocks = [np.flatnonzero(labels[columns] == g) for g in sorted(set(labels[columns]))]
        return _solve(*moments(data, columns, k), blocks, penalty, bool(positive))

    return fit_apart(data, solve, labels[:, None] == labels)


def _solve(G: Array, c: Array, blocks: list[Array], lam: fmpq, positive: bool) -> Part:
    if not lam or len(blocks) == len(c):
        return lasso_part(G, c, lam, positive)
    if rational := _singles_alone(G, c, blocks, lam, positive):
        return rational
    kept, twinned = _without_twins(G, blocks, positive)
    columns = np.concatenate(kept)
    packed = np.split(
        np.arange(len(columns)), np.cumsum([len(block) for block in kept[:-1]], dtype=int)
    )
    root = _enclose(G[np.ix_(columns, columns)], c[columns], packed, lam, positive)

    def spread(values: Array) -> Array:
        slopes = zeros(len(c))
        slopes[columns] = values
        return slopes

    slopes = derived(spread, root)
    shared = slopes.entries(FIRST_BITS)[twinned]
    if not (unique := bool((shared == 0).all())) and not (shared != 0).any():
        raise UndecidedError("lam is too near the knot of two equivalent groups")
    return Part(slopes, unique)


def _singles_alone(
    G: Array, c: Array, blocks: list[Array], lam: fmpq, positive: bool
) -> Part | None:
    """Return the lasso on the groups of one column, if it leaves the other groups at zero."""
    singles = np.array([block[0] for block in blocks if len(block) == 1], int)
    lasso = lasso_part(G[np.ix_(singles, singles)], c[singles], lam, positive)
    b = zeros(len(c))
    b[singles] = lasso.slopes.entries()
    if not is_group_optimal(G, c, blocks, lam, positive, b):
        return None
    # A group that is on its knot may stand in for the singles. Each minimiser has b_g = t·X_gᵀr
    # with t ≥ 0, at a cost of t‖X_gᵀr‖², so that the t solve a lasso.
    pulls = c - G @ b
    pulls[(pulls < 0) & positive] = fmpq(0)
    tight = [block for block in blocks if pulls[block] @ pulls[block] == lam * lam * len(block)]
    U = zeros(len(c), len(tight))
    for i, block in enumerate(tight):
        U[block, i] = pulls[block]
    costs = (U * U).sum(axis=0)
    programme = product(U.T, product(G, U)), c @ U, costs, np.full(len(tight), True)
    return Part(Rational(b), is_unique(*programme, b @ U / costs))


def _without_twins(G: Array, blocks: list[Array], positive: bool) -> tuple[list[Array], Array]:
    """Keep one of any groups that give the same fits at the same cost, and mark those kept.

    Such groups have the same ``X_g X_gᵀ/p_g`` or, with ``positive``, the same columns.
    """
    twinned = np.zeros(len(G), bool)
    if matrix(G).rank() == len(G):
        return blocks, twinned
    first: dict[tuple[Any, ...], Array] = {}
    for block in blocks:
        rows = G[block]
        traits = sorted(map(tuple, rows)) if positive else (product(rows.T, rows) / len(block)).flat
        twin = first.setdefault(tuple(traits), block)
        twinned[twin] = twin is not block
    return list(first.values()), twinned


def _enclose(G: Array, c: Array, blocks: list[Array], lam: fmpq, positive: bool) -> Value:
    """Return the only minimiser, in fractions if they are short and binary.

    Those alone can lie halfway between two floats, where no enclosure could be rounded.
    """
    root = Root(
        partial(descend, G, c, Groups(blocks, lam), positive),
        partial(enclose_group_lasso, G, c, blocks, lam, positive),
        zeros(len(c)),
    )
    short = elementwise(_shortened, root.entries(FIRST_BITS))
    if is_group_optimal(G, c, blocks, lam, positive, short):
        return Rational(short)
    return root


def _shortened(ball: arb | fmpq) -> fmpq:
    """Round to about 100 bits, or to zero if the ball holds it."""
    if isinstance(ball, fmpq) or ball.contains(0):
        return fmpq(0)
    mantissa, exponent = ball.mid().man_exp()
    unit = fmpq(2) ** (int(exponent) + mantissa.bit_length() - 100)
    return (dyadic(ball.mid()) / unit + fmpq(1, 2)).floor() * unit
