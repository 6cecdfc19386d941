"""Standard errors, tests and intervals of least squares."""

from .solve import Inference, ols_inference

__all__ = ["Inference", "ols_inference"]
