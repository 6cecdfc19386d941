"""scikit-learn."""

from .solver import EVERY_OPTION, FIRST, Solver, Use, estimator

_LINEAR_REGRESSION = estimator("LinearRegression(fit_intercept={intercept})")

SOLVERS = (
    Solver(
        "sklearn.LinearRegression",
        "from sklearn.linear_model import LinearRegression",
        tuple(Use(method, _LINEAR_REGRESSION, EVERY_OPTION, FIRST) for method in ("ols", "wls")),
        "scikit-learn",
    ),
)
