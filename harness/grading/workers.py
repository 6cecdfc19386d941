"""Marks many tasks at once, in forks of a process that has already solved their problems."""

import gc
import multiprocessing
import signal
import warnings
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass

from ..oracle.errors import InputError
from ..properties.calls import describe
from .archives import Files
from .assignment import Task
from .inside.confine import end_with_parent
from .marking import mark
from .marks import Mark, ungraded
from .problems import problems
from .sandbox import Sandbox


@dataclass(frozen=True)
class Job:
    task: Task
    seed: int
    files: Files
    file: str

    def run(self, sandbox: Sandbox) -> Mark:
        """A failure of the grader's own costs the student nothing, and the class nothing."""
        try:
            return mark(self.task, self.seed, self.files, self.file, sandbox)
        except Exception as error:
            return ungraded(f"The grader could not finish: {describe(error)}")


def marked(
    jobs: Sequence[Job], sandbox: Sandbox, workers: int
) -> Generator[tuple[int, Mark], None, None]:
    """Yield each job's position and its mark, as they finish."""
    for job in jobs:
        problems(job.task, job.seed)
    if min(workers, len(jobs)) <= 1:
        yield from enumerate(job.run(sandbox) for job in jobs)
        return
    others, forks = set(multiprocessing.active_children()), multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(workers, len(jobs)), forks, _begin)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # BLAS stops its threads to fork
            places = {pool.submit(job.run, sandbox): i for i, job in enumerate(jobs)}
        for future in as_completed(places):
            yield places[future], future.result()
    except BrokenProcessPool:
        raise InputError("a grading process was killed: run this again to resume") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown(cancel_futures=True)


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()
    gc.freeze()  # the collector need not search the solved problems again and again
