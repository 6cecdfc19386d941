"""Ridge, the lasso and their kin."""

from ...algorithms.convex import ConvexFit
from .solve import (
    LassoGrid,
    RelaxedLasso,
    elastic_net,
    lasso,
    lasso_grid,
    relaxed_lasso,
    ridge,
)
from .solve_adaptive import EnclosedLasso, adaptive_lasso

__all__ = [
    "ConvexFit",
    "EnclosedLasso",
    "LassoGrid",
    "RelaxedLasso",
    "adaptive_lasso",
    "elastic_net",
    "lasso",
    "lasso_grid",
    "relaxed_lasso",
    "ridge",
]
