"""celer."""

from .solver import (
    ELASTIC_NET,
    FIRST,
    LASSO,
    NO_ZERO,
    Body,
    Solver,
    Use,
    estimator,
    grouped,
    on_grid,
)

_GAP = 2e-4
"""It stops at a duality gap of ``1e-4·‖y‖²``, which is this share of ``½‖y‖²``."""


def _solver(
    name: str, method: str, body: Body, *accepts: str, exclude: tuple[str, ...] = ()
) -> Solver:
    use = Use(method, body, ("intercept", *accepts), FIRST, _GAP, exclude)
    return Solver(f"celer.{name}", f"from celer import {name}", (use,))


def _model(name: str, penalty: str) -> Body:
    return estimator(f"{name}({penalty}, fit_intercept={{intercept}}, positive={{positive}})")


# The docstring of Lasso advises against alpha=0, and that of ElasticNet rules out l1_ratio=0 too.
_LASSO = _solver("Lasso", "lasso", _model("Lasso", LASSO), "positive", exclude=NO_ZERO)
_NET = _model("ElasticNet", ELASTIC_NET)
_PATH = on_grid("celer_path(X, y, 'lasso', alphas=alphas, positive={positive})")

SOLVERS = (
    _LASSO,
    _LASSO.sparse(),
    _LASSO.float32(),
    _solver("ElasticNet", "elastic-net", _NET, "positive", exclude=("zero-l1",)),
    _solver("GroupLasso", "group-lasso", grouped("GroupLasso")),
    Solver(
        "celer.celer_path",
        "from celer import celer_path",
        (Use("lasso-grid", _PATH, ("positive",), tol=_GAP / 100),),
    ),
)
