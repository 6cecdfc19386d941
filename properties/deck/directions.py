"""The families for derived directions: the usual ones, with ties and directions that run out."""

from dataclasses import replace

import numpy as np

from ...oracle.exact.numbers import Floats
from ..standards import Class
from . import companions as c
from . import designs as d
from .families import FAMILIES, family, several_outputs, thinned, without
from .family import Design, Draw, Family

_O, _H, _D = Class.ORDINARY, Class.HARD, Class.DEGENERATE


_equal_weights = c.equal_weights(1, 4)


def _balanced(draw: Draw) -> Floats:
    """Orthogonal columns of a few lengths, so that some variances tie."""
    X = d.factorial(draw)
    return X * draw.whole(1, 3, X.shape[1]) + float(draw.pick(0, 1, 3))


def _rotated(draw: Draw) -> Floats:
    """The same, reflected by a matrix of whole numbers: the ties stay exact, off the axes."""
    X = draw.either(d.factorial(draw), _balanced(draw))
    v = draw.whole(1, 2, X.shape[1])
    reflected: Floats = X @ (v @ v * np.eye(len(v)) - 2 * np.outer(v, v))
    return reflected


def _nearly_tied(low: float, high: float) -> Design:
    def design(draw: Draw) -> Floats:
        X = d.factorial(draw)
        moved: Floats = X + draw.normal(*X.shape) / draw.severity(low, high)
        return moved

    return design


def _graded(draw: Draw) -> Floats:
    """Variances that fall by even steps, so that the powers of ``XᵀX`` lose the last of them."""
    p = draw.between(6, 8)
    X: Floats = draw.normal(30, p) / draw.severity(3, 5) ** np.linspace(0, 1, p)
    return np.asarray(X @ np.linalg.qr(draw.normal(p, p))[0])


def _orthogonal_response(draw: Draw, X: Floats) -> Floats:
    """An interaction, which no column of a balanced design explains at all."""
    signs: Floats = np.sign(np.prod(X[:, :2] - X[:, :2].mean(axis=0), axis=1))
    return 1 + float(draw.pick(1, 2, -3)) * signs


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


def _usual(share: float, *left_out: str) -> list[Family]:
    """Return the usual families with a share of their quotas, since the oracle is costlier here.

    Scaling a column changes these answers, so badly scaled problems decide nothing.
    """
    kept = without(FAMILIES, Class.SCALED, "dependent to rounding", "dozens of columns", *left_out)
    return [thinned([f], 0.2 if f.name == "dummy trap" else share)[0] for f in kept]


def _with_noise(usual: Family) -> Family:
    """Outputs without noise depend on each other, or tie at a correlation of 1."""
    noise = {c.everyday_response: _noisy_outputs, c.quiet_response: c.noisy(1e-4, 0.01, 0.3, 1)}
    return replace(usual, response=noise.get(usual.response, usual.response))


def _noisy_outputs(draw: Draw, X: Floats) -> Floats:
    if not np.any(X % 1) and draw.between(0, 1):
        return draw.whole(-3, 3, len(X))
    return c.noisy(0.1, 0.3, 1, 3)(draw, X) * float(draw.pick(1, 1, 1, 0.2, 10))


_WIDE = family("two dozen columns", _O, 1, d.sized((60, 90), (21, 26)))
_EXHAUSTED = (
    family("k above p", _D, 6, d.general),
    family("constant column, all components", _D, 12, d.constant_column),
    family("inexact constant, all components", _D, 6, d.inexact_constant),
    family("tied variances", _D, 10, _balanced, weights=_equal_weights),
    family("tied variances, rotated", _D, 10, _rotated, weights=_equal_weights),
)

PCR_FAMILIES = (
    *_usual(0.7, "orthonormal", "factorial"),
    _WIDE,
    *_EXHAUSTED,
    family("balanced", _O, 16, _balanced, weights=_equal_weights),
    family("close variances", _O, 8, _nearly_tied(1, 3), weights=_equal_weights),
    family("nearly tied variances", _H, 6, _nearly_tied(5, 9), weights=_equal_weights),
)

_SOME_CONSTANT = c.one_of(_noisy_outputs, c.constant_response)

PLS_FAMILIES = (
    *_usual(0.7, "constant y", "unrelated y", "zero y"),
    _WIDE,
    *_EXHAUSTED,
    family("balanced", _O, 10, _balanced, weights=_equal_weights),
    family("graded variances", _H, 16, _graded, c.noisy(0.3, 1)),
    family("a constant output", _H, 8, d.general, _SOME_CONSTANT, when=several_outputs),
    family("constant y", _D, 4, d.general, c.constant_response),
    family("zero y", _D, 2, d.general, c.zero_response),
    family("early exact fit", _D, 6, _balanced, c.exact_fit, _equal_weights),
    family("orthogonal y", _D, 4, _balanced, _orthogonal_response, _equal_weights),
)

_NOT_CANONICAL = (
    *("constant y", "zero y", "unrelated y", "square", "exact fit"),
    *("y among the columns", "unlike outputs"),
    *("small y", "small X and y", "large X, small y", "extreme X and y"),
)
"""These seldom give outputs that are independent enough, so smaller families stand in."""

CANONICAL_FAMILIES = (
    *(
        _with_noise(usual)
        for usual in _usual(0.45, *_NOT_CANONICAL)
        if usual.target is not Class.DEGENERATE
    ),
    _with_noise(_WIDE),
    family("square", _O, 6, d.spare_rows(0), _noisy_outputs),
    family("small y", _O, 5, d.general, c.response_of_size(-1.8, -1)),
    family("exact fit", _O, 4, d.small_integers, c.exact_fit),
    family("balanced", _O, 8, d.factorial, _tied_response, _equal_weights),
    family("an unrelated output", _O, 60, _one_dummy, _unrelated_or_not, _equal_weights),
    family("tied correlations", _D, 12, d.factorial, _tied_response, _equal_weights),
    family("exact fits", _D, 6, d.small_integers, c.exact_fit),
    family("no correlation", _D, 3, _balanced, _orthogonal_response, _equal_weights),
)
