"""Piecewise linear paths, followed from knot to knot by trying every way to resolve a tie."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from .core.algebra import Array, identity, rank, signs, solve, zeros
from .core.answer import Answer
from .core.data import Data
from .core.inputs import at_most, number
from .penalised import degrees_of_freedom

__all__ = ["huber_path", "lar", "lasso_bound", "lasso_path", "linf_path", "stagewise_path"]

MAX_COLUMNS = 10


def lar(X: Any, y: Any, *, weights: Any = None, intercept: str = "none") -> Answer:
    """Follow least angle regression: every column with ``|cⱼ| = λ`` moves, and keeps it so.

    >>> lar([[1, 2], [0, 1]], [2, -1])
    Answer(lambdas=[3, 4/3, 0], coefs=[[0, 0], [0, 1/3], [4, -1]])
    """
    data = _read(X, y, weights, intercept, MAX_COLUMNS)
    return _path(data, _follow(data.G, data.S[:, 0], "lar"))


def lasso_path(
    X: Any, y: Any, *, weights: Any = None, intercept: str = "none", positive: bool = False
) -> Answer:
    """Minimise ``½‖r‖² + λ‖b‖₁`` at every ``λ``: as LAR, but ``bⱼ`` keeps the sign of ``cⱼ``.

    >>> lasso_path([[1, 2], [0, 1]], [2, -1]).lambdas
    [3, 4/3, 1, 1/3, 0]
    """
    data = _read(X, y, weights, intercept, MAX_COLUMNS)
    return _path(data, _follow(data.G, data.S[:, 0], "lasso", positive))


def stagewise_path(X: Any, y: Any, *, weights: Any = None, intercept: str = "none") -> Answer:
    """Follow FS₀: as LAR, but ``bⱼ`` only ever moves toward the sign of ``cⱼ``.

    >>> stagewise_path([[1, 2], [0, 1]], [2, -1]).lambdas
    [3, 4/3, 4/9, 0]
    """
    data = _read(X, y, weights, intercept, MAX_COLUMNS)
    return _path(data, _follow(data.G, data.S[:, 0], "stagewise"))


def linf_path(
    X: Any, y: Any, *, weights: Any = None, intercept: str = "none", positive: bool = False
) -> Answer:
    """Minimise ``½‖r‖² + λ‖b‖∞`` at every ``λ``.

    ``‖b‖∞`` is the least ``Σ aₖ`` for which ``b = Ca`` and ``a ≥ 0``, where the columns of ``C``
    are the corners of the unit box. So this is the positive lasso on ``XC``.

    >>> linf_path([[1, 2], [0, 1]], [2, -1])
    Answer(lambdas=[5, 5/7, 0], coefs=[[0, 0], [3/7, 3/7], [4, -1]])
    """
    data = _read(X, y, weights, intercept, columns=4)
    C = np.array([*itertools.product([1, 0 if positive else -1], repeat=data.p)], dtype=object).T
    knots = _follow(C.T @ data.G @ C, C.T @ data.S[:, 0], "lasso", positive=True)
    return _path(data, ((lam, C @ a) for lam, a in knots))


def huber_path(
    X: Any,
    y: Any,
    delta: Any,
    *,
    weights: Any = None,
    intercept: str = "none",
    positive: bool = False,
) -> Answer:
    """Minimise ``Σ wᵢρ(rᵢ) + λ‖b‖₁`` at every ``λ``, where ``ρ`` is Huber's loss.

    ``ρ(r)`` is the minimum over ``u`` of ``½(r − u)² + δ|u|``. So this is a lasso on ``[X I 1]``,
    in which the penalties of ``u`` stay at ``δw``, and that of the intercept at zero.

    >>> huber_path([[1]], [3], 1)
    Answer(lambdas=[1, 1, 0], coefs=[[0], [2], [3]])
    """
    data, delta = _read(X, y, weights, intercept, columns=4), number("delta", delta, above=0)
    at_most(8, data.n, "rows")
    X, y, w = (a[data.w != 0] for a in (data.X, data.Y[:, 0], data.w))
    level, i = zeros(1), int(data.has_intercept)
    if data.has_intercept:  # the sum of the clipped residuals is zero, and linear between kinks
        kinks = np.array(sorted({*(y - delta), *(y + delta)}))[:, None]
        level = _interpolate(-np.clip(y - kinks, -delta, delta) @ w, kinks, 0)
    u = y - level - np.clip(y - level, -delta, delta)
    A = np.hstack([X, identity(data.n), zeros(data.n, i) + 1])
    start, fixed = np.r_[zeros(data.p), u, level[:i]], np.r_[w * delta, zeros(i)]
    knots = _follow((A.T * w) @ A, (A.T * w) @ y, "lasso", positive, start, fixed)
    return _answer(data, [np.r_[[lam], data.beside(b[: data.p], b[-1])] for lam, b in knots])


def lasso_bound(
    X: Any, y: Any, t: Any, *, weights: Any = None, intercept: str = "none", positive: bool = False
) -> Answer:
    """Minimise ``‖r‖²`` subject to ``‖b‖₁ ≤ t``: follow the lasso's path until ``‖b‖₁ = t``.

    >>> fit = lasso_bound([[1, 2], [0, 1]], [2, -1], 1)
    >>> fit.coef, fit.lam
    ([1, 0], 1)
    """
    data, t = Data(X, y, weights, intercept, MAX_COLUMNS), number("t", t)

    def point(s: Array) -> Array:
        knots = np.array([[lam, *b] for lam, b in _follow(data.G, s, "lasso", positive)])
        return _interpolate(abs(knots[:, 1:]).sum(axis=1), knots, t)

    lam, B = np.split(data.slopes(point), [1])
    df = [
        degrees_of_freedom(data, b, 0, not (each or positive))
        for each, b in zip(lam[0], B.T, strict=True)
    ]
    return data.fit(B, lam=data.per_output(lam[0]), df=data.per_output(df))


def _follow(
    G: Array, s: Array, rule: str, positive: bool = False, b: Array = None, fixed: Array = ()
) -> Iterator[tuple[Any, Array]]:
    """Yield ``λ`` and ``b`` at each knot.

    Always ``|cⱼ| ≤ λ``, and only a column at that bound moves. The last
    coefficients may have ``fixed`` bounds in place of ``λ``.
    """
    b = zeros(len(s)) if b is None else b
    falls = np.r_[zeros(len(s) - len(fixed)) + 1, zeros(len(fixed))]  # how each bound moves with λ
    c = s - G @ b
    lam = max([0 * s[0], *(c if positive else abs(c))[falls == 1]])
    yield lam, b
    while lam:
        bound = falls * lam + np.r_[zeros(len(s) - len(fixed)), fixed]
        tied = (c == bound) | ((-c == bound) & ~(positive & (falls == 1)))
        free = {"lar": tied, "lasso": (b != 0) | (bound == 0), "stagewise": bound == 0}[rule]
        d, rate = _direction(G, signs(c), falls, free, tied & ~free)
        # Go on until λ or a coefficient reaches zero, or a correlation reaches its bound.
        gaps = np.r_[[lam], b, bound - c, bound + c]
        closing = np.r_[[rate], -d, falls * rate - G @ d, falls * rate + G @ d]
        step = min(gap / by for gap, by in zip(gaps, closing, strict=True) if gap * by > 0)
        lam, b, c = lam - step * rate, b + d * step, c - G @ d * step
        yield lam, b


def _direction(G: Array, sides: Array, falls: Array, free: Array, one_way: Array) -> Any:
    """Return the change ``d`` in ``b``, and the rate at which ``λ`` falls: zero in a jump.

    The columns that move keep their correlations at the bound, so ``Gd = rate·g`` on them, with
    ``g`` the signs of ``c``. The scale is ``gᵀd = 1``. Try every subset of the ``one_way`` columns,
    until each that moves goes toward its ``cⱼ``, and none that rests would pass its bound.
    """
    g, candidates = falls * sides, np.flatnonzero(one_way)
    most = rank(G) + 1  # some direction needs no more columns than this
    sizes = range(min(len(candidates), most), -1, -1)
    for chosen in (each for size in sizes for each in itertools.combinations(candidates, size)):
        A = [*np.flatnonzero(free), *chosen]
        system = np.block([[G[np.ix_(A, A)], -g[A, None]], [g[None, A], zeros(1, 1)]])
        if (solution := solve(system, np.r_[zeros(len(A)), zeros(1) + 1])) is not None:
            d, rate = zeros(len(g)), solution[-1]
            d[A] = solution[:-1]
            if all(
                sides[j] * d[j] >= 0 and sides[j] * G[j] @ d >= falls[j] * rate for j in candidates
            ):
                return d, rate
    raise AssertionError("a convex quadratic has a minimiser on some face of a cone")


def _read(X: Any, y: Any, weights: Any, intercept: str, columns: int) -> Data:
    data = Data(X, y, weights, intercept, columns)
    data.need_one_output()
    return data


def _interpolate(x: Array, rows: Array, at: Any) -> Array:
    """Return the first point of the broken line through ``rows`` at which ``x`` rises to ``at``."""
    k = np.count_nonzero(x < at)
    if k in (0, len(x)):
        return rows[-1 if k else 0]
    return rows[k - 1] + (rows[k] - rows[k - 1]) * (at - x[k - 1]) / (x[k] - x[k - 1])


def _path(data: Data, knots: Iterator[tuple[Any, Array]]) -> Answer:
    return _answer(data, [np.r_[[lam], data.coefficients(b[:, None])[:, 0]] for lam, b in knots])


def _answer(data: Data, points: list[Array]) -> Answer:
    """Each point is ``λ`` and then the coefficients. Keep those at which the path turns."""
    kept = points[:1]
    for here, after in itertools.pairwise(points[1:]):
        if rank(np.array([here - kept[-1], after - here])) == 2:
            kept.append(here)
    knots = np.array(kept + points[1:][-1:])
    lambdas, coefs = knots[:, 0], knots[:, 1:]
    used = coefs[:, int(data.intercept == "first") :][:, : data.p] != 0
    changes = np.diff((used[:-1] | used[1:]).astype(int), axis=0, prepend=0)
    return Answer(
        "lambdas coefs",
        lambdas=lambdas,
        coefs=coefs,
        at=lambda lam: _interpolate(-lambdas, coefs, -number("lam", lam)),
        events=tuple(int(changes[k, j] * (j + 1)) for k, j in np.argwhere(changes)),
        rank=data.rank,
    )
