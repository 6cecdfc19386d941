"""Calls a function in this process: for debuggers, and where a fork is not safe."""

import random
import signal
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..properties.calls import Outcome, call
from .runner import Runner


class _Timeout(BaseException):
    """Not an Exception, so that the subject does not catch it."""


def _expire(*_: object) -> None:
    raise _Timeout


class InProcess(Runner):
    """It survives exceptions, ``sys.exit`` and endless loops in Python, but not a segfault."""

    def __init__(self, fit: Callable[..., Any], timeout: float) -> None:
        self._fit, self._timeout = fit, timeout

    def call(self, arguments: Sequence[Any]) -> Outcome:
        states = random.getstate(), np.random.get_state()
        try:
            return self._timed(arguments)
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])

    def _timed(self, arguments: Sequence[Any]) -> Outcome:
        if not hasattr(signal, "SIGPROF") or threading.current_thread() != threading.main_thread():
            return call(self._fit, arguments)
        handler = signal.signal(signal.SIGPROF, _expire)
        timer = signal.setitimer(signal.ITIMER_PROF, self._timeout, 0.1)
        try:
            return call(self._fit, arguments)
        except _Timeout:
            return Outcome(failure="timeout")
        finally:
            signal.setitimer(signal.ITIMER_PROF, *timer)
            signal.signal(signal.SIGPROF, handler)

    def poll(self) -> None:
        """A function is loaded already."""

    def refresh(self) -> None:
        """Its state is the caller's, and stays."""

    def close(self) -> None:
        """Nothing was opened."""
