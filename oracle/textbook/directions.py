"""Regression on a few directions in the centred ``X``."""

from typing import Any

import numpy as np

from .core.algebra import Array, rank, solve
from .core.answer import Answer
from .core.data import Data
from .core.inputs import count
from .core.numerics import DIGITS, context, real, svd

__all__ = ["pcr", "pls"]


def pcr(
    X: Any, y: Any, k: Any, *, weights: Any = None, intercept: str = "first", digits: int = DIGITS
) -> Answer:
    """Regress ``y`` on the first ``k`` principal components: ``b = V·D⁻¹Vᵀs``, where ``G = VDVᵀ``.

    >>> pcr([[2, 0], [-2, 0], [0, 1], [0, -1]], [5, 1, 4, 2], 1, digits=5).coef
    [3, 1.0000, 0]
    """
    data = Data(X, y, weights, intercept, columns=10)
    data.need_intercept()
    k, mp = min(count("k", k, least=1), rank(data.G)), context(digits, data.G, data.S)
    _, d, V = svd(mp, real(mp, data.G))
    B = V[:, :k] / d[:k] @ V[:, :k].T @ real(mp, data.S)
    return data.fit(B, components=k, directions=V[:, :k], digits=digits)


def pls(
    X: Any, y: Any, k: Any, *, weights: Any = None, intercept: str = "first", digits: int = DIGITS
) -> Answer:
    """Fit ``k`` steps of partial least squares, or as many as there are.

    With one output this is least squares with ``b`` in the span of ``s, Gs, …, Gᵏ⁻¹s``. With
    several, ``b`` is in the span of the weights that NIPALS finds.

    >>> pls([[2, 0], [-2, 0], [0, 1], [0, -1]], [5, 1, 4, 2], 1).coef
    [3, 68/65, 17/65]
    """
    data = Data(X, y, weights, intercept, columns=6)
    data.need_intercept()
    k, mp = min(count("k", k, least=1), data.p), context(digits, data.G, data.S)
    if data.S.shape[1] > 1:
        B, components = _nipals(mp, data, min(k, rank(data.G)))
        return data.fit(B, components=components, digits=digits)
    K = np.hstack([np.linalg.matrix_power(data.G, m) @ data.S for m in range(k)])
    return data.fit(K @ solve(K.T @ data.G @ K, K.T @ data.S), components=rank(K))


def _nipals(mp: Any, data: Data, k: int) -> tuple[Array, int]:
    """Each weight is the top singular vector of ``EᵀF``. Its score ``t`` is then regressed out.

    ``E = XR`` throughout, so the score ``Ev`` has the slopes ``Rv``.
    """
    E, F, w = real(mp, data.Xc), real(mp, data.Yc), real(mp, data.w)
    R, B = np.eye(data.p, dtype=object), real(mp, 0 * data.S)
    negligible = mp.sqrt(mp.eps * (w @ E**2).sum() * (w @ F**2).sum())
    for step in range(k):
        U, d, _ = svd(mp, (E.T * w) @ F)
        if d[0] <= negligible:
            return B, step
        t, slopes = E @ U[:, 0], R @ U[:, 0]
        on_E, on_F = (w * t) @ E / (w @ t**2), (w * t) @ F / (w @ t**2)
        E, F = E - np.outer(t, on_E), F - np.outer(t, on_F)
        R, B = R - np.outer(slopes, on_E), B + np.outer(slopes, on_F)
    return B, k
