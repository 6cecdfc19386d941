"""Wrong: the intercept is penalised with the slopes."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def fit(X: Floats, y: Floats, lam: float) -> Floats:
    A = np.column_stack([np.ones(len(X)), X])
    return np.linalg.solve(A.T @ A + lam * np.eye(A.shape[1]), A.T @ y)


print(fit(np.array([[1.0], [2.0], [4.0]]), np.array([1.0, 3.0, 4.0]), float(input("lambda? "))))
