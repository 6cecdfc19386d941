"""Shares work among forks of this process, which inherit whatever it has already solved."""

import gc
import multiprocessing
import os
import signal
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, TypeVar

import psutil

from ..oracle.errors import InputError
from ..subjects.child import end_with_parent
from ..subjects.processes import kill

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_work: Callable[[Any], Any]
"""What a fork does with each item. It is inherited, so it may keep state and need not pickle."""


def cores() -> int:
    """Count those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_forks(
    work: Callable[[Item], Outcome], items: Sequence[Item], workers: int, if_killed: str
) -> Generator[tuple[int, Outcome], None, None]:
    """Yield each item's position and its outcome, as they finish."""
    others, forks = set(multiprocessing.active_children()), multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(workers, len(items)), forks, _begin, (work,))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # BLAS stops its threads to fork
            places = {pool.submit(_do, item): i for i, item in enumerate(items)}
        for future in as_completed(places):
            yield places[future], future.result()
    except BrokenProcessPool:
        raise InputError(if_killed) from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            with suppress(psutil.NoSuchProcess):
                kill(psutil.Process(worker.pid))
        pool.shutdown(cancel_futures=True)


def _begin(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()
    gc.freeze()  # the collector need not search the solved problems again and again
    gc.set_threshold(100_000)  # nor those to come, which are many small objects in no cycle


def _do(item: Any) -> Any:
    return _work(item)
