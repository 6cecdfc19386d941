"""Splits a penalised fit into parts that do not interact, and puts their answers together.

Each output is fitted alone, and so is each set of columns that is orthogonal to the rest. A part
that is rational then stays so, and on orthogonal columns each part is a single column.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from ..errors import InputError, unknown
from ..exact.derived import derived
from ..exact.linalg import zeros
from ..exact.numbers import Array, rationals
from ..exact.values import Rational, Value
from ..rows.data import Data
from .active_set import is_unique, minimise
from .least_norm import Ranked, least_norm

Optimum: TypeAlias = Literal["best", "global", "local"]

MAX_PART = 100
"""The most columns in one part."""


@dataclass(frozen=True)
class Part:
    """The slopes of some columns for one output, and what is proved of them."""

    slopes: Value
    unique: bool = True
    is_global: bool = True
    unpenalised: Any = 0
    """The fit with no penalty, if ``is_global`` turns on it."""


@dataclass(frozen=True, eq=False)
class CurvedFit(Ranked):
    """A minimiser. Its values are ``Rational`` if each part is known to be, else ``Enclosed``."""

    coef: Value
    unique: bool
    """Whether ``coef`` is proved to be the only global minimiser."""
    is_global: bool
    """If false, ``coef`` is a local minimiser, and a lower one may exist."""
    data: Data = field(repr=False)
    _unpenalised: Array = field(repr=False)

    @cached_property
    def fitted(self) -> Value:
        design = self.data.design(rationals(self.data.X))
        return derived(lambda coef: design @ coef, self.coef)

    @cached_property
    def residuals(self) -> Value:
        y = self.data.per_output(rationals(self.data.Y))
        return derived(lambda fitted: y - fitted, self.fitted)

    @cached_property
    def rss(self) -> Value:
        """``Σ wᵢrᵢ²``."""
        data = self.data
        w = rationals(np.ones(len(data.X)) if data.weights is None else data.weights)
        return derived(lambda r: w @ (r * r), self.residuals)


def fit_apart(data: Data, solve: Callable[[Array, int], Part], ties: Any = False) -> CurvedFit:
    """Call ``solve(columns, output)`` for each part. ``ties`` marks columns that stay together."""
    G, (p, outputs) = data.moments.xx, data.moments.xy.shape
    places = [(columns, k) for columns in _connected((G != 0) | ties) for k in range(outputs)]
    if (widest := max((len(columns) for columns, _ in places), default=0)) > MAX_PART:
        raise InputError(f"{widest} columns must be fitted together; the limit is {MAX_PART}")
    parts = [solve(*place) for place in places]

    def together(*solved: Array) -> Array:
        slopes = zeros(p, outputs)
        for place, values in zip(places, solved, strict=True):
            slopes[place] = values
        return slopes

    coef = with_intercept(data, derived(together, *(part.slopes for part in parts)))
    is_global = all(part.is_global for part in parts)
    unique = is_global and all(part.unique for part in parts)
    return CurvedFit(coef, unique, is_global, data, together(*(part.unpenalised for part in parts)))


def with_intercept(data: Data, slopes: Value) -> Value:
    """Complete p×K slopes of any kind with ``ȳ − x̄ᵀb``, in the shape that the caller expects."""

    def complete(b: Array, means: Array) -> Array:
        return data.place(means[None, len(b) :] - means[None, : len(b)] @ b, b)

    coef = slopes if data.intercept == "none" else derived(complete, slopes, Rational(data.means))
    return coef if data.many else coef[:, 0]


def moments(data: Data, columns: Array, output: int) -> tuple[Array, Array]:
    """Return ``G = XᵀWX`` and ``c = XᵀWy`` for a part."""
    return data.moments.xx[np.ix_(columns, columns)], data.moments.xy[columns, output]


def lasso_part(G: Array, c: Array, lam: Any, positive: bool) -> Part:
    """Solve a part whose penalty is ``lam·‖b‖₁``. With none, choose the least norm."""
    programme = G, c, zeros(len(c)) + lam, np.full(len(c), positive)
    b = minimise(*programme) if lam or positive else least_norm(G, c[:, None])[0][:, 0]
    return Part(Rational(b), is_unique(*programme, b))


def read_optimum(optimum: Optimum) -> Optimum:
    if optimum not in get_args(Optimum):
        raise unknown("optimum", optimum, get_args(Optimum))
    return optimum


def _connected(links: Array) -> list[Array]:
    """Return the connected components of a graph."""
    labels = np.arange(len(links))
    for j, row in enumerate(links):
        labels[np.isin(labels, labels[row])] = labels[j]
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]
