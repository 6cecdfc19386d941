"""celer. Its documentation advises against a zero penalty, and rules out ``l1_ratio=0``."""

from .solver import (
    ELASTIC_NET,
    FIRST,
    LASSO,
    NO_ZERO,
    Body,
    Solver,
    Use,
    after,
    estimator,
    grouped,
    on_grid,
)

_GAP = 2e-4
"""It stops at a duality gap of ``1e-4·‖y‖²``, which is this share of ``½‖y‖²``."""


def _solver(name: str, method: str, body: Body, *accepts: str) -> Solver:
    use = Use(method, body, ("intercept", *accepts), FIRST, _GAP, NO_ZERO)
    return Solver(f"celer.{name}", f"from celer import {name}", (use,))


def _model(name: str, penalty: str) -> Body:
    return estimator(f"{name}({penalty}, fit_intercept={{intercept}}, positive={{positive}})")


_LASSO = _solver("Lasso", "lasso", _model("Lasso", LASSO), "positive")
_NO_RIDGE = "if not l1: raise ValueError('its documentation rules out l1_ratio=0')"
_PATH = on_grid("celer_path(X, y, 'lasso', alphas=alphas, positive={positive})")

SOLVERS = (
    _LASSO,
    _LASSO.sparse(),
    _LASSO.float32(),
    _solver(
        "ElasticNet", "elastic-net", after(_NO_RIDGE, _model("ElasticNet", ELASTIC_NET)), "positive"
    ),
    _solver("GroupLasso", "group-lasso", grouped("GroupLasso")),
    Solver(
        "celer.celer_path",
        "from celer import celer_path",
        (Use("lasso-grid", _PATH, ("positive",), tol=_GAP / 100, exclude=NO_ZERO),),
    ),
)
