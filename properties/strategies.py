"""Hypothesis strategies. They build the input that is needed, and shrink toward small integers."""

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..oracle.errors import unknown
from ..oracle.exact.numbers import Floats
from ..oracle.rows.data import Intercept, with_ones
from .core.law import Rank
from .core.method import Method
from .core.problem import Problem
from .core.recipe import Draw
from .core.thresholds import Class
from .generate import deck
from .registry import method_named

ENTRIES = st.sampled_from([0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 7, 0.5, -0.5, 1.5, -0.25])
"""Small numbers whose sums and products are exact in floats."""


def _arrays(entries: st.SearchStrategy[float], *shape: int) -> st.SearchStrategy[Floats]:
    lists = st.tuples(*[entries] * int(np.prod(shape)))
    return lists.map(lambda values: np.array(values, float).reshape(shape))


def responses(rows: int, outputs: int | None = None) -> st.SearchStrategy[Floats]:
    """Vectors, or matrices with a column for each output."""
    return _arrays(ENTRIES, rows) if outputs is None else _arrays(ENTRIES, rows, outputs)


@st.composite
def weights(draw: st.DrawFn, rows: int, positive: int = 1) -> Floats:
    """Weights, whole, fractional and zero, of which at least ``positive`` are above zero."""
    w = draw(_arrays(st.sampled_from([1, 2, 0, 3, 4, 0.5, 0.25, 9]), rows))
    w[np.flatnonzero(w == 0)[: max(0, positive - np.count_nonzero(w))]] = 1
    return w


@st.composite
def designs(
    draw: st.DrawFn,
    rows: int,
    columns: int,
    *,
    rank: Rank = "any",
    intercept: Intercept = "none",
    w: Floats | None = None,
) -> Floats:
    """Matrices of the rank asked for, with the intercept's ones and on rows of positive weight."""
    X = draw(_arrays(ENTRIES, rows, columns))
    ones: Intercept = "none" if intercept == "none" else "first"
    if rank == "deficient":
        j = draw(st.integers(0, columns - 1))
        X[:, j] = 0
        others = with_ones(X, ones)
        X[:, j] = others @ draw(_arrays(st.sampled_from([1, 0, -1, 2]), others.shape[1]))
    elif rank == "full":
        counted = np.arange(rows) if w is None else np.flatnonzero(w)
        for j in range(columns):
            for i in counted:  # a dependent column stays so until a step leaves the others' span
                A = with_ones(X[counted, : j + 1], ones)
                if np.linalg.matrix_rank(A) == A.shape[1]:
                    break
                X[i, j] += 1
    return X


def problems(
    method: str | Method = "ols",
    *,
    rank: Rank = "any",
    max_rows: int = 7,
    max_columns: int = 3,
    **options: Any,
) -> st.SearchStrategy[Problem]:
    """Small problems for a method, drawn entry by entry. ``options`` are those of ``certify``."""
    if rank not in (ranks := ("any", "full", "deficient")):
        raise unknown("rank", rank, ranks)
    record = method_named(method)
    chosen = record.options(**options)

    @st.composite
    def small(draw: st.DrawFn) -> Problem:
        p = draw(st.integers(1, max(1, min(max_columns, max_rows - chosen.ones))))
        least = p + chosen.ones if rank == "full" else 1
        n = draw(st.integers(max(least, 2), max(least, 2, max_rows)))
        w = draw(weights(n, least)) if chosen.weights else None
        X = draw(designs(n, p, rank=rank, intercept=chosen.intercept, w=w))
        y = draw(responses(n, draw(st.integers(1, 3)) if chosen.outputs == "many" else None))
        rng = np.random.default_rng(draw(st.integers(0, 255)))
        return record.drawn(Draw(rng, chosen), {"X": X, "y": y, "w": w}, "law")

    return small().filter(lambda problem: problem.examinable)


def deck_problems(
    method: str | Method = "ols", class_: str = "ordinary", **options: Any
) -> st.SearchStrategy[Problem]:
    """Problems of one class from the deck's recipes: ordinary, hard or degenerate."""
    record = method_named(method)
    chosen = record.options(**options)
    recipes = [replace(f, also=()) for f in deck.recipes_for(record, chosen) if f.target == class_]
    if not recipes:
        raise unknown("class", class_, (c for c in Class if c is not Class.SKIPPED))
    deals = st.builds(
        lambda recipe, seed: deck.deal(record, chosen, recipe, seed, 0.5 / recipe.quota),
        st.sampled_from(recipes),
        st.integers(0, 2**32 - 1),
    )
    return deals.filter(len).map(lambda deal: deal[0])
