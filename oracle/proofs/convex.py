"""Checkers for ridge, the lasso and their kin. They work on the data as given, with no centring."""

import numpy as np
from flint import fmpq

from ..numbers import Array, matrix
from . import require
from .active_set import check_optimal


def check_fit(
    gram: Array, slopes: slice, coef: Array, l1: Array, l2: fmpq, positive: bool, allowed: Array
) -> None:
    """Accept each column of ``coef`` as a minimiser, with the intercept as one more free column.

    ``gram`` is that of the design and then the outputs.
    """
    q = len(coef)
    G, sloped = gram[:q, :q].copy(), np.zeros(q, bool)
    sloped[slopes] = True
    G[sloped, sloped] += l2
    for k, b in enumerate(coef.T):
        penalties, kept = np.zeros(q, object), np.ones(q, bool)
        penalties[slopes], kept[slopes] = l1[:, k], allowed[:, k]
        require(not b[~kept].any(), "bⱼ = 0 in the columns left out")
        c, bounded = gram[:q, q + k], sloped & positive
        check_optimal(G[kept][:, kept], c[kept], penalties[kept], bounded[kept], b[kept])


def check_rss(gram: Array, coef: Array, rss: Array) -> None:
    """Accept ``rss`` as the quadratic form of ``gram`` at ``(b, −1)``."""
    combination = matrix(np.vstack([coef, -np.eye(len(rss), dtype=object)]))
    squares = combination.transpose() * (matrix(gram) * combination)
    require(list(rss) == [squares[k, k] for k in range(len(rss))], "RSS = rᵀWr")


def check_hat(G: Array, l2: fmpq, hat: Array) -> None:
    """Accept ``hat`` as ``(G + l2·I)⁻¹G``, which has the trace of the hat matrix."""
    require(matrix(G) * matrix(hat) + l2 * matrix(hat) == matrix(G), "(XᵀX + λI)H = XᵀX")
