"""Laws: properties of every right answer, for the oracle and for subjects.

>>> import numpy as np
>>> from lsqcert.properties import pose
>>> def fit(X, y, w):
...     return np.linalg.lstsq(X * w[:, None], y * w)[0]
>>> weighted_orthogonality(fit, pose("wls", X=[[1], [1]], y=[0, 1], w=[1, 2]))
Traceback (most recent call last):
  ...
lsqcert.properties.laws.law.BrokenLawError: Breaks weighted orthogonality: XᵀWr = -0.4, should be 0.
"""

from .law import BrokenLawError, Law
from .least_squares import (
    column_mix,
    frisch_waugh_lovell,
    hat_matrix,
    kernel_non_uniqueness,
    least_norm,
    linearity,
    mean_point,
    nested_fits,
    normal_equations,
    orthogonal_columns,
    outputs_decouple,
    qr_equivalence,
    row_order,
    weighted_orthogonality,
    weights_as_rows,
)
from .orthogonalisation import factorisation, nested_spans, orthogonality, orthonormality

__all__ = [
    "BrokenLawError",
    "Law",
    "column_mix",
    "factorisation",
    "frisch_waugh_lovell",
    "hat_matrix",
    "kernel_non_uniqueness",
    "least_norm",
    "linearity",
    "mean_point",
    "nested_fits",
    "nested_spans",
    "normal_equations",
    "orthogonal_columns",
    "orthogonality",
    "orthonormality",
    "outputs_decouple",
    "qr_equivalence",
    "row_order",
    "weighted_orthogonality",
    "weights_as_rows",
]
