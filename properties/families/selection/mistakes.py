"""The known mistakes of subset selection and stagewise regression."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ....oracle.exact.numbers import Floats
from ...core.numerics import least_squares, norm
from ...diagnose.options import INTERCEPT_MISTAKES, WEIGHT_MISTAKES
from ...diagnose.predictions import Rule, another_rule, one_off, squared_condition


def _fit(X: Floats, y: Floats, columns: Any) -> Floats:
    b = np.zeros(X.shape[1])
    b[columns] = least_squares(X[:, columns], y)
    return b


def _rss(X: Floats, y: Floats, columns: list[int]) -> float:
    return float(norm(y - X @ _fit(X, y, columns)) ** 2)


def _largest(score: Callable[[Floats, Floats], Floats]) -> Rule:
    return lambda X, y, k: _fit(X, y, np.argsort(-abs(score(X, y)))[:k])


def _t_scores(X: Floats, y: Floats) -> Floats:
    inverse = np.asarray(np.linalg.pinv(X), float)
    return np.asarray(inverse @ y / norm(inverse, axis=1))


def _adding(X: Floats, y: Floats, k: int, by_correlation: bool = False) -> Floats:
    chosen: list[int] = []
    for _ in range(k):
        left = [j for j in range(X.shape[1]) if j not in chosen]
        scores = abs(X.T @ (y - X @ _fit(X, y, chosen))) / norm(X, axis=0)
        costs = [-scores[j] if by_correlation else _rss(X, y, [*chosen, j]) for j in left]
        chosen.append(left[np.argmin(costs)])
    return _fit(X, y, chosen)


def _dropping_smallest(X: Floats, y: Floats, k: int) -> Floats:
    chosen = np.arange(X.shape[1])
    while len(chosen) > k:
        chosen = np.delete(chosen, abs(_fit(X, y, chosen)[chosen]).argmin())
    return _fit(X, y, chosen)


def _by_criterion(X: Floats, y: Floats, bic: bool = False, drops: bool = True) -> Floats:
    n, chosen = len(y), set[int]()
    price = np.log(n) if bic else 2
    while True:
        near = [chosen, *(chosen ^ {j} for j in range(X.shape[1]) if drops or j not in chosen)]
        best = min(near, key=lambda s: n * np.log(_rss(X, y, sorted(s))) + price * len(s))
        if best == chosen:
            return _fit(X, y, sorted(chosen))
        chosen = best


def _stepping(score: Callable[[Floats, Floats], Floats], step: Callable[..., float]) -> Rule:
    """Both take ``⟨xⱼ,r⟩`` and ``‖xⱼ‖``, and ``step`` then ``eps`` if there is one."""

    def rule(X: Floats, y: Floats, *rest: Any) -> Floats:
        b, lengths = np.zeros(X.shape[1]), norm(X, axis=0)
        for _ in range(rest[-1]):
            inner = X.T @ (y - X @ b)
            j = score(inner, lengths).argmax()
            b[j] += step(inner[j], lengths[j], *rest[:-1])
        return b

    return rule


def _right_score(inner: Floats, lengths: Floats) -> Floats:
    return abs(inner) / lengths


def _bare_score(inner: Floats, lengths: Floats) -> Floats:
    return abs(inner)


def _right_step(inner: float, length: float, eps: float | None = None) -> float:
    return inner / length**2 if eps is None else eps * float(np.sign(inner))


_USUAL = (*WEIGHT_MISTAKES, *INTERCEPT_MISTAKES, squared_condition)

# Rules that often agree share a sentence, which is true of each.
_BY_SLOPE = "Columns are ranked by the size of their slopes, which suits only orthonormal ones."

_SUBSET = (
    one_off("k", -1, "It keeps k − 1 columns. An intercept does not count toward k."),
    one_off("k", 1, "It keeps k + 1 columns."),
    another_rule(_BY_SLOPE, _largest(least_squares)),
    another_rule(_BY_SLOPE, _dropping_smallest),
    another_rule(
        "It keeps the k columns most correlated with y, ignoring what they share.",
        _largest(lambda X, y: X.T @ y / norm(X, axis=0)),
    ),
    *_USUAL,
)


_STAGEWISE = (
    one_off("steps", -1, "It takes one step too few."),
    one_off("steps", 1, "It takes one step too many."),
    another_rule(
        "The column is chosen by |⟨xⱼ,r⟩| without ‖xⱼ‖, which suits only columns of equal length.",
        _stepping(_bare_score, _right_step),
    ),
    another_rule(
        "The column is chosen by ⟨xⱼ,r⟩ with its sign, not by its absolute value.",
        _stepping(np.divide, _right_step),
    ),
    *_USUAL,
)


BEST_SUBSET = (
    *(
        another_rule("It starts from no columns, and adds them greedily, one at a time.", rule)
        for rule in (_adding, partial(_adding, by_correlation=True))
    ),
    *_SUBSET,
)

FORWARD_STEPWISE = (
    another_rule(
        "It adds the column most correlated with the residual, not the one that lowers the "
        "refitted RSS most: this is orthogonal matching pursuit.",
        partial(_adding, by_correlation=True),
    ),
    *_SUBSET,
)

BACKWARD_STEPWISE = (
    another_rule(
        "It keeps the k largest t scores of the full model, and never ranks them anew.",
        _largest(_t_scores),
    ),
    *BEST_SUBSET,
)

STEPWISE = (
    another_rule("A column costs log n, not 2: this is BIC.", partial(_by_criterion, bic=True)),
    another_rule("It never drops a column.", partial(_by_criterion, drops=False)),
    *_USUAL,
)

FORWARD_STAGEWISE = (
    *(
        another_rule(
            "The step is ⟨xⱼ,r⟩ without ‖xⱼ‖², which holds only for columns of unit length.",
            _stepping(score, lambda inner, _: inner),
        )
        for score in (_right_score, _bare_score)
    ),
    *_STAGEWISE,
)

INCREMENTAL_STAGEWISE = (
    another_rule(
        "The step is eps/‖xⱼ‖: it is taken on columns scaled to unit length.",
        _stepping(_right_score, lambda inner, length, eps: eps * np.sign(inner) / length),
    ),
    another_rule(
        "The step is eps times the full step, not eps times its sign: this is boosting.",
        _stepping(_right_score, lambda inner, length, eps: eps * inner / length**2),
    ),
    *_STAGEWISE,
)
