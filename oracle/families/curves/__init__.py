"""Curves in one variable."""

from .solve import (
    Curve,
    Polynomial,
    exponential,
    logarithmic,
    polynomial,
    power,
    reciprocal_input,
    reciprocal_response,
)

__all__ = [
    "Curve",
    "Polynomial",
    "exponential",
    "logarithmic",
    "polynomial",
    "power",
    "reciprocal_input",
    "reciprocal_response",
]
