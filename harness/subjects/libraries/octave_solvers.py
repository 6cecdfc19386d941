"""Octave."""

from ..languages import OCTAVE
from .solver import Body, Solver, Use, lines

_MATRIX = ("intercept", "outputs")
_POSITIVE_WEIGHTS = ("zero-weights",)
"""The help of ``lscov`` asks for positive weights."""
_FULL_RANK = ("singular", "wide")
"""The help of ``gls`` requires it. That of ``ols`` goes on to say what it does without it."""
_ONES = {
    "none": [],
    "first": ["X = [ones(rows(X), 1), X];"],
    "last": ["X = [X, ones(rows(X), 1)];"],
}


def _solver(name: str, *uses: Use) -> Solver:
    return Solver(f"octave.{name}", "", uses, language=OCTAVE)


def _with_ones(*text: str) -> Body:
    return lambda options: [*_ONES[options.intercept], *text]


def _least_norm(line: str) -> tuple[Use, Use]:
    return Use("ols", _with_ones(line), _MATRIX), Use("min-norm", lines(line), ("outputs",))


_INFERENCE = _with_ones(
    "[result.coef, result.stderr, result.sigma2, result.cov] = lscov(X, y);",
)
_NNLS = lines(
    "[result.coef, ~, ~, flag] = lsqnonneg(X, y);",
    "result.converged = double(flag > 0);",
)

SOLVERS = (
    _solver("mldivide", *_least_norm(r"coef = X \ y;")),
    _solver("pinv", *_least_norm("coef = pinv(X) * y;")),
    _solver("ols", Use("ols", _with_ones("coef = ols(y, X);"), _MATRIX)),
    _solver(
        "gls", Use("gls", _with_ones("coef = gls(y, X, V);"), ("intercept",), exclude=_FULL_RANK)
    ),
    _solver(
        "lscov",
        Use("ols", _with_ones("coef = lscov(X, y);"), _MATRIX),
        Use("wls", _with_ones("coef = lscov(X, y, w);"), _MATRIX, exclude=_POSITIVE_WEIGHTS),
        Use("gls", _with_ones("coef = lscov(X, y, V);"), _MATRIX),
        Use("ols-inference", _INFERENCE, ("intercept",), returns=("result",)),
    ),
    _solver("lsqnonneg", Use("nnls", _NNLS, returns=("result",))),
    _solver("qr", Use("qr", lines("[Q, R] = qr(X, 0);"))),
    _solver("polyfit", Use("polynomial", lines("coef = fliplr(polyfit(x, y, degree));"))),
)
