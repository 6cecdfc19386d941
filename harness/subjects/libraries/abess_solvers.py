"""abess."""

from .solver import FIRST, Solver, Use, estimator

_SPLICING = Use(
    "best-subset",
    estimator("LinearRegression(support_size=k, fit_intercept={intercept})"),
    ("intercept", "weights"),
    FIRST,
    note="abess is a heuristic. It does not promise the best subset, so missing it is no bug.",
)

SOLVERS = (Solver("abess.LinearRegression", "from abess import LinearRegression", (_SPLICING,)),)
