"""The one way out of the oracle. A field of an answer is checked when it is first read.

So a field that nobody reads costs nothing, and one that has no checker cannot be read.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from .checks import require
from .checks.audit import WORKINGS
from .errors import InputError

P = ParamSpec("P")
R = TypeVar("R")


class Answer:
    """A record whose public fields pass through its audit."""

    __slots__ = ("_audit", "_released")
    if TYPE_CHECKING:
        _audit: Any
    else:  # or mypy would accept any attribute

        def __getattribute__(self, name):
            if name[0] == "_" or name in WORKINGS or not (audit := getattr(self, "_audit", None)):
                return object.__getattribute__(self, name)
            return audit.release(name)

    def __getstate__(self) -> tuple[dict[str, Any], object]:
        return vars(self), getattr(self, "_audit", None)

    def __setstate__(self, state: tuple[dict[str, Any], Any]) -> None:
        vars(self).update(state[0])
        if state[1]:
            state[1].guard(self)


def proved(
    audit: Callable[[Any, dict[str, Any]], object],
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Hand each answer of a solver to ``audit``, with the arguments as the caller gave them.

    A matrix of outputs may be passed as ``Y`` as well as ``y``.
    """

    def decorate(solver: Callable[P, R]) -> Callable[P, R]:
        names = list(inspect.signature(solver).parameters)

        @wraps(solver)
        def gated(*args: P.args, **keywords: P.kwargs) -> R:
            if "Y" in keywords and "y" in names and "y" not in keywords:
                keywords["y"] = keywords.pop("Y")
            for name in keywords.keys() - names:
                known = ", ".join(names)
                raise InputError(f"{name} does not apply to {solver.__name__}, which takes {known}")
            answer = solver(*args, **keywords)
            for record in answer if isinstance(answer, tuple) else [answer]:
                require(isinstance(record, Answer), "an answer is a record")
            audit(answer, dict(zip(names, args, strict=False), **keywords))
            return answer

        return gated

    return decorate
