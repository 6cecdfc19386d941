"""The files that a run reads, which none of its outputs may replace."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from . import cases, project
from .cases.loader import case_files
from .engine.job import Job
from .subjects import sources


def of_job(job: Job) -> Iterator[Path]:
    """Yield the subjects' files, the cases with their data, the baseline and the settings."""
    for subject in job.subjects:
        yield from sources.files(subject)
    yield from filter(None, [project.find(Path.cwd()), job.baseline and job.baseline.path])
    own = job.settings.cases
    yield from (file for path in own for file in case_files(path))
    if folder := job.settings.data or os.environ.get("LSQCERT_DATA"):
        every = [*cases.load(), *(cases.load(*own) if own else ())]
        yield from (Path(folder, case.data.file) for case in every if case.data)


def of_names(names: Iterable[str]) -> Iterator[Path]:
    """Yield the files of subjects that are known only by their names or commands."""
    for name in names:
        yield from sources.files_named(name)
