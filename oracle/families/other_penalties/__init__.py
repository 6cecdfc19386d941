"""Ridge with a bound, the group lasso, SCAD and the bridge."""

from typing import Any, Literal, TypeAlias, get_args

from ...answer import WITNESS, Field, Ranked, public
from ...checks import fits
from ...errors import InputError, unknown
from ...exact.numbers import array, rationals, unpack
from ...exact.values import Value
from ...rows.data import Data, Intercept, read_penalty
from . import check
from .check import bridge as check_bridge
from .check import group_lasso as check_group_lasso
from .check import ridge_bound as check_ridge_bound
from .check import scad as check_scad
from .solve import bridge as solve_bridge
from .solve import group_lasso as solve_group_lasso
from .solve import ridge_bound as solve_ridge_bound
from .solve import scad as solve_scad

__all__ = ["CurvedFit", "RidgeBound", "bridge", "group_lasso", "ridge_bound", "scad"]

Optimum: TypeAlias = Literal["best", "global", "local"]

MAX_Q = 32


class CurvedFit(Ranked):
    """A minimiser. Its values are ``Rational`` if each part is known to be, else ``Enclosed``."""

    _shown: tuple[str, ...] = "coef", "unique", "is_global"

    coef = Field[Value](check.coef)
    is_global = Field[bool](check.is_global, coef, WITNESS)
    """If false, ``coef`` is a local minimiser, and a lower one may exist."""
    unique = Field[bool](check.unique, coef, is_global)
    """Whether ``coef`` is proved to be the only global minimiser."""
    fitted = Field[Value](fits.fitted, coef)
    residuals = Field[Value](fits.residuals, coef)
    rss = Field[Value](fits.rss, coef)


class RidgeBound(CurvedFit):
    _shown = "coef", "unique", "is_global", "lam"

    lam = Field[Value | None](check_ridge_bound.lam, CurvedFit.coef)
    """The penalty at which ridge gives the same fit. None if no finite penalty does."""


@public
def ridge_bound(
    X: Any,
    y: Any,
    t: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
) -> RidgeBound:
    """Minimise ``‖y − Xb‖²`` subject to ``‖b‖² ≤ t``. Of several minimisers, find the shortest.

    >>> fit = ridge_bound([[1, 0], [0, 1]], [6, 8], 25)
    >>> fit.coef, fit.lam
    (≈[3., 4.], ≈1.)
    """
    arguments = Data.read(X, y, weights, intercept), bool(positive), read_penalty("t", t)
    return RidgeBound(check_ridge_bound.Ball(*arguments), solve_ridge_bound.fit(*arguments))


@public
def group_lasso(
    X: Any,
    y: Any,
    groups: Any,
    lam: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
) -> CurvedFit:
    """Minimise ``½‖y − Xb‖² + lam·Σ √p_g ‖b_g‖``. ``groups`` numbers or names each column's group.

    >>> group_lasso([[1, 0, 0], [0, 1, 0], [0, 0, 1]], [3, 3, 1], [0, 0, 1], 2).coef
    [1, 1, 0]
    >>> group_lasso([[1, 0], [0, 1]], [2, 0], [7, 7], 1).coef  # 2 − √2
    ≈[0.58578644, 0.        ]
    """
    data, penalty = Data.read(X, y, weights, intercept), read_penalty("lam", lam)
    labels = unpack("groups", groups)
    if not all(isinstance(label, str) for label in labels.flat):
        labels = rationals(array("groups", groups))
    if labels.shape != data.X.shape[1:]:
        raise InputError(f"X has {data.X.shape[1]} columns but groups has shape {labels.shape}")
    arguments = data, bool(positive), penalty, labels.copy()
    return CurvedFit(check_group_lasso.Groups(*arguments), solve_group_lasso.fit(*arguments))


@public
def scad(
    X: Any,
    y: Any,
    lam: Any,
    a: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    optimum: Optimum = "best",
) -> CurvedFit:
    """Minimise ``½‖y − Xb‖² + Σ P(|bⱼ|)``, where ``P′(t) = min(λ, max(aλ − t, 0)/(a − 1))``.

    The answer may be only a local minimiser; ``is_global`` says which it is. ``optimum="global"``
    refuses such a problem, and ``optimum="local"`` spares the search of every piece.

    >>> import numpy as np
    >>> fit = scad(np.eye(4), ["1/2", "3/2", "5/2", 4], 1, 3)
    >>> fit.coef, fit.is_global
    ([0, 1/2, 2, 4], True)
    """
    data = Data.read(X, y, weights, intercept)
    penalty, ratio, wanted = read_penalty("lam", lam), read_penalty("a", a), _read_optimum(optimum)
    if ratio <= 2:
        raise InputError(f"a must be above 2, not {a}")
    problem = check_scad.Scad(data, False, penalty, ratio, optimum=wanted)
    return CurvedFit(problem, solve_scad.fit(data, penalty, ratio, wanted))


@public
def bridge(
    X: Any,
    y: Any,
    lam: Any,
    q: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
    optimum: Optimum = "best",
) -> CurvedFit:
    """Minimise ``½‖y − Xb‖² + lam·Σ |bⱼ|^q``.

    If ``q < 1`` the answer may be only a local minimiser; ``is_global`` says which it is.
    ``optimum="global"`` refuses such a problem.

    >>> bridge([1], [4], 1, 3).coef  # b + 3b² = 4
    ≈[1.]
    >>> fit = bridge([[1, 0], [0, 1]], ["17/4", 1], 1, "1/2")  # b + 1/(2√b) = 17/4
    >>> fit.coef, fit.is_global
    (≈[4., 0.], True)
    """
    data = Data.read(X, y, weights, intercept)
    penalty, power = read_penalty("lam", lam), read_penalty("q", q)
    if not 0 < power <= MAX_Q:
        raise InputError(f"q must be above 0 and at most {MAX_Q}, not {q}")
    arguments, wanted = (data, bool(positive), penalty, power), _read_optimum(optimum)
    problem = check_bridge.Bridge(*arguments, optimum=wanted)
    return CurvedFit(problem, solve_bridge.fit(*arguments, wanted))


def _read_optimum(optimum: Optimum) -> Optimum:
    if optimum not in get_args(Optimum):
        raise unknown("optimum", optimum, get_args(Optimum))
    return optimum
