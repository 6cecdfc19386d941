"""Generalised least squares."""

from .solve import Generalised, gls, multi_gls

__all__ = ["Generalised", "gls", "multi_gls"]
