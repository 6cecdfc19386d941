"""The other, which is unfinished."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def fit(X: Floats, y: Floats, lam: float) -> Floats:
    raise NotImplementedError
