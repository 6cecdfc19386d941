"""The Dantzig selector."""

from typing import Any

from ...answer import WITNESS, Field, Ranked, public
from ...errors import InputError
from ...exact.values import Rational
from ...rows.data import Data, Intercept, read_penalty
from . import check, solve

__all__ = ["Dantzig", "dantzig"]

MAX_COLUMNS = 40


class Dantzig(Ranked):
    """One minimiser of ``‖Xᵀr‖∞`` subject to ``‖b‖₁ ≤ t``."""

    _shown = "coef", "objective", "dual"

    coef = Field[Rational](check.coef, WITNESS)
    objective = Field[Rational](check.objective, coef)
    dual = Field[Rational](check.dual, objective)
    """A ``u`` with ``‖u‖₁ ≤ 1`` and ``objective = uᵀXᵀy − t·‖XᵀXu‖∞``, which is the proof."""
    unique = Field[bool](check.unique, coef)
    """Whether ``coef`` is the only minimiser. This solves 2p more programmes."""


@public
def dantzig(
    X: Any,
    y: Any,
    t: Any,
    *,
    weights: Any = None,
    intercept: Intercept = "none",
    positive: bool = False,
) -> Dantzig:
    """Minimise ``‖Xᵀr‖∞`` subject to ``‖b‖₁ ≤ t``.

    >>> fit = dantzig([[1, 0], [0, 1]], [3, -2], 2)
    >>> fit.coef, fit.objective, fit.unique
    ([3/2, -1/2], 3/2, True)
    """
    data, bound = Data.read(X, y, weights, intercept), read_penalty("t", t)
    if (p := data.X.shape[1]) > MAX_COLUMNS:
        raise InputError(f"X has {p} columns; the limit for the Dantzig selector is {MAX_COLUMNS}")
    arguments = data, bound, bool(positive)
    return Dantzig(check.Bounded(*arguments), solve.dantzig(*arguments))
