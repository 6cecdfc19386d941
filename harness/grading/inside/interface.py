"""Makes one function of the problem's arguments out of whatever a task asks students to write."""

from __future__ import annotations

import functools
import inspect
import random
import runpy
import warnings
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

import numpy as np

from ...properties.core.calls import describe
from ...subjects import estimators
from ...subjects.loading import LoadError, Signature, as_function, check_signature, function_in

RANDOM = "it draws random numbers"
_FIRST_DRAWS = random.Random(0).random(), np.random.RandomState(0).random()
MAX_CONDITION = 1e10
"""Of a matrix that a reference solves by least norm."""


def function(module: ModuleType, orders: Mapping[str, Any]) -> Callable[..., Any]:
    """Raises LoadError if the module has nothing that can be called as the task says."""
    layout, names = orders["layout"], orders["returns"]
    fit = _adapted(module, orders) if orders["adapter"] else _own(module, orders)
    if not (layout or names):
        return fit

    def call(*given: Any) -> Any:
        arguments = [given[item] if isinstance(item, int) else _fresh(*item) for item in layout]
        if orders["reference"]:
            return _named(_noting_chance(fit, arguments or given), names, reference=True)
        return _named(fit(*(arguments or given)), names, reference=False)

    return call


def _noting_chance(fit: Callable[..., Any], arguments: Any) -> Any:
    """Warn if it draws random numbers. The generators were seeded just before."""
    returned = fit(*arguments)
    if (random.random(), np.random.random()) != _FIRST_DRAWS:
        warnings.warn(RANDOM, stacklevel=1)
    return returned


def _fresh(value: Any) -> Any:
    """A list of numbers is passed as an array, like every other."""
    if not isinstance(value, list):
        return value
    array = np.array(value)
    return array if array.dtype.kind in "fi" else list(value)


def _named(returned: Any, names: list[str], reference: bool) -> Any:
    """Give the results their names. A reference whose results have none has them numbered."""
    if reference and not names and not isinstance(returned, Mapping):
        count = len(returned) if isinstance(returned, tuple) else 1
        names = [f"result{i + 1}" for i in range(count)] if count > 1 else ["result"]
    if not isinstance(returned, Mapping):
        sequence = isinstance(returned, (tuple, list)) or getattr(returned, "shape", ()) != ()
        if returned is not None and len(names) == 1:
            returned = {names[0]: returned}
        elif sequence and len(returned) == len(names):
            returned = dict(zip(names, returned))
        else:
            return returned
    return {name: _counted(part) for name, part in returned.items()}


def _counted(part: Any) -> Any:
    """True is 1, and False is 0."""
    truth = isinstance(part, bool) or getattr(part, "dtype", None) == np.dtype(bool)
    return np.asarray(part, float) if truth else part


def _adapted(module: ModuleType, orders: Mapping[str, Any]) -> Callable[..., Any]:
    for name in orders["used"][:1]:  # it may test for the others
        function_in(module, name, orders["file"])
    return functools.partial(_adapter(*orders["adapter"]), module)


@functools.cache
def _adapter(file: str, name: str) -> Callable[..., Any]:
    try:
        adapter: Callable[..., Any] = runpy.run_path(file)[name]
    except Exception as error:
        raise LoadError(f"the instructor's adapter does not load: {describe(error)}") from None
    return adapter


def _own(module: ModuleType, orders: Mapping[str, Any]) -> Callable[..., Any]:
    name = orders["function"]
    if name == "fit" and orders["estimator"] and not hasattr(module, name):
        classes = [key for key, each in vars(module).items() if _is_own_estimator(each, module)]
        name = classes[0] if len(classes) == 1 else name
    thing = function_in(module, name, orders["file"])
    if orders["estimator"] and estimators.is_estimator(thing):
        return _estimator(thing, name, Signature(*orders["estimator"]))
    owner, _, method = name.rpartition(".")
    kind = function_in(module, owner, orders["file"]) if owner else None
    if isinstance(kind, type) and _takes_self(inspect.getattr_static(kind, method)):
        return lambda *arguments: thing(kind(), *arguments)
    try:
        check_signature(thing, name, orders["layout"] or orders["arguments"])
    except LoadError:
        raise LoadError(f"{name} cannot be called as {orders['call']}") from None
    return thing  # type: ignore[no-any-return]


def _takes_self(method: Any) -> bool:
    return inspect.isfunction(method) and list(inspect.signature(method).parameters)[:1] == ["self"]


def _is_own_estimator(thing: Any, module: ModuleType) -> bool:
    own = isinstance(thing, type) and thing.__module__ == module.__name__
    return own and estimators.is_estimator(thing)


def _estimator(thing: Any, name: str, signature: Signature) -> Callable[..., Any]:
    """What its constructor requires is set again before each fit, so any value will do."""
    try:
        if isinstance(thing, type):
            parameters = inspect.signature(thing).parameters.values()
            required = [p for p in parameters if p.default is p.empty and "VAR" not in p.kind.name]
            thing = thing(**{parameter.name: 1 for parameter in required})
        thing.fit_intercept = getattr(thing, "fit_intercept", signature.intercept != "none")
    except Exception as error:
        raise LoadError(f"{name}() fails: {describe(error)}") from None
    try:
        return as_function(thing, name, signature)[0]
    except LoadError as error:
        raise LoadError(str(error).partition(":")[0]) from None  # the rest is advice for certify


def refuse_singular_systems() -> None:
    """``lstsq`` and ``pinv`` choose among many solutions, where a student's choice may differ."""

    def guarded(solve: Callable[..., Any]) -> Callable[..., Any]:
        def call(a: Any, *others: Any, **options: Any) -> Any:
            if np.shape(a)[-2] < np.shape(a)[-1] or np.max(np.linalg.cond(a)) > MAX_CONDITION:
                raise np.linalg.LinAlgError("the system has many solutions")
            return solve(a, *others, **options)

        return call

    vars(np.linalg).update(lstsq=guarded(np.linalg.lstsq), pinv=guarded(np.linalg.pinv))
