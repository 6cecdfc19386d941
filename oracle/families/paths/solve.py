"""Least angle regression, the paths of its kin, and the lasso with a bound."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from flint import fmpq

from ...algorithms.active_set import is_unique
from ...algorithms.convex import ConvexFit, Terms
from ...algorithms.homotopy import Loss, Rule, Squares, follow, times
from ...algorithms.least_norm import Ranked
from ...errors import InputError
from ...exact.linalg import zeros
from ...exact.numbers import Array, rationals
from ...exact.values import Rational
from ...gate import proved
from ...rows.data import Data, Intercept, read_penalty
from ..penalised import check as convex
from . import check as proofs
from .solve_huber import Huber
from .solve_rules import Box, Lasso, LeastAngle, Stagewise

MAX_RANK = 100
"""The most rows or the most columns, whichever are fewer: the fractions grow with the rank."""
MAX_COLUMNS = 500
MAX_HUBER_ROWS, MAX_HUBER_ENTRIES = 1000, 5000
"""Each row makes knots of its own, and each knot looks at every entry."""


@dataclass(frozen=True, eq=False)
class Path(Ranked):
    """A path that is linear between its knots, and proved at every ``λ``."""

    lambdas: Rational
    """The knots, falling to zero. One that is repeated is a jump."""
    coefs: Rational
    """One row for each knot."""
    correlations: Rational = field(repr=False)
    """Minus the gradient of the loss at each knot: ``XᵀWr`` for squares."""
    data: Data = field(repr=False)
    choices: tuple[Callable[[], bool], ...] = field(repr=False)
    """For each choice on the way, a test of whether it was forced."""

    def __iter__(self) -> Iterator[Rational]:
        return iter((self.lambdas, self.coefs))

    @cached_property
    def unique(self) -> bool:
        """Whether no other path meets the definition."""
        return all(forced() for forced in self.choices)

    @property
    def events(self) -> tuple[int, ...]:
        """The columns in the order in which they enter (+) and leave (−), numbered from 1."""
        used = self.coefs.entries()[:, self.data.slopes] != 0
        changes = np.diff((used[:-1] | used[1:]).astype(int), axis=0, prepend=0)
        return tuple(int(changes[k, j] * (j + 1)) for k, j in np.argwhere(changes))

    def at(self, lam: Any) -> Rational:
        """Return the coefficients at any ``lam ≥ 0``. At a jump they are those before it.

        >>> lasso_path([[1, 0], [0, 1]], [3, -1]).at("1/2")
        [5/2, -1/2]
        """
        lam, knots, coefs = read_penalty("lam", lam), self.lambdas.entries(), self.coefs.entries()
        if not (k := np.count_nonzero(knots > lam)):
            return Rational(coefs[0])
        share = (lam - knots[k]) / (knots[k - 1] - knots[k])
        return Rational(coefs[k] + share * (coefs[k - 1] - coefs[k]))


@proved(partial(proofs.Path, "lar"))
def lar(X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none") -> Path:
    """Follow least angle regression. Columns that tie are all admitted.

    >>> path = lar([[1, 0], [0, 1]], [3, -1])
    >>> path.lambdas, path.coefs.exact.tolist()
    ([3, 1, 0], [[0, 0], [2, 0], [3, -1]])
    """
    return _of_squares(LeastAngle(), _read(X, y, weights, intercept))


@proved(partial(proofs.Path, "lasso"))
def lasso_path(
    X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none", positive: bool = False
) -> Path:
    """Minimise ``½‖y − Xb‖² + λ‖b‖₁`` at every ``λ``.

    >>> lasso_path([[0, 1], [1, -2]], [-2, -2]).lambdas
    [2, 2/3, 0]
    """
    return _of_squares(Lasso(positive), _read(X, y, weights, intercept))


@proved(partial(proofs.Path, "stagewise"))
def stagewise_path(X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none") -> Path:
    """Follow FS₀, on which each coefficient moves only to the side of its correlation."""
    return _of_squares(Stagewise(), _read(X, y, weights, intercept))


@proved(partial(proofs.Path, "linf"))
def linf_path(
    X: Any, y: Any, *, weights: Any = None, intercept: Intercept = "none", positive: bool = False
) -> Path:
    """Minimise ``½‖y − Xb‖² + λ‖b‖∞`` at every ``λ``.

    >>> path = linf_path([[1, 0], [0, 1]], [3, -1])
    >>> path.lambdas, path.coefs.exact.tolist()
    ([4, 2, 0], [[0, 0], [1, -1], [3, -1]])
    """
    return _of_squares(Box(positive), _read(X, y, weights, intercept))


@proved(proofs.HuberPath)
def huber_path(
    X: Any,
    y: Any,
    delta: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
) -> Path:
    """Minimise ``Σ ρ(rᵢ) + λ‖b‖₁`` at every ``λ``, with Huber's ``ρ`` and a free intercept.

    >>> path = huber_path([[1]], [3], 1)
    >>> path.lambdas, path.coefs[:, 0]
    ([1, 1, 0], [0, 2, 3])
    """
    data = _read(X, y, weights, intercept)
    if not (delta := read_penalty("delta", delta)):
        raise InputError("delta must be above zero")
    w = rationals(np.ones(len(data.X)) if data.weights is None else data.weights)
    n, p = np.count_nonzero(w), data.X.shape[1]
    if n > MAX_HUBER_ROWS or n * p > MAX_HUBER_ENTRIES:
        limit = f"{MAX_HUBER_ROWS} rows and {MAX_HUBER_ENTRIES} entries"
        raise InputError(f"X is {n}×{p}; the limit for a Huber path is {limit}")
    A = rationals(data.design(data.X[w > 0])) + fmpq(0)
    loss, start = Huber(A, rationals(data.Y[w > 0, 0]), w[w > 0], delta), zeros(A.shape[1])
    ones = np.delete(np.arange(len(start)), data.slopes).tolist()
    if ones:
        start[ones] = loss.location()
    lambdas, coefs, correlations, choices = _knots(loss, Lasso(positive, ones), start)
    choices += tuple(partial(loss.rises_above, level) for level in start[ones])
    return Path(Rational(lambdas), Rational(coefs), Rational(correlations), data, choices)


@dataclass(frozen=True, eq=False)
class LassoBound(ConvexFit):
    """A minimiser under the bound, which is also a lasso solution at ``lam``."""

    lam: Rational
    """The multiplier of the bound. It is zero where the bound is slack."""
    choices: tuple[Callable[[], bool], ...] = field(repr=False)

    @cached_property
    def unique(self) -> bool:
        return all(forced() for forced in self.choices)

    @cached_property
    def objective(self) -> Rational:
        return self.rss


@proved(convex.LassoBound)
def lasso_bound(
    X: Any,
    y: Any,
    t: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
) -> LassoBound:
    """Minimise ``‖y − Xb‖²`` subject to ``‖b‖₁ ≤ t``, by following the lasso until it gets there.

    >>> fit = lasso_bound([[1, 0], [0, 1]], [3, -1], 3)
    >>> fit.coef, fit.lam
    ([5/2, -1/2], 1/2)
    """
    data, bound = Data.read(X, y, weights, intercept), read_penalty("t", t)
    _check_size(data)
    losses = (Squares(data.moments.xx, xy) for xy in data.moments.xy.T)
    lams, slopes, choices = zip(*(_up_to(bound, loss, positive) for loss in losses), strict=True)
    lam, coef = np.array(lams), data.coefficients(np.column_stack(slopes))
    terms = Terms.even(data, lam, 0, positive)
    return LassoBound(
        Rational(data.per_output(coef)), data, terms, False, Rational(data.per_output(lam)), choices
    )


def _up_to(t: fmpq, loss: Squares, positive: bool) -> tuple[fmpq, Array, Callable[[], bool]]:
    """Return ``λ`` and ``b`` where the lasso's norm reaches ``t``, and a test of uniqueness."""
    p = len(loss.xy)
    knots = (knot for knot, _ in follow(loss, Lasso(positive), zeros(p)))
    last, signed = next(knots), np.full(p, positive)
    if not t:
        return last.lam, last.b, lambda: True
    for knot in knots:
        if (norm := abs(knot.b).sum()) >= t:
            back = (norm - t) / (norm - abs(last.b).sum())
            lam, b = knot.lam + back * (last.lam - knot.lam), knot.b + back * (last.b - knot.b)
            # Even at λ = 0, the solutions are those of a lasso whose correlations are these.
            c = times(loss.G, b) + last.c
            return lam, b, partial(is_unique, loss.G, c, zeros(p) + last.lam, signed, b)
        last = knot
    return last.lam, last.b, partial(is_unique, loss.G, loss.xy, zeros(p), signed, last.b)


def _read(X: Any, y: Any, weights: Any, intercept: Intercept) -> Data:
    data = Data.read(X, y, weights, intercept)
    if (outputs := data.Y.shape[1]) > 1:
        raise InputError(f"y has {outputs} columns, but each output has a path of its own")
    _check_size(data)
    return data


def _check_size(data: Data) -> None:
    n, p = data.X.shape
    if min(n, p) > MAX_RANK or p > MAX_COLUMNS:
        limit = f"{MAX_RANK} columns, or {MAX_COLUMNS} on up to {MAX_RANK} rows"
        raise InputError(f"X is {n}×{p}; the limit for a path is {limit}")


def _knots(loss: Loss, rule: Rule, start: Array) -> tuple[Array, Array, Array, Any]:
    """Return the penalties, the coefficients, the correlations and the choices."""
    knots, choices = zip(*follow(loss, rule, start), strict=True)
    lambdas, coefs, correlations = map(np.array, zip(*knots, strict=True))
    return lambdas, coefs, correlations, choices


def _of_squares(rule: Rule, data: Data) -> Path:
    loss = Squares(data.moments.xx, data.moments.xy[:, 0])
    lambdas, slopes, pulls, choices = _knots(loss, rule, zeros(len(loss.xy)))
    coefs = data.coefficients(slopes.T).T
    correlations = zeros(*coefs.shape)
    correlations[:, data.slopes] = pulls
    return Path(Rational(lambdas), Rational(coefs), Rational(correlations), data, choices)
