"""Principal components regression and partial least squares."""

from typing import Any

from ...answer import WITNESS, Answer, Field, public
from ...checks.regression import Regression
from ...errors import InputError
from ...exact.values import Value
from ...rows.counts import read_count
from ...rows.data import Data, Intercept
from ..least_squares import LeastSquares
from ..least_squares.solve import Minimisers, from_gram
from . import check, solve
from .check import pls as check_pls

__all__ = ["Components", "PrincipalComponents", "pcr", "pls"]

MAX_COLUMNS = 64
"""The most predictors, and the most outputs. The work grows about as the fifth power."""


def centred_fit(
    X: Any, y: Any, weights: Any, intercept: Intercept
) -> tuple[Minimisers, LeastSquares]:
    """Validate the data. Return least squares as the solvers have it, and as a checked answer."""
    if intercept == "none":
        raise InputError("this method always centres: the intercept is first or last, not none")
    data = Data.read(X, y, weights, intercept)
    for name, width in ("X", data.X.shape[1]), ("y", data.Y.shape[1]):
        if width > MAX_COLUMNS:
            raise InputError(f"{name} has {width} columns; the limit is {MAX_COLUMNS}")
    fit = from_gram(data)
    return fit, LeastSquares(Regression(data), fit)


class Components(Answer):
    """A fit of partial least squares."""

    _shown = "coef", "components", "rank", "unique"
    ols: LeastSquares

    coef = Field[Value](check_pls.coef, WITNESS)
    components = Field[int](check_pls.components)
    """The number of directions used: ``k``, unless they ran out."""
    unique = Field[bool](check_pls.unique, WITNESS)
    """False if an exact tie left a choice that bears on the fit. ``coef`` follows one choice."""


class PrincipalComponents(Components):
    coef = Field[Value](check.coef, WITNESS)
    components = Field[int](check.components)
    unique = Field[bool](check.unique)
    tie = Field[range](check.tie)
    """The components whose variance equals that of the last one used, if some are left out."""
    directions = Field[Value](check.vectors)
    """The principal directions used, and those that tie with the last, as unit columns."""


@public
def pcr(
    X: Any, y: Any, k: int, *, weights: Any = None, intercept: Intercept = "first"
) -> PrincipalComponents:
    """Regress ``y`` on the first ``k`` principal components of the centred ``X``.

    >>> X = [[2, 0], [-2, 0], [0, 1], [0, -1]]
    >>> pcr(X, [5, 1, 4, 2], 1).coef, pcr(X, [5, 1, 4, 2], 2).coef
    ([3, 1, 0], [3, 1, 1])
    """
    k, (fit, ols) = read_count("k", k, least=1), centred_fit(X, y, weights, intercept)
    return PrincipalComponents(check.Principal(fit.data, ols, k), solve.Principal(fit, k), ols=ols)


@public
def pls(
    X: Any, y: Any, k: int, *, weights: Any = None, intercept: Intercept = "first"
) -> Components:
    """Fit ``k`` steps of partial least squares to the centred data, or as many as there are.

    One output has a rational answer. With several, UndecidedError means a tie that is too close
    to call, at a step after an irrational one.

    >>> pls([[2, 0], [-2, 0], [0, 1], [0, -1]], [5, 1, 4, 2], 1).coef
    [3, 68/65, 17/65]
    """
    k, (fit, ols) = read_count("k", k, least=1), centred_fit(X, y, weights, intercept)
    return Components(check_pls.Krylov(fit.data, ols, k), solve.pls(fit, k), ols=ols)
