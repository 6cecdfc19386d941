"""Ordinary, weighted, least-norm and non-negative least squares."""

from .solve import LeastSquares, min_norm, nnls, ols, wls

__all__ = ["LeastSquares", "min_norm", "nnls", "ols", "wls"]
