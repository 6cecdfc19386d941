"""Asks the oracle, and offers the public fields of its answer to the claims."""

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ..oracle.answer import UNCHECKED
from ..oracle.errors import InputError, unknown
from ..oracle.exact.numbers import Array, objects, rational
from ..oracle.exact.values import Value, dyadic, elementwise
from .arithmetic import BITS, is_rational
from .model import Case
from .solvers import OracleName, find_solver, find_textbook_solver

REFERENCE_DIGITS = 1000
"""The digits asked of an approximate reference."""
_REFERENCE_ERROR = fmpq(1, 10**600)
"""The error allowed to it, in proportion to one plus the size of the value."""


def ask(
    case: Case, inputs: Mapping[str, Array], oracle: OracleName
) -> dict[str, Callable[..., Array]]:
    """Solve the case. Return a function for each public field of the answer."""
    textbook = oracle == "textbook"
    solve = (
        find_textbook_solver(case.method)
        if textbook
        else find_solver(case.reference or case.method)
    )
    parameters = inspect.signature(solve).parameters
    arguments = case.options.model_dump(exclude_defaults=True)
    if case.intercept == "none" and "intercept" not in parameters:
        arguments.pop("intercept", None)
    if refused := [name for name in arguments if name not in parameters]:
        raise InputError(f"{case.method} does not take the option {refused[0]}")
    approximate = False
    accepted = {
        "w" if name == "weights" and "w" not in parameters else name: name for name in parameters
    }
    for name in (*type(case.options).model_fields, "digits"):
        accepted.pop(name, None)
    for name, values in inputs.items():
        if name not in accepted:
            raise unknown("input", name, accepted)
        if not is_rational(values):
            if not case.reference:
                raise InputError(f"{name} is irrational, so the case must name a reference")
            approximate, values = True, elementwise(_middle, values)
        arguments[accepted[name]] = _argument(values)
    if "digits" in parameters:
        arguments["digits"] = REFERENCE_DIGITS
        approximate |= not textbook  # in the textbook, a field's type says whether it is exact
    for name, parameter in parameters.items():
        if parameter.default is parameter.empty and name not in arguments:
            raise InputError(f"{case.method} needs the input {name}")

    answer = solve(**arguments)
    if isinstance(answer, Mapping):
        names, get = list(answer), answer.__getitem__
    else:
        hidden = UNCHECKED | {f.name for f in _declared(answer) if not f.repr}
        names = [name for name in dir(answer) if name[0] != "_" and name not in hidden]
        get = partial(getattr, answer)
    return {name: partial(_field, get, name, approximate) for name in names}


def _declared(answer: Any) -> tuple["dataclasses.Field[Any]", ...]:
    return dataclasses.fields(answer) if dataclasses.is_dataclass(answer) else ()


def _middle(value: fmpq | arb) -> fmpq:
    return value if isinstance(value, fmpq) else dyadic(value.mid())


def _argument(values: Array) -> Any:
    """A scalar goes as a number, and a whole one as an int, since it may be a count."""
    if values.ndim:
        return values
    return int(values.item().numerator) if values.item().denominator == 1 else values.item()


def _field(get: Callable[[str], Any], name: str, approximate: bool, *arguments: Array) -> Array:
    value = get(name)
    if value is None:
        raise InputError(f"{name} is not defined for this problem")
    if callable(value):
        try:
            inspect.signature(value).bind(*arguments)
        except TypeError as error:
            raise InputError(f"{name}: {error}") from None
        if not all(map(is_rational, arguments)):
            raise InputError(f"{name} takes rational arguments")
        if (value := value(*map(_argument, arguments))) is None:
            raise InputError(f"{name} is not defined for these arguments")
    elif arguments:
        raise InputError(f"{name} is not a function")
    if isinstance(value, Value):
        values = value.entries(BITS)
    elif hasattr(value, "cols"):  # mpmath has no vectors, only matrices of one column
        shape = (value.rows,) if value.cols == 1 else (value.rows, value.cols)
        values = objects(map(rational, value), shape)
    else:
        values = np.array(value, object)
        if any(hasattr(x, "evalf") and not x.is_Rational for x in values.flat):  # SymPy's
            approximate, values = True, elementwise(lambda x: x.evalf(REFERENCE_DIGITS), values)
        values = elementwise(rational, values)
    if not approximate:
        return values
    with ctx.workprec(BITS):
        return elementwise(lambda x: x + arb(0, 1) * (1 + abs(x)) * _REFERENCE_ERROR, values)
