"""Writes the ``fit`` that calls a user's estimator, with the same lines as a built-in one has."""

import inspect
from functools import cache

from ..properties.core.convention import Convention
from .estimators import configured
from .languages import PYTHON
from .libraries.solver import estimator
from .loading import Signature


def adapter(convention: Convention) -> str:
    """Return the definition of ``fit``, given a variable ``estimator``."""
    rest = convention.arguments[2:]
    parameters = "".join(f", {name}={name}" for name in rest if name != "w")
    body = estimator(f"configured(estimator, {{intercept}}, {{positive}}{parameters})")
    return PYTHON.define(_helper(), ["X", "y", *rest], (), body(convention.options))


def signature(convention: Convention) -> Signature:
    return Signature(convention.arguments, convention.options.intercept, adapter(convention))


@cache
def _helper() -> str:
    return f"from typing import Any\n\n\n{inspect.getsource(configured)}"
