"""abess. Its splicing is a local search for the best subset."""

from .solver import FIRST, Solver, Use, estimator

_SPLICING = Use(
    "best-subset",
    estimator("LinearRegression(support_size=k, fit_intercept={intercept})"),
    ("intercept", "weights"),
    FIRST,
    heuristic=True,
)

SOLVERS = (Solver("abess.LinearRegression", "from abess import LinearRegression", (_SPLICING,)),)
