"""The problems for paths and the lasso with a bound."""

import numpy as np

from ....oracle.exact.numbers import Floats
from ...core.numerics import norm
from ...core.recipe import Draw, Drawn
from ...core.thresholds import Class
from ...generate import companions as c
from ...generate import designs as d
from ...generate.penalties import PENALISED_RECIPES, l1_penalty, lasso_slopes, reduced
from ...generate.recipes import degenerate, hard, ordinary, thinned, without


def _few_factors(draw: Draw) -> Floats:
    """Columns that mix two or three common factors, so that each can stand in for others."""
    p, factors = draw.pick(3, 3, 4, 4, 5, 6, 8), draw.between(2, 3)
    n = draw.between(p + 3, 30)
    noise = draw.pick(0.1, 0.3, 0.6) * draw.normal(n, p)
    return np.asarray(draw.normal(n, factors) @ draw.normal(factors, p) + noise)


def _reversal(draw: Draw, X: Floats) -> Floats:
    """A response on which the first column to enter ends with the other sign, if one is found.

    That coefficient crosses zero in LAR, leaves and returns in the lasso, and pauses in FS₀.
    """
    centred, b = X - draw.ones * X.mean(axis=0), draw.normal(50, X.shape[1])
    corr = b @ centred.T @ centred
    against = (corr * b)[np.arange(len(b)), abs(corr).argmax(axis=1)] < 0
    return np.asarray(X @ b[against.argmax()] + draw.pick(0, 0.05) * draw.normal(len(X)))


def _coarse(draw: Draw) -> Floats:
    """So few rows and values that events coincide, at the start and further on."""
    p = draw.between(2, 4)
    return draw.whole(*draw.pick((-1, 1), (-2, 2), (0, 1)), p + draw.ones + draw.between(0, 2), p)


def _coarse_response(draw: Draw, X: Floats) -> Floats:
    return draw.whole(-2, 2, len(X))


def _whole_centred(draw: Draw, X: Floats) -> Floats:
    """Centre for an intercept, times ``n``, so that whole numbers stay whole and ties exact."""
    return np.asarray(len(X) * X - draw.ones * X.sum(axis=0))


def _tied_start(draw: Draw, X: Floats) -> Floats:
    """Two columns tie for the largest ``|xⱼᵀy|``, and it may be that only one should enter."""
    Y = draw.whole(-2, 2, len(X), 50)
    corr = np.sort(abs(_whole_centred(draw, X).T @ Y), axis=0)
    return Y[:, ((corr[-1] == corr[-2]) & (corr[-1] > 0)).argmax()]


def _overlapping(draw: Draw) -> Floats:
    """Coarse, and the second column reaches at least as far along the first as the first does."""
    for _ in range(50):
        X = _coarse(draw)
        centred = _whole_centred(draw, X)
        if centred[:, 0] @ centred[:, 1] >= centred[:, 0] @ centred[:, 0] > 0:
            break
    return X


def _false_start(draw: Draw, X: Floats) -> Floats:
    """The first two columns tie for the largest ``|xⱼᵀy|``, with the same sign."""
    Y = draw.whole(-2, 2, len(X), 200)
    corr = _whole_centred(draw, X).T @ Y
    tied = (corr[0] == corr[1]) & (abs(corr[0]) == abs(corr).max(axis=0)) & (corr[0] != 0)
    return Y[:, tied.argmax()]


def _coarse_weights(draw: Draw, X: Floats) -> Floats:
    return draw.whole(1, draw.pick(1, 2), len(X))


_USUAL = without(
    PENALISED_RECIPES,
    Class.SCALED,  # it decides a stability that no path defines
    *("dozens of columns", "powers"),  # each would take a second
)
_POWERS = hard("low powers", 2, lambda draw: d.powers(draw)[:, :5])
_REVERSALS = ordinary("reversals", 40, _few_factors, _reversal)
_COARSE = ordinary("coinciding events", 40, _coarse, _coarse_response, _coarse_weights)
_TIED = ordinary("tied start", 80, _coarse, _tied_start, c.equal_weights(1, 2))
_FALSE = ordinary("tied start, one enters", 40, _overlapping, _false_start, c.equal_weights(1, 2))
_CHOICES = degenerate("tied choices", 20, _coarse, _coarse_response, _coarse_weights)

PATH_RECIPES = (*thinned(_USUAL, 0.3), _POWERS, _REVERSALS, _COARSE, _TIED, _FALSE, _CHOICES)
UNTIED_RECIPES = tuple(each for each in PATH_RECIPES if each not in (_TIED, _FALSE))
"""For a path on which a tie is never ordinary."""

_TALL = ("tall", "hundreds", "thousands", "five thousand", "dummy trap", "a dozen")
HUBER_RECIPES = (
    *thinned((f for f in _USUAL if not f.name.startswith(_TALL)), 0.15),
    *thinned((_COARSE, _CHOICES), 0.5),
    *thinned((_REVERSALS,), 0.2),
    ordinary("outlying responses", 10, d.general, c.wild_response),
    ordinary("dozens of rows", 2, d.sized((40, 70), (1, 3))),
)
"""Fewer and smaller, since a Huber path has a knot for nearly every row."""


def with_delta(draw: Draw, args: Drawn) -> Drawn:
    """Add a ``δ`` that leaves few rows inside, or most, or all. On whole data it is often whole."""
    y = args["y"].ravel()
    spread = float(norm(y - draw.ones * y.mean()) or norm(y) or 1.0) / np.sqrt(len(y))
    shares = (draw.decades(-1.3, -0.3), draw.rng.uniform(0.5, 1.5), draw.pick(0.5, 1, 100))
    whole = not np.any(y % 1) and spread < 30 and draw.between(0, 2)
    return {"delta": draw.pick(1, 1, 2, 0.5) if whole else spread * draw.pick(*shares)}


def with_bound(draw: Draw, args: Drawn) -> Drawn:
    """Add the norm of a lasso solution, which may be on a knot or at either end, or another."""
    X, y = reduced(draw, args)

    def size(lam: float) -> float:
        return float(abs(lasso_slopes(X.T @ X, X.T @ y, lam, draw.options.positive)).sum())

    whole = size(0) or 1.0
    shares = (draw.rng.random(), draw.rng.random(), draw.severity(-8, -2), draw.pick(1.01, 2, 100))
    others = (*(whole * share for share in shares), draw.pick(1.0, 0.5, 2.0, 10.0))
    return {"t": size(l1_penalty(draw, X, y)) if draw.between(0, 1) else draw.pick(*others)}
