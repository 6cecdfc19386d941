"""Wrong at an edge: squeezing a single column leaves no matrix."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def fit(X: Floats, y: Floats, lam: float) -> Floats:
    Z = np.squeeze(X - X.mean(axis=0))
    U, d, Vt = np.linalg.svd(Z, full_matrices=False)
    slopes = Vt.T @ (d / (d**2 + lam) * (U.T @ (y - y.mean())))
    return np.append(y.mean() - X.mean(axis=0) @ slopes, slopes)
