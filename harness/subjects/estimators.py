"""Makes ``fit`` of a scikit-learn-style estimator. It runs in the child, on Python 3.7 too.

A finding's script quotes ``as_function``, which therefore uses nothing of lsqcert.
"""

from __future__ import annotations

import inspect
from typing import Any

import numpy as np

UNREADABLE = "AttributeError: the fitted estimator has no "
"""How ``as_function`` fails on an estimator that keeps its answer elsewhere."""


def is_estimator(thing: Any) -> bool:
    return callable(getattr(thing, "fit", None)) and (
        isinstance(thing, type) or not callable(thing)
    )


def lack(model: Any, names: list[str], intercept: str) -> str:
    """Say what keeps ``as_function`` from driving this instance. Empty if nothing does."""
    if hasattr(model, "steps"):
        return "is a pipeline, whose coefficients need not be those of X: wrap it in a function"
    if intercept == "none" and not hasattr(model, "fit_intercept"):
        return "has no fit_intercept to turn off: give --intercept first"
    for name in names[2:]:
        usual = {"lam": "alpha", "k": "n_components", "l1": "l1_ratio", "l2": "l1_ratio"}.get(name)
        if name == "w":
            if not _takes_weights(model.fit):
                return "has no sample_weight in its fit: wrap it in a function"
        elif not (hasattr(model, name) or hasattr(model, usual or name)):
            such = f", such as {usual}" if usual else ""
            return f"has no parameter for {name}{such}: wrap it in a function"
    return ""


def _takes_weights(fit: Any) -> bool:
    try:
        inspect.signature(fit).bind_partial(sample_weight=None)
    except TypeError:
        return False
    except ValueError:  # compiled code need not say
        pass
    return True


def as_function(estimator: Any, names: list[str], intercept: str, positive: bool) -> Any:
    import copy

    def fit(*arguments: Any) -> Any:
        model = estimator() if isinstance(estimator, type) else copy.deepcopy(estimator)
        X, y, given = arguments[0], arguments[1], dict(zip(names[2:], arguments[2:]))
        weights = {"sample_weight": given.pop("w")} if "w" in given else {}
        if "l1" in given and not hasattr(model, "l1"):
            l1, l2 = given.pop("l1"), given.pop("l2")
            given.update(alpha=l1 + l2, l1_ratio=l1 / (l1 + l2) if l1 + l2 else 1.0)
        for name, value in given.items():
            usual = {"lam": "alpha", "k": "n_components"}.get(name, name)
            setattr(model, name if hasattr(model, name) else usual, value)
        for name, value in (("fit_intercept", intercept != "none"), ("positive", positive)):
            if hasattr(model, name):
                setattr(model, name, value)
        model.fit(X, y, **weights)
        for name in ["coef_"] + ["intercept_"] * (intercept != "none"):
            if not hasattr(model, name):
                raise AttributeError(f"the fitted estimator has no {name}")
        slopes = np.transpose(model.coef_).reshape(X.shape[1:] + y.shape[1:])
        if intercept == "none":
            return slopes
        return np.insert(slopes, 0 if intercept == "first" else len(slopes), model.intercept_, 0)

    return fit
