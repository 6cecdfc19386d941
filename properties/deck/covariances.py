"""Covariance matrices: exactly symmetric, and of the kinds that models use."""

import numpy as np

from ...oracle.exact.numbers import Floats
from .family import Draw


def _with_spectrum(draw: Draw, n: int, kappa: float) -> Floats:
    Q = np.linalg.qr(draw.normal(n, n))[0]
    V: Floats = Q * kappa ** np.linspace(0.5, -0.5, n) @ Q.T
    return (V + V.T) / 2


def everyday(draw: Draw, n: int) -> Floats:
    """Equal or unequal variances; serial, equal, clustered, banded or general correlation."""
    lag = abs(np.subtract.outer(np.arange(n), np.arange(n)))
    cluster, factors = draw.whole(0, n // 3, n), draw.whole(-1, 1, n, 2)
    V = draw.either(
        lambda: np.eye(n),
        lambda: np.diag(draw.whole(1, 5, n)),
        lambda: draw.pick(0.5, -0.5, 0.25, 0.75) ** lag,
        lambda: np.eye(n) + draw.pick(0.25, 1, -0.5 / n),
        lambda: np.eye(n) + np.equal.outer(cluster, cluster),
        lambda: 3.0 * (lag == 0) + draw.pick(1, -1) * (lag == 1),
        lambda: np.eye(n) + factors @ factors.T,
        lambda: _with_spectrum(draw, n, draw.precision.ordinary_condition ** draw.rng.random()),
    )
    deviations = draw.either(np.ones(n), np.ones(n), draw.whole(2, 6, n) / 4)
    scaled: Floats = V * np.outer(deviations, deviations) * draw.pick(1, 1, 1, 0.25, 64)
    return scaled


def hard(draw: Draw, n: int) -> Floats:
    """Nearly singular, of variances far apart, or all huge or tiny."""
    reach = draw.severity(4, 9)
    return draw.either(
        lambda: _with_spectrum(draw, n, reach),
        lambda: np.eye(n) / reach + 1,
        lambda: np.diag(reach ** draw.rng.uniform(-0.5, 0.5, n)),
        lambda: everyday(draw, n) * reach ** draw.pick(-2, 2),
    )
