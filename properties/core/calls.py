"""Calls a subject and takes down what happened.

This file also runs in the subject's environment, so it needs only NumPy and Python 3.7.
"""

from __future__ import annotations

import contextlib
import io
import numbers
import random
import reprlib
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

MAX_ENTRIES = 10**7
"""The most numbers in one array of a result."""
MAX_NESTING = 3
"""How deep to look for numbers in dicts within a dict."""


@dataclass
class Outcome:
    """One call. ``failure`` is empty if ``returned`` holds an array, or a tuple or dict of them."""

    returned: Any = None
    failure: str = ""
    """``raised``, ``nonsense``, ``died`` or ``timeout``."""
    detail: str = ""
    warnings: list[str] = field(default_factory=list)
    changed: list[int] = field(default_factory=list)
    """The positions of the arguments that it wrote to."""
    printed: bool = False


class _Sink(io.RawIOBase):
    used = False

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.used = True
        return len(data)


def call(fit: Callable[..., Any], arguments: Sequence[Any]) -> Outcome:
    """Call ``fit``, with its output discarded and its warnings recorded.

    The global random generators are seeded first, so that any call can be repeated.
    """
    before = [_contents(argument) for argument in arguments]
    random.seed(0)
    np.random.seed(0)
    outcome, sink = Outcome(), _Sink()
    stream = io.TextIOWrapper(sink, "utf-8", "replace", write_through=True)  # type: ignore[type-var]
    with contextlib.ExitStack() as stack:
        caught = stack.enter_context(warnings.catch_warnings(record=True))
        stack.enter_context(contextlib.redirect_stdout(stream))
        stack.enter_context(contextlib.redirect_stderr(stream))
        warnings.simplefilter("default")
        try:
            returned = fit(*arguments)
        except (Exception, SystemExit) as error:
            outcome.failure, outcome.detail = "raised", describe(error)
        else:
            try:
                outcome.returned = as_arrays(returned)
            except TypeError as error:
                outcome.failure, outcome.detail = "nonsense", str(error)
    outcome.warnings = sorted({describe(warning.message) for warning in caught[:100]})
    outcome.changed = [i for i, was in enumerate(before) if _contents(arguments[i]) != was]
    outcome.printed = sink.used
    return outcome


def describe(error: Any) -> str:
    """Return an exception's type and message, on one line."""
    return " ".join(f"{type(error).__name__}: {error}"[:400].split())


def as_arrays(returned: Any) -> Any:
    """Convert a result to a float64 array, or to a tuple or dict of them. Raises TypeError."""
    if isinstance(returned, Mapping):
        return dict(_entries(returned, MAX_NESTING))
    if not isinstance(returned, (tuple, list)) or len(returned) > 16:
        return _floats(returned)
    whole = _converted(returned)
    return tuple(_floats(part) for part in returned) if whole is None else whole


def _entries(returned: Mapping[Any, Any], depth: int) -> Iterator[tuple[str, Any]]:
    """Yield the keys that hold numbers. Others may hold None for "undefined", or a label."""
    for name, part in returned.items():
        if isinstance(part, Mapping) and depth:
            yield from ((f"{name}/{key}", inner) for key, inner in _entries(part, depth - 1))
        else:
            with contextlib.suppress(TypeError):
                yield str(name), _floats(part)


def _floats(part: Any) -> Any:
    values = _converted(part)
    if values is None:
        shown = " ".join(reprlib.repr(part).split())
        raise TypeError(shown + ", which is not an array of real numbers")
    return values


def _converted(part: Any) -> Any:
    try:
        values = np.asarray(part.toarray() if hasattr(part, "toarray") else part)
        if values.dtype.kind == "c" and not values.imag.any():
            values = values.real
        if values.size <= MAX_ENTRIES and (
            values.dtype.kind in "fiu"
            or (
                values.dtype.kind == "O" and all(isinstance(x, numbers.Number) for x in values.flat)
            )
        ):
            return values.astype(np.float64)
    except Exception:  # whatever an object's own conversion raises
        pass
    return None


def _contents(argument: Any) -> Any:
    if isinstance(argument, np.ndarray):
        return argument.shape, argument.dtype, argument.tobytes()
    return None
