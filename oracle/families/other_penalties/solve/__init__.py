"""Splits a penalised fit into parts that do not interact, and puts their answers together.

Each output is fitted alone, and so is each set of columns that is orthogonal to the rest. A part
that is rational then stays so, and on orthogonal columns each part is a single column.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ....algorithms.active_set import is_unique
from ....algorithms.convex import shortest_or_sparse
from ....algorithms.fit import LinearFit, with_intercept
from ....errors import InputError
from ....exact.derived import derived
from ....exact.linalg import zeros
from ....exact.numbers import Array
from ....exact.values import Rational, Value
from ....rows.data import Data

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
class Parts(LinearFit):
    unique: bool
    is_global: bool
    unpenalised: Array

    @cached_property
    def rss(self) -> Value:
        w = self.data.w
        return derived(lambda r: w @ (r * r), self.residuals)


def fit_apart(data: Data, solve: Callable[[Array, int], Part], ties: Any = False) -> Parts:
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
    return Parts(data, coef, unique, is_global, together(*(part.unpenalised for part in parts)))


def moments(data: Data, columns: Array, output: int) -> tuple[Array, Array]:
    """Return ``G = XᵀWX`` and ``c = XᵀWy`` for a part."""
    return data.moments.xx[np.ix_(columns, columns)], data.moments.xy[columns, output]


def lasso_part(G: Array, c: Array, lam: Any, positive: bool) -> Part:
    """Solve a part whose penalty is ``lam·‖b‖₁``. With none, choose the least norm."""
    programme = G, c, zeros(len(c)) + lam, np.full(len(c), positive)
    b = shortest_or_sparse(*programme)
    return Part(Rational(b), is_unique(*programme, b))


def _connected(links: Array) -> list[Array]:
    """Return the connected components of a graph."""
    labels = np.arange(len(links))
    for j, row in enumerate(links):
        labels[np.isin(labels, labels[row])] = labels[j]
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]
