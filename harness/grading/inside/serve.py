"""Loads a student's function and answers calls to it, in the protocol of ``subjects.child``."""

from __future__ import annotations

import mmap
import os
import shutil
import signal
import sys
import traceback
import warnings
from collections.abc import Callable
from typing import IO, Any, NoReturn

import numpy as np

from ...locate.patching import Editable
from ...subjects import child, wire
from ...subjects.loading import LoadError
from . import interface, quiet
from .bans import Bans
from .script import DEMO_SECONDS, Script

MOST_NOTES = 8
_PLACE = 1024


class _Late(BaseException):
    """Not an Exception, so that the student's code does not catch it."""


def main(orders: dict[str, Any]) -> NoReturn:
    """Load in a fork. If a statement kills the fork, load in another without that statement."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    shutil.rmtree("work", ignore_errors=True)  # that of an earlier start
    os.chdir(shutil.copytree(orders["submission"], "work", dirs_exist_ok=True))
    child.silence()
    sys.argv[:] = [orders["file"]]
    sys.dont_write_bytecode = True
    sys.modules["lsqcert"] = None  # type: ignore[assignment]
    quiet.prepare()
    if orders["reference"]:
        interface.refuse_singular_systems()
    running = mmap.mmap(-1, _PLACE)

    def begin(place: str) -> None:
        running[:] = place.encode(errors="replace")[-_PLACE:].ljust(_PLACE)

    _say(replies, "began", "")
    skipped: dict[str, str] = {}
    while pid := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        place = running[:].decode(errors="replace").rstrip()
        if not place or place in skipped:
            os._exit(code if code >= 0 else 128 - code)
        late = code == -signal.SIGPROF
        skipped[place] = f"it ran for over {DEMO_SECONDS} s" if late else "it ended the process"
    try:
        bans = Bans(orders["ban"])
        script = Script(orders["wanted"], orders["support"], bans, begin, skipped)
        script.notes += [f"{place} was skipped: {cause}" for place, cause in skipped.items()]
        try:
            module = script.load(orders["file"])
            fit = Editable(vars(module), lambda: interface.function(module, orders))
        finally:
            begin("")
            script.begin = lambda _: None  # a module may yet be imported during a call
            for note in script.notes[:MOST_NOTES]:
                _say(replies, "note", note)
        watched = _watched(fit, script, bans, orders["timeout"])
        child.supervise(watched, requests, os.fdopen(replies.fileno(), "wb"))
    except LoadError as error:
        _say(replies, "refused", str(error))
    finally:
        os._exit(1)


def _say(replies: IO[bytes], word: str, text: str) -> None:
    replies.write(wire.message(" ".join([word, *text.split()])))


def _watched(
    fit: Callable[..., Any], script: Script, bans: Bans, timeout: float
) -> Callable[..., Any]:
    """Add the line to each error and NumPy warning. A ban or the time limit is an error too."""

    def expire(*_: object) -> None:
        raise _Late

    def call(*arguments: Any) -> Any:
        bans.used = ""
        try:
            signal.setitimer(signal.ITIMER_PROF, timeout)
            try:
                returned = fit(*arguments)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
        except _Late as error:
            name, text = "lsqcert.Late", script.where(error)
        except BaseException as error:
            name, text = type(error).__name__, f"{str(error)[:240]}{script.where(error)}"
        else:
            if not bans.used:
                return returned
        if bans.used:
            name, text = "lsqcert.Banned", bans.used
        raise type(name, (Exception,), {})(text)

    def warn(kind: str, _: int) -> None:
        where = script.first_own(traceback.walk_stack(sys._getframe()))
        warnings.warn(f"{kind} encountered in its arithmetic{where}", RuntimeWarning, stacklevel=2)

    np.seterrcall(warn)
    warned: Any = {kind: "call" for kind, how in np.geterr().items() if how == "warn"}
    np.seterr(**warned)
    signal.signal(signal.SIGPROF, expire)
    return call
