"""skglm. It stops on the size of a subgradient, and Numba compiles it on first use."""

from .solver import (
    ELASTIC_NET,
    FIRST,
    LASSO,
    STOPS,
    Body,
    Solver,
    Use,
    estimator,
    grouped,
    lines,
)

_POSITIVE = ", positive={positive}"


def _solver(name: str, method: str, body: Body) -> Solver:
    use = Use(method, body, ("intercept", "positive"), FIRST, STOPS)
    return Solver(f"skglm.{name}", f"from skglm import {name}", (use,), compiles=True)


def _model(name: str, penalty: str) -> Body:
    return estimator(f"{name}({penalty}, fit_intercept={{intercept}}{_POSITIVE})")


_LASSO = _solver("Lasso", "lasso", _model("Lasso", LASSO))
_SCAD = lines(
    "solver, root = solvers.AndersonCD(fit_intercept=False), np.sqrt(len(y))",
    "model = GeneralizedLinearEstimator(datafits.Quadratic(), penalties.SCAD(lam, a), solver)",
    "return model.fit(root * X, root * y).coef_  # it divides the squares by n",
)

SOLVERS = (
    _LASSO,
    _LASSO.sparse(),
    _solver("ElasticNet", "elastic-net", _model("ElasticNet", ELASTIC_NET)),
    _solver("GroupLasso", "group-lasso", grouped("GroupLasso", _POSITIVE)),
    Solver(
        "skglm.SCAD",
        "from skglm import GeneralizedLinearEstimator, datafits, penalties, solvers",
        (Use("scad", _SCAD, tol=STOPS),),
        compiles=True,
    ),
)
