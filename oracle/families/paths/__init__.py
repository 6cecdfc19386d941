"""Piecewise linear paths."""

from .solve import (
    LassoBound,
    Path,
    huber_path,
    lar,
    lasso_bound,
    lasso_path,
    linf_path,
    stagewise_path,
)

__all__ = [
    "LassoBound",
    "Path",
    "huber_path",
    "lar",
    "lasso_bound",
    "lasso_path",
    "linf_path",
    "stagewise_path",
]
