"""Ridge, the lasso, the elastic net, and the lasso relaxed or on a grid."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...algorithms.convex import ConvexFit, Terms, convex_fit
from ...algorithms.nearest import even_fit
from ...errors import InputError
from ...exact.numbers import array, rationals
from ...exact.values import Rational
from ...gate import Answer, proved
from ...rows.data import Data, Intercept, read_penalty
from . import check as proofs


@proved(proofs.Ridge)
def ridge(
    X: Any,
    y: Any,
    lam: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
) -> ConvexFit:
    """Minimise ``‖y − Xb‖² + lam·‖b‖²``.

    >>> fit = ridge([[1], [1]], [1, 3], 1)
    >>> fit.coef, fit.df
    ([4/3], 2/3)
    """
    data = Data.read(X, y, weights, intercept)
    return even_fit(data, 0, read_penalty("lam", lam), positive, halved=False)


@proved(proofs.Lasso)
def lasso(
    X: Any,
    y: Any,
    lam: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
) -> ConvexFit:
    """Minimise ``½‖y − Xb‖² + lam·‖b‖₁``.

    >>> lasso([[1, 0], [0, 1]], [3, -1], 2).coef
    [1, 0]
    >>> twins = lasso([[1, 1]], [3], 2)
    >>> twins.fitted, twins.unique
    ([1], False)
    """
    data = Data.read(X, y, weights, intercept)
    return even_fit(data, read_penalty("lam", lam), 0, positive)


@proved(proofs.ElasticNet)
def elastic_net(
    X: Any,
    y: Any,
    l1: Any,
    l2: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
) -> ConvexFit:
    """Minimise ``½‖y − Xb‖² + l1·‖b‖₁ + ½·l2·‖b‖²``.

    >>> elastic_net([[1, 1]], [3], 2, 1).coef
    [1/3, 1/3]
    """
    data = Data.read(X, y, weights, intercept)
    return even_fit(data, read_penalty("l1", l1), read_penalty("l2", l2), positive)


@dataclass(frozen=True, eq=False)
class RelaxedLasso(ConvexFit):
    """The second of two fits."""

    selection: ConvexFit = field(repr=False)
    """The lasso that chose the columns."""

    @property
    def unique(self) -> bool:
        """Whether each of the two fits has one solution only."""
        return self.selection.unique and super().unique


@proved(proofs.RelaxedLasso)
def relaxed_lasso(
    X: Any,
    y: Any,
    lam: Any,
    lam2: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
) -> RelaxedLasso:
    """Fit the lasso at ``lam2`` on the columns that the lasso at ``lam`` keeps.

    >>> relaxed_lasso([[1, 0], [0, 1]], [3, -1], 2, 0).coef
    [3, 0]
    """
    if (second := read_penalty("lam2", lam2)) > read_penalty("lam", lam):
        raise InputError(f"lam2 must be at most lam, but {lam2} is above {lam}")
    selection = lasso(X, y, lam, weights=weights, intercept=intercept, positive=positive)
    data, coef = selection.data, selection.coef.entries()
    kept = coef.reshape(len(coef), -1)[data.slopes] != 0
    terms = replace(Terms.even(data, second, 0, positive), allowed=kept)
    return RelaxedLasso(**vars(convex_fit(data, terms)), selection=selection)


@dataclass(frozen=True, eq=False)
class LassoGrid(Answer):
    """The lasso at each of several penalties, in the order given."""

    lambdas: Rational
    coefs: Rational
    """One row for each penalty."""
    fits: tuple[ConvexFit, ...] = field(repr=False)

    @property
    def rank(self) -> int:
        return self.fits[0].rank

    @property
    def unique(self) -> bool:
        """Whether every row is the only solution at its penalty."""
        return all(fit.unique for fit in self.fits)


@proved(proofs.LassoGrid)
def lasso_grid(
    X: Any,
    y: Any,
    lambdas: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
) -> LassoGrid:
    """Solve the lasso at each of ``lambdas``, which may be in any order and may repeat.

    >>> lasso_grid([[1, 0], [0, 1]], [3, -1], [2, 0]).coefs.exact.tolist()
    [[1, 0], [3, -1]]
    """
    data, grid = Data.read(X, y, weights, intercept), array("lambdas", lambdas)
    if grid.ndim != 1 or not len(grid):
        raise InputError(f"lambdas must list one penalty or more; its shape is {grid.shape}")
    penalties = [read_penalty(f"lambdas[{i}]", lam) for i, lam in enumerate(grid)]
    fits = tuple(convex_fit(data, Terms.even(data, lam, 0, positive)) for lam in penalties)
    coefs = np.stack([fit.coef.entries() for fit in fits])
    return LassoGrid(Rational(rationals(grid).copy()), Rational(coefs), fits)
