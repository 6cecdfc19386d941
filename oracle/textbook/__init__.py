"""Each method as its definition reads, in SymPy and mpmath.

These solvers have the names, arguments and options of the fast oracle's, and share no code with
them. They are slow, refuse large problems, and have no checker: they are meant to be read.

>>> import sympy
>>> ridge([[1], [1]], [1, 2], sympy.Symbol("lam")).coef
[3/(lam + 2)]

Throughout, ``r = y − Xb``, ``G = XᵀWX``, ``s = XᵀWy`` and ``c = XᵀWr = s − Gb``. With an intercept
these are of the centred data. NumPy's arrays only hold the numbers, which are SymPy's or mpmath's.
"""

import importlib
import pkgutil
from typing import Any

from .core.inputs import TooLargeError

_modules = [importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)]
_solvers = {name: getattr(m, name) for m in _modules for name in getattr(m, "__all__", ())}
globals().update(_solvers)

__all__ = ["TooLargeError", *sorted(_solvers)]


def __getattr__(name: str) -> Any:
    raise AttributeError(f"the textbook has no solver {name!r}")
