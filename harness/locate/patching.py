"""Applies an edit within the subject's own process. It needs only NumPy and Python 3.7.

The pipes carry nothing but arrays. So an edit arrives as a call with one array of integers, which
no problem is, and holds until the next one does.
"""

from __future__ import annotations
import __future__

import json
import signal
import time
from collections.abc import Callable
from typing import Any

import numpy as np


def encoded(statement: str, seconds: float) -> Any:
    """Return the argument that runs a top-level statement, and then limits each call's CPU time."""
    text = json.dumps([statement, seconds]).encode()
    return np.frombuffer(text.ljust(-(-len(text) // 8) * 8), "<i8")


class Editable:
    """A function of a module, in which one statement at a time can be replaced."""

    def __init__(self, names: dict[str, Any], resolve: Callable[[], Callable[..., Any]]) -> None:
        self._names, self._resolve = names, resolve
        self._fit, self._original, self._seconds = resolve(), dict(names), 0.0
        self._spent = 0.0

    def __call__(self, *arguments: Any) -> Any:
        if len(arguments) == 1 and getattr(arguments[0], "dtype", None) == np.int64:
            statement, self._seconds = json.loads(arguments[0].astype("<i8").tobytes())
            return self._limited(self._apply, statement)
        return self._limited(self._fit, *arguments) if self._seconds else self._fit(*arguments)

    def _apply(self, statement: str) -> float:
        """Return the CPU time of the call before."""
        self._names.update({"np": np, **self._original})
        flags = __future__.annotations.compiler_flag
        exec(compile(statement, "<edit>", "exec", flags, dont_inherit=True), self._names)
        self._fit = self._resolve()
        return self._spent

    def _limited(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """The timer's signal ends the process, so no ``except`` can keep an edit hanging.

        An edit that makes an iteration diverge is stopped sooner, when it overflows.
        """
        began = time.process_time()
        _set_timer(self._seconds)
        try:
            with np.errstate(over="raise"):
                return function(*arguments)
        finally:
            _set_timer(0)
            self._spent = time.process_time() - began


def _set_timer(seconds: float) -> None:
    if hasattr(signal, "setitimer"):  # on Windows, the runner's own limit must serve
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
