"""Comparisons of fractions and balls that pass only on proof.

Fractions must be equal. Balls must overlap, and be narrow enough to prove that the two sides agree
to ``AGREED_BITS``. A ball that is wider, infinite or NaN raises UndecidedError.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from ..errors import UndecidedError, require
from ..exact.numbers import Array, matrix
from ..exact.values import MAX_QUESTION_BITS, Deferred, Value
from .matrices import as_balls, doubtful_pivot, is_exact, semidefinite

AGREED_BITS = 60
TOLERANCE = arb(2) ** -AGREED_BITS

BOUNDS_BITS = 256
"""Up to this precision, the bounds on a fraction serve in its place beside balls."""


def entries(value: Value, beside: Array | None = None) -> Array:
    """Return the entries of a checked field, for a comparison with the claim ``beside``."""
    if beside is not None and ctx.prec <= BOUNDS_BITS and not is_exact(beside):
        while isinstance(value, Deferred) and not value.bounds:
            value = value.found
        if isinstance(value, Deferred) and not any(0 in x for x in value.balls().flat):
            return value.balls()
    return value.entries(ctx.prec)


def same(got: Any, due: Any, claim: str) -> None:
    """Require one shape, and equal entries. None, for no value, is the same only as None."""
    require((got is None) == (due is None), claim)
    got, due = np.asarray(got, object), np.asarray(due, object)
    require(got.shape == due.shape, claim)
    pairs = [(a, b) for a, b in zip(got.flat, due.flat, strict=True) if not _equal(a, b)]
    if pairs:
        require(all(isinstance(a, arb) or isinstance(b, arb) for a, b in pairs), claim)
        gaps = [a - b for a, b in pairs]
        require(all(0 in gap for gap in gaps), claim)
        _require_narrow(gaps, [_size(a) or _size(b) or None for a, b in pairs], due, claim)


def same_product(a: Array, b: Array, due: Array, claim: str) -> None:
    """Require ``a @ b = due``, with no loop over the entries. Balls are held to the largest."""
    require(due.shape == (len(a), b.shape[1]) and a.shape[1] == len(b), claim)
    try:
        require(matrix(a) * matrix(b) == matrix(due), claim)
    except TypeError:
        gaps = as_balls(a) * as_balls(b) - as_balls(due)
        require(gaps.overlaps(arb_mat(*due.shape)), claim)
        sums = (gaps * as_balls(np.ones((b.shape[1], 1)))).entries()  # their radii add up
        _require_narrow(sums, [None] * len(sums), due, claim)


def at_most(low: Any, high: Any, claim: str) -> None:
    """Require ``low ≤ high`` of each entry."""
    for a, b in np.broadcast(np.asarray(low, object), np.asarray(high, object)):
        if not a <= b:
            same(a, b, claim)


def require_semidefinite(M: Array, size: Any, claim: str) -> None:
    """Require that no eigenvalue is negative. For balls, ``size`` is the scale of the entries."""
    if is_exact(M):
        return require(semidefinite(M), claim)
    pivot = doubtful_pivot(M + np.diag(np.full(len(M), TOLERANCE, object) * size))
    if pivot is not None:
        require(not pivot < 0, claim)
        raise _too_wide(claim)
    return None


def proved_just_if(got: bool, prove: Callable[[], bool], bits: int, claim: str) -> None:
    """Require a proof of a true flag at some precision, and none of a false one at ``bits``."""
    while True:
        with ctx.workprec(bits):
            proved = prove()
        if proved or not got or bits >= MAX_QUESTION_BITS:
            return same(got, proved, claim)
        bits *= 4


def _equal(a: Any, b: Any) -> bool:
    """For balls ``==`` means proved equal, and ``!=`` is not its opposite."""
    return bool(a == b)


def _size(x: Any) -> float | arb:
    """Return a lower bound on ``|x|``, which is false if ``x`` may be zero."""
    size = arb(x).abs_lower()
    return size if size > 0 else 0


def _require_narrow(gaps: list[arb], sizes: list[Any], due: Array, claim: str) -> None:
    """An entry that has no size of its own is held to the largest that is due, or else to 1."""
    if any(size is None for size in sizes):
        largest = [abs(due).max(initial=0)] if due.dtype == float else due.flat
        usual = max(map(_size, largest), default=0) or 1
        sizes = [usual if size is None else size for size in sizes]
    if not all(gap.rad() < TOLERANCE * size for gap, size in zip(gaps, sizes, strict=True)):
        raise _too_wide(claim)


def _too_wide(claim: str) -> UndecidedError:
    return UndecidedError(f"the enclosures are too wide, at {ctx.prec} bits, to show that {claim}")
