"""Grades one student, task by task: for the self-check, and for an autograder."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..oracle.errors import InputError
from . import bundle, sandbox, submissions
from .archives import is_zip, listed
from .assignment import Assignment
from .choice import language_of
from .classroom import job_for, workplace
from .grades import TaskGrade, task_grade
from .marks import Mark
from .overrides import Override
from .problems import problems

PUBLIC_SEED = 0


def _instructors(assignment: Assignment, folder: Path) -> frozenset[Path]:
    """The files in a folder of work that are not part of it."""
    adapters = (task.materials.adapter for task in assignment.tasks)
    return frozenset([*filter(None, adapters), (folder / bundle.FOLDER).resolve()])


def graded(
    assignment: Assignment, seed: int, source: Path, private: Sequence[Path] | None
) -> Iterator[TaskGrade]:
    """Grade a file, zip or folder. With ``private`` None the code is not contained."""
    if source.is_dir():
        files = listed(source.resolve(), _instructors(assignment, source))
    elif not source.is_file():
        raise InputError(f"there is no file or folder {source}")
    else:  # the modules beside a file come with it
        suffix = language_of(source.name).suffix
        beside = [] if is_zip(source.name) else sorted(source.parent.glob(f"*{suffix}"))
        files = {path.name: path for path in (*beside, source) if path.is_file()}
    named = source.name if source.is_file() and not is_zip(source.name) else None
    with workplace() as (work, unpacker):
        submission = submissions.Submission("", "", [submissions.opened(files, unpacker)])
        box = sandbox.prepare(work, private or (), None, contained=private is not None)
        for task in assignment.tasks:
            job = job_for(task, seed, submission, named)
            if not isinstance(job, Mark):
                problems(task, seed, box)  # a fault of the task is not the student's
            mark = job if isinstance(job, Mark) else job.run(box)
            yield task_grade(assignment, task, mark, Override())
