"""What a textbook solver returns."""

import functools
import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy

from .algebra import cancelled
from .numerics import DIGITS


class Answer:
    """Named results: SymPy values, or lists of them. A matrix is a list of rows.

    A field that is given as a function of no arguments is computed when it is first read.
    Inexact numbers are rounded to ``digits``. The answer unpacks as the fields in ``parts``.
    """

    def __init__(self, parts: str = "coef", digits: int = DIGITS, **fields: Any) -> None:
        self._parts, self._digits, self._fields = parts.split(), int(digits), fields

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("_fields", ()):
            raise AttributeError(f"this textbook answer has no field {name!r}")
        value = self._fields[name]
        if inspect.isroutine(value) and not inspect.signature(value).parameters:
            value = value()
        setattr(self, name, self._plain(value))
        return getattr(self, name)

    def __dir__(self) -> list[str]:
        return list(self._fields)

    def __iter__(self) -> Iterator[Any]:
        return (getattr(self, name) for name in self._parts)

    def __repr__(self) -> str:
        return f"Answer({', '.join(f'{name}={getattr(self, name)}' for name in self._parts)})"

    def _plain(self, value: Any) -> Any:
        if inspect.isroutine(value):
            return _wrapped(value, self._plain)
        if isinstance(value, np.ndarray | np.generic):
            return self._plain(value.tolist())
        if isinstance(value, list):
            return [self._plain(entry) for entry in value]
        if hasattr(value, "_mpf_"):
            return sympy.Float(sympy.sympify(value), self._digits) if value else sympy.S.Zero
        return cancelled(value) if isinstance(value, sympy.Expr) else value


def _wrapped(function: Any, finish: Any) -> Any:
    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        return finish(function(*arguments, **keywords))

    return call
