"""Least squares, by the normal equations."""

from typing import Any

from ..errors import InputError
from .core.algebra import Array, kernel, least_norm
from .core.answer import Answer
from .core.data import Data
from .penalised import nnls

__all__ = ["min_norm", "ols", "wls"]


def ols(
    X: Any, y: Any, *, weights: Any = None, intercept: str = "none", positive: bool = False
) -> Answer:
    """Minimise ``‖r‖²``. The minimisers are ``coef + kernel @ t``.

    >>> ols([0, 1, 2], [1, 2, 2], intercept="first").coef
    [7/6, 1/2]
    """
    return (nnls if positive else min_norm)(X, y, weights=weights, intercept=intercept)


def wls(X: Any, y: Any, w: Any, *, intercept: str = "none", positive: bool = False) -> Answer:
    """Minimise ``Σ wᵢrᵢ²``.

    >>> wls([1, 1, 1], [0, 2, 8], [1, 1, "1/4"]).coef
    [16/9]
    """
    if w is None:
        raise InputError("wls needs the weights w")
    return ols(X, y, weights=w, intercept=intercept, positive=positive)


def min_norm(X: Any, y: Any, *, weights: Any = None, intercept: str = "none") -> Answer:
    """Solve the normal equations ``Gb = s``, and take the solution of least ``‖b‖``.

    >>> fit = min_norm([[1, 2], [1, 2], [1, 2]], [1, 2, 3])
    >>> fit.coef, fit.kernel
    ([2/5, 4/5], [[-2], [1]])
    """
    data = Data(X, y, weights, intercept, columns=12, symbols=True)
    return data.fit(least_norm(data.G, data.S), **freedom(data))


def freedom(data: Data) -> dict[str, Array]:
    """Return the changes of the coefficients that leave the fitted values as they are."""
    N = kernel(data.G)
    return {"kernel": data.beside(N, -data.x_mean @ N), "unique": not N.size}
