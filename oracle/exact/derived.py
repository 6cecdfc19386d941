"""Values that are computed from other values, and stay rational where they can."""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import ctx, fmpq

from .values import Enclosed, Rational, Value, elementwise, root


def derived(formula: Callable[..., Any], *values: Value) -> Value:
    """Apply a formula of array arithmetic, which must work on fractions, balls and SymPy alike.

    >>> derived(lambda a: a * a, Rational(np.array([0.5])))
    [1/4]
    """
    if all(isinstance(value, Rational) for value in values):
        return Rational(np.array(formula(*(value.entries() for value in values)), object))
    return Enclosed(
        np.shape(formula(*(value.entries(128) for value in values))),
        lambda: formula(*(value.entries(ctx.prec) for value in values)),
        lambda: formula(*(np.asarray(value, object) for value in values)),
    )


def square_root(value: Value) -> Value:
    """Return the roots of numbers that are positive or exactly zero.

    >>> square_root(Rational(np.array([0.25, 2]))).exact.T
    Matrix([[1/2, sqrt(2)]])
    """

    def expression() -> Any:
        import sympy

        return elementwise(sympy.sqrt, np.asarray(value, object))

    roots = Enclosed(value.shape, lambda: elementwise(root, value.entries(ctx.prec)), expression)
    exact = all(isinstance(root, fmpq) for root in roots.entries(128).flat)
    return Rational(roots.entries(128)) if exact else roots
