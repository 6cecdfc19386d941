"""Choosing columns, by refitting every candidate. The subset searches follow every tie."""

import itertools
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np
import sympy

from ..errors import InputError
from .core.algebra import Array, least_norm, rank, solve, zeros
from .core.answer import Answer
from .core.data import Data
from .core.inputs import at_most, count, number

__all__ = [
    "backward_stepwise",
    "best_subset",
    "forward_stagewise",
    "forward_stepwise",
    "incremental_stagewise",
    "stepwise",
]

MAX_COLUMNS = 10

Model: TypeAlias = frozenset[int]
Score: TypeAlias = Callable[[Model], Any]


def best_subset(X: Any, y: Any, k: Any, *, weights: Any = None, intercept: str = "none") -> Answer:
    """Fit the ``k`` columns with the least RSS.

    >>> best_subset([[1, 0, 0], [0, 1, 0], [0, 0, 1]], [3, 2, -2], 2).subsets
    ((0, 1), (0, 2))
    """
    data, k = _read(X, y, k, weights, intercept)
    models = [frozenset(A) for A in itertools.combinations(range(data.p), k)]
    return _search(data, lambda rss: _best(models, rss))


def forward_stepwise(
    X: Any, y: Any, k: Any, *, weights: Any = None, intercept: str = "none"
) -> Answer:
    """From no columns, add the one that lowers RSS most, ``k`` times.

    >>> forward_stepwise([[1, 0, 1], [0, 1, 1], [0, 0, 1]], [3, 4, 1], 2).coef
    [0, 2, 2]
    """
    data, k = _read(X, y, k, weights, intercept)

    def moves(A: Model, rss: Score) -> set[Model]:
        return _best([A | {j} for j in range(data.p) if j not in A], rss) if len(A) < k else set()

    return _search(data, lambda rss: _ends(frozenset(), moves, rss))


def backward_stepwise(
    X: Any, y: Any, k: Any, *, weights: Any = None, intercept: str = "none"
) -> Answer:
    """From all the columns, drop the one that raises RSS least, until ``k`` remain.

    >>> backward_stepwise([[1, 0, 1], [0, 1, 1], [0, 0, 1]], [3, 4, 1], 1).coef
    [0, 4, 0]
    """
    data, k = _read(X, y, k, weights, intercept)

    def moves(A: Model, rss: Score) -> set[Model]:
        return _best([A - {j} for j in A], rss) if len(A) > k else set()

    return _search(data, lambda rss: _ends(frozenset(range(data.p)), moves, rss))


def stepwise(X: Any, y: Any, *, weights: Any = None, intercept: str = "none") -> Answer:
    """From no columns, take the best add or drop while ``n·log(RSS/n) + 2k`` falls.

    That criterion rises and falls with ``RSS·exp(2k/n)``, which is also defined at RSS 0.

    >>> stepwise([[1, 0, 1], [0, 1, 1], [0, 0, 1], [0, 0, 0]], [3, 4, "1/2", 1]).coef
    [3, 4, 0]
    """
    data = Data(X, y, weights, intercept, MAX_COLUMNS)

    def moves(A: Model, rss: Score) -> set[Model]:
        def criterion(B: Model) -> Any:
            return rss(B) * sympy.exp(sympy.Rational(2 * len(B), data.n))

        best = _best([A ^ {j} for j in range(data.p)], criterion)
        return {B for B in best if criterion(B) < criterion(A)}

    return _search(data, lambda rss: _ends(frozenset(), moves, rss))


def forward_stagewise(
    X: Any, y: Any, steps: Any, *, weights: Any = None, intercept: str = "none"
) -> Answer:
    """Add ``cⱼ/‖xⱼ‖²`` to the ``bⱼ`` of greatest ``|cⱼ|/‖xⱼ‖``, ``steps`` times.

    >>> forward_stagewise([[1, 1], [0, 1]], [1, 2], 3).coef
    [-1/2, 7/4]
    """
    at_most(20, steps := count("steps", steps), "steps")
    return _stagewise(Data(X, y, weights, intercept, MAX_COLUMNS), steps, lambda c, xx: c / xx)


def incremental_stagewise(
    X: Any, y: Any, eps: Any, steps: Any, *, weights: Any = None, intercept: str = "none"
) -> Answer:
    """Add ``eps·sign cⱼ`` to the ``bⱼ`` of greatest ``|cⱼ|/‖xⱼ‖``, ``steps`` times.

    >>> incremental_stagewise([[1, 0], [0, 1]], [2, "-1.2"], "1/2", 3).coef
    [1, -1/2]
    """
    at_most(2000, steps := count("steps", steps), "steps")
    data, eps = Data(X, y, weights, intercept, MAX_COLUMNS), number("eps", eps)
    return _stagewise(data, steps, lambda c, _: eps * sympy.sign(c))


def _read(X: Any, y: Any, k: Any, weights: Any, intercept: str) -> tuple[Data, int]:
    data, k = Data(X, y, weights, intercept, MAX_COLUMNS), count("k", k)
    if k > data.p:
        raise InputError(f"k is {k}, but X has only {data.p} columns")
    return data, k


def _best(models: list[Model], score: Score) -> set[Model]:
    least = min(map(score, models))
    return {A for A in models if score(A) == least}


def _ends(start: Model, moves: Callable[[Model, Score], set[Model]], rss: Score) -> set[Model]:
    """Return every model at which a run of moves can stop."""

    @cache
    def ends(A: Model) -> set[Model]:
        return {end for B in moves(A, rss) for end in ends(B)} or {A}

    return ends(start)


def _search(data: Data, search: Callable[[Score], set[Model]]) -> Answer:
    """Search for each output, and refit the first of the subsets that tie."""

    def one_output(s: Array, yy: Any) -> tuple[Array, Any, bool]:
        @cache
        def rss(model: Model) -> Any:
            A = sorted(model)
            return yy - s[A] @ solve(data.G[np.ix_(A, A)], s[A])

        found = sorted(sorted(model) for model in search(rss))
        fits, independent = zeros(len(found), data.p), True
        for b, A in zip(fits, found, strict=True):
            b[A] = least_norm(data.G[np.ix_(A, A)], s[A])
            independent &= rank(data.G[np.ix_(A, A)]) == len(A)
        return fits[0], tuple(map(tuple, found)), independent and bool((fits == fits[0]).all())

    slopes, found, unique = zip(*map(one_output, data.S.T, data.w @ data.Yc**2), strict=True)
    first = data.per_output(tuple(each[0] for each in found))
    B = np.column_stack(slopes)
    return data.fit(B, subset=first, subsets=data.per_output(found), unique=all(unique))


def _stagewise(data: Data, steps: int, size: Callable[[Any, Any], Any]) -> Answer:
    """The first column wins a tie, and the steps end early if ``c = 0``."""
    G, B, chosen = data.G, zeros(*data.S.shape), []
    for b, c in zip(B.T, data.S.T, strict=True):
        columns: list[int] = []
        while len(columns) < steps and any(c):
            j = int(np.argmax([c[j] ** 2 / G[j, j] if c[j] else 0 for j in range(data.p)]))
            step = size(c[j], G[j, j])
            b[j], c = b[j] + step, c - G[j] * step
            columns.append(j)
        chosen.append(tuple(columns))
    return data.fit(B, columns=data.per_output(tuple(chosen)))
