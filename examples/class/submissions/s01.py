"""Right, and stable: least squares with extra rows."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def fit(X: Floats, y: Floats, lam: float) -> Floats:
    n, p = X.shape
    A = np.vstack([np.column_stack([np.ones(n), X]), np.sqrt(lam) * np.eye(p + 1)[1:]])
    return np.linalg.lstsq(A, np.append(y, np.zeros(p)))[0]
