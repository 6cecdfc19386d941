"""The problems for canonical correlation, reduced rank, and curds and whey."""

from dataclasses import replace

import numpy as np

from ....oracle.exact.numbers import Floats
from ...core.recipe import Draw, Drawn, Recipe
from ...core.thresholds import Class
from ...generate import companions as c
from ...generate import designs as d
from ...generate.penalties import l2_penalty
from ...generate.recipes import REAL_RECIPES, degenerate, ordinary, thinned
from ..directions.problems import (
    EQUAL_WEIGHTS,
    TWO_DOZEN_COLUMNS,
    balanced,
    noisy_outputs,
    orthogonal_response,
    usual_recipes,
)


def _tied_response(draw: Draw, X: Floats) -> Floats:
    """A column of a factorial design and its product with the rest, so that correlations tie."""
    j, blur = draw.between(0, X.shape[1] - 1), draw.pick(0, 0.5, 0.5, 0.5)
    return np.asarray(X[:, j] + blur * np.prod(np.delete(X, j, axis=1), axis=1))


def _one_dummy(draw: Draw) -> Floats:
    return draw.whole(0, 1, draw.between(4, 8), 1)


def _unrelated_or_not(draw: Draw, X: Floats) -> Floats:
    """Whole numbers. Half the time their covariance with the first column is exactly zero."""
    Y = draw.whole(-3, 3, len(X), 50)
    unrelated = (len(X) * X[:, 0] - X[:, 0].sum()) @ Y == 0
    return Y[:, unrelated.argmax() * draw.between(0, 1)]


def _with_noise(usual: Recipe) -> Recipe:
    """Outputs without noise depend on each other, or tie at a correlation of 1."""
    noise = {c.typical_response: noisy_outputs, c.low_noise_response: c.noisy(1e-4, 0.01, 0.3, 1)}
    return replace(usual, response=noise.get(usual.response, usual.response))


_NOT_CANONICAL = (
    *("constant y", "zero y", "unrelated y", "square", "exact fit"),
    *("y among the columns", "unlike outputs"),
    *("small y", "small X and y", "large X, small y", "extreme X and y"),
    *("prices in y", "prices in X and y", "tall, prices in X and y", "prices by age and size"),
    "a level in y",
)
"""These seldom give outputs that are well conditioned beside the ones, so others stand in."""

RECIPES = (
    *(
        _with_noise(usual)
        for usual in usual_recipes(0.45, *_NOT_CANONICAL)
        if usual.target is not Class.DEGENERATE
    ),
    *thinned((each for each in REAL_RECIPES if each.target is Class.SCALED), 0.45),
    _with_noise(TWO_DOZEN_COLUMNS),
    ordinary("square", 6, d.spare_rows(0), noisy_outputs),
    ordinary("small y", 5, d.general, c.response_of_size(-1.8, -1)),
    ordinary("exact fit", 4, d.small_integers, c.exact_fit),
    ordinary("balanced", 8, d.factorial, _tied_response, EQUAL_WEIGHTS),
    ordinary("an unrelated output", 60, _one_dummy, _unrelated_or_not, EQUAL_WEIGHTS),
    degenerate("tied correlations", 12, d.factorial, _tied_response, EQUAL_WEIGHTS),
    degenerate("exact fits", 6, d.small_integers, c.exact_fit),
    degenerate("no correlation", 3, balanced, orthogonal_response, EQUAL_WEIGHTS),
)


def _pairs(args: Drawn) -> int:
    return int(min(args["X"].shape[1], args["y"].shape[1]))


def cca_arguments(draw: Draw, args: Drawn) -> Drawn:
    most = _pairs(args)
    return {"k": draw.pick(1, draw.between(1, most), most, most)}


def rank_arguments(draw: Draw, args: Drawn) -> Drawn:
    """``k`` is mostly low enough to bind. ``Σ`` is the identity, diagonal or full."""
    most, K = _pairs(args), args["y"].shape[1]
    binding = max(1, most - 1)
    k = draw.pick(1, 1, 1, binding, binding, binding, draw.between(1, most), most, most, most + 1)
    root = draw.whole(-2, 2, K, K)
    Sigma = draw.either(np.eye(K), np.diag(draw.whole(1, 9, K)), *[root @ root.T + np.eye(K)] * 2)
    return {"k": k, "Sigma": Sigma}


def curds_arguments(draw: Draw, args: Drawn) -> Drawn:
    X = args["X"]
    return {"lam": draw.pick(0.0, 1.0, 1.0, 1.0) * l2_penalty(draw, X - X.mean(axis=0))}
