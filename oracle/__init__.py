"""Exact answers, each accepted by a checker that shares no code with its solver.

The oracle solves exactly the numbers that it is given: floats of any width, integers of
any size, fractions, decimal strings or SymPy numbers.

>>> from lsqcert import oracle
>>> answer = oracle.ols([[0], [1], [2]], ["1", "2", "2"], intercept="first")
>>> answer.coef
[7/6, 1/2]
>>> import numpy as np
>>> np.asarray(answer.coef, float)
array([1.16666667, 0.5       ])
"""

import importlib
import pkgutil
from functools import cache
from typing import Any

from . import methods
from .errors import InputError, IrrationalError, ProofError, UndecidedError
from .values import Enclosed, Rational, Value

__all__ = [
    "Enclosed",
    "InputError",
    "IrrationalError",
    "ProofError",
    "Rational",
    "UndecidedError",
    "Value",
]


@cache
def _solvers() -> dict[str, Any]:
    """Gather what each module in ``methods`` lists in its ``__all__``."""
    modules = (
        importlib.import_module(f"{methods.__name__}.{module.name}")
        for module in pkgutil.iter_modules(methods.__path__)
    )
    return {name: getattr(module, name) for module in modules for name in module.__all__}


def __getattr__(name: str) -> Any:
    if name.startswith("_") or name not in _solvers():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _solvers()[name]


def __dir__() -> list[str]:
    return sorted([*__all__, *_solvers()])
