"""Runs the subjects of a job: here, in forks, or on a cluster."""

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from ..reports.baseline import compared
from ..reports.model import Result
from ..subjects.child import can_fork
from ..subjects.launch import Launcher
from ..subjects.subject import Subject
from .forks import cores, in_forks
from .job import Job
from .remote import Batch, remote_results
from .run import Progress, Run
from .settings import Settings


def results(job: Job, progress: Progress = lambda *_: None) -> Iterator[Result]:
    """Yield each subject's result in turn, compared with its baseline."""
    done: Batch = {}
    with closing(_batches(job, progress)) as batches:
        for index, stored in enumerate(job.stored):
            while index not in done:
                done.update(next(batches))
            yield compared(done.pop(index), stored) if stored else done.pop(index)


def launcher(job: Job) -> Launcher:
    return Launcher(job.subjects, job.settings.timeout, job.settings.python, job.settings.isolate)


def sharing_a_deck(subjects: Sequence[Subject]) -> list[list[int]]:
    """Group the places of subjects with the same method and options, the costliest group first.

    A group goes to one process, and in this order no core idles at the end.
    """
    groups = defaultdict(list)
    for index, subject in enumerate(subjects):
        groups[subject.method, subject.options].append(index)
    cost = {"one": 1, "many": 3}
    return sorted(groups.values(), key=lambda g: -len(g) * cost[subjects[g[0]].options.outputs])


def _batches(job: Job, progress: Progress) -> Generator[Batch, None, None]:
    settings, groups = job.settings, sharing_a_deck(job.subjects)
    workers = min(settings.jobs or cores(), len(groups))
    with closing(launcher(job)) as runners:
        run = partial(_run, runners, settings)
        if settings.scheduler:
            yield from remote_results(settings.scheduler, partial(_elsewhere, *job.request), groups)
        elif workers > 1 and can_fork():
            killed = "a process was killed, perhaps for want of memory: try --jobs 1"
            with closing(in_forks(run, groups, workers, killed)) as finished:
                for count, (_, batch) in enumerate(finished, 1):
                    progress("methods and options", count, len(groups))
                    yield batch
        else:
            yield from (run([index], progress) for index in range(len(job.subjects)))


def _run(
    runners: Launcher,
    settings: Settings,
    indices: Sequence[int],
    progress: Progress = lambda *_: None,
) -> Batch:
    batch = {}
    for index in indices:
        with runners.start(index) as runner:
            batch[index] = Run(runners.subjects[index], runner, settings, progress).result()
    return batch


def _elsewhere(
    subject: Any, method: Any, keywords: dict[str, Any], name: str, indices: Sequence[int]
) -> Batch:
    """Make the job again, as a worker must, and run some of its subjects."""
    job = Job(subject, method, {**keywords, "baseline": None, "update_baseline": None}, name)
    with closing(launcher(job)) as runners:
        return _run(runners, job.settings, indices)
