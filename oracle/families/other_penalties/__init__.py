"""Ridge with a bound, the group lasso, SCAD and the bridge."""

from ...algorithms.separable import CurvedFit
from .solve_bridge import bridge
from .solve_group_lasso import group_lasso
from .solve_ridge_bound import RidgeBound, ridge_bound
from .solve_scad import scad

__all__ = ["CurvedFit", "RidgeBound", "bridge", "group_lasso", "ridge_bound", "scad"]
