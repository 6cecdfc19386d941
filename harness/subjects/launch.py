"""Starts a subject: as a new interpreter, as a fork of this one, or in place."""

import faulthandler
import json
import os
import subprocess
import sys
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from .. import properties
from ..oracle.errors import InputError
from . import child
from .in_process import InProcess
from .languages import PYTHON, Language
from .piped import LOAD_SECONDS, Child, Piped
from .runner import Runner
from .subject import Subject

COMPILING_SECONDS = 120
"""The time allowed for loading to a built-in that compiles as it loads."""

# The problems are small, and idle threads that spin would count against the time limit.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# pandas brings in Arrow, whose allocator would start a thread, and then the child cannot fork.
ONE_THREAD["JE_ARROW_MALLOC_CONF"] = "background_thread:false"


def launch(subject: Subject, timeout: float, python: str | Path | None, isolate: bool) -> Runner:
    if not callable(subject.code):
        command = _command(subject.code, subject.language, python)
        start = partial(_spawn, command, subject.language, subject.code)
        loading = COMPILING_SECONDS if subject.declares.get("compiles") else LOAD_SECONDS
        return Piped(subject.name, start, timeout, loading)
    if python:
        raise InputError("a function cannot move to another Python: name it as file.py:function")
    if isolate and child.can_fork():
        return Piped(subject.name, partial(_fork, subject.code), timeout)
    return InProcess(subject.code, timeout)


def _command(
    code: dict[str, Any], language: Language | None, python: str | Path | None
) -> list[str]:
    if python and language is not PYTHON:
        raise InputError("--python applies to a subject that is written in Python")
    if language is None:
        return list(code["command"])
    server = str(Path(__file__).with_name(language.server))
    if language is PYTHON:
        folder = str(Path(properties.__file__).parent)
        return [str(python or sys.executable), server, folder, json.dumps(code)]
    counts = str(len(code["arguments"])), str(code["results"])
    return [
        *language.interpreter,
        server,
        code.get("source", "built-in"),
        code["function"],
        *counts,
    ]


def _spawn(command: list[str], language: Language | None, code: dict[str, Any]) -> Child:
    """Start a program. R and Octave load a subject by the very lines that its scripts hold."""
    env, leftovers = {**ONE_THREAD, **os.environ}, ExitStack()
    if language and language is not PYTHON:
        env["LSQCERT_SOURCE"] = code.get("text") or language.load(code["source"], code["function"])
        # R, when it is killed, leaves its temporary folder behind.
        scratch = TemporaryDirectory(prefix="lsqcert-", ignore_cleanup_errors=True)
        env["TMPDIR"] = leftovers.enter_context(scratch)
    try:
        process = psutil.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=env,
        )
    except OSError as error:
        leftovers.close()
        raise InputError(f"cannot run {command[0]}: {error.strerror}") from None
    return Child(process, process.stdin, process.stdout, clean_up=leftovers.close)


def _fork(fit: Callable[..., Any]) -> Child:
    requests, replies = os.pipe(), os.pipe()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pid = os.fork()
    if not pid:
        try:
            os.close(requests[1])
            os.close(replies[0])
            faulthandler.disable()
            child.silence()
            child.supervise(fit, os.fdopen(requests[0], "rb"), os.fdopen(replies[1], "wb"))
        finally:
            os._exit(1)
    os.close(requests[0])
    os.close(replies[1])
    return Child(psutil.Process(pid), os.fdopen(requests[1], "wb"), os.fdopen(replies[0], "rb"))
