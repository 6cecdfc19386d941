"""``grade``: from an assignment and a download to the results folder."""

import contextlib
import errno
import tempfile
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from ..engine.forks import cores
from ..engine.run import Progress
from ..oracle.errors import InputError, unknown
from . import assignment as assignments
from . import grades, overrides, results, sandbox, store, submissions, summary
from .archives import Unpacker
from .assignment import Task
from .choice import candidates, is_code, listing
from .gradebook import Gradebook
from .marks import Mark, plain_finding, ungraded
from .overrides import Override
from .problems import caveat
from .submissions import Submission
from .workers import MarkingJob, marked


@contextlib.contextmanager
def workplace() -> Iterator[tuple[Path, Unpacker]]:
    """Make the temporary folder in which submissions are unpacked and run."""
    with tempfile.TemporaryDirectory(prefix="lsqcert-", ignore_cleanup_errors=True) as name:
        try:
            yield Path(name).resolve(), Unpacker(Path(name, "unpacked"))
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise InputError(
                f"there is no space for the students' files in {Path(name).parent}: "
                "free some, or set TMPDIR to another folder"
            ) from None


def job_for(
    task: Task, seed: int, submission: Submission, file: str | None = None, locate: bool = True
) -> MarkingJob | Mark:
    """Return what is to be run, or the mark if there is nothing that can be."""
    attempt = next((a for a in submission.attempts if file in a.files), submission.attempts[-1])
    if attempt.refusal:
        return ungraded(f"Refused: {attempt.refusal}.")
    every = [name for each in submission.attempts for name in each.files]
    if file and file not in every:
        return ungraded(f"The override names an {unknown('file', file, every)}")
    found = [file] if file else candidates(task, attempt.files)
    if len(found) > 1:
        return ungraded(f"Ambiguous: {task.function} could be in {' or '.join(found)}.")
    if not found and (earlier := next(filter(is_code, reversed(every)), None)):
        return ungraded(f"The last attempt has no code, but an earlier one has {earlier}.")
    if not found:
        cause = "There is no .py, .R or .m file, or notebook, that could hold it."
        finding = plain_finding("does-not-load", "broken", cause)
        sent = ", ".join(list(attempt.files)[:5]) or "nothing"
        return Mark("broken", findings=[finding], attention=f"{cause} It has {sent}.")
    return MarkingJob(task, seed, attempt.files, found[0], locate)


def grade(
    assignment_file: Path,
    source: Path,
    out: Path,
    *,
    gradebook: Path | None = None,
    column: str | None = None,
    regrade: Collection[str] = (),
    workers: int | None = None,
    python: str | None = None,
    contained: bool = True,
    locate: bool = True,
    progress: Progress = lambda *_: None,
) -> grades.Grades:
    """Grade whatever ``out`` does not already hold a mark for, and write all the results.

    Raises InputError if the run cannot be made. Nothing that a student does is such a cause.
    """
    assignment = assignments.load(assignment_file)
    book = Gradebook(gradebook, assignment.title, column) if gradebook else None
    if source.resolve() in [(out / name).resolve() for name in ("", "feedback", "marks")]:
        raise InputError("the results need a folder apart from the submissions")
    own = [assignment_file, *filter(None, [gradebook]), *assignment.materials]
    private = [assignment_file, *filter(None, [gradebook]), *assignment.references]
    with workplace() as (work, unpacker):
        download = submissions.read(source, [*own, out], unpacker, book.roster if book else None)
        if book and download.site not in (None, book.site):
            raise InputError(
                f"{source} is a download from {download.site}, but {gradebook} is from "
                f"{book.site}, so their ids are not of the same students"
            )
        students = {submission.student: submission for submission in download.submissions}
        names = overrides.names(students)
        for name in set(regrade) - names.keys():
            raise unknown("student", name, students)
        written = overrides.load(out / "overrides.yaml", assignment, names)
        decided, renamings = overrides.under_present_names(written, students)
        folder = results.ResultsFolder(out, [source, *own], students, book is not None)
        box = sandbox.prepare(work, [source, *private, out], python, contained)
        saved = store.Store(out)
        if box.mode == "user":
            box.verified()  # the results folder may have been empty or absent at the first check
        seed = saved.seed(assignment)

        def override(who: str | None, task: Task) -> Override:
            return decided.get(who or "", {}).get(task.name, Override())

        jobs = {
            (student, task.name): job_for(
                task, seed, submission, override(student, task).file, locate
            )
            for student, submission in students.items()
            for task in assignment.tasks
        }
        afresh = {names[name] for name in regrade}
        marks = _marks(jobs, saved, afresh, box, workers or cores(), progress)
        code = {
            key: listing(job.files[job.file], job.file)
            for key, job in jobs.items()
            if isinstance(job, MarkingJob)
        }

    def task_grade(student: str, task: Task) -> grades.TaskGrade:
        mark = marks[student, task.name]
        decision = overrides.combined(override(student, task), override(mark.group, task))
        return grades.task_grade(assignment, task, mark, decision)

    graded = [
        grades.grade(submission, [task_grade(student, task) for task in assignment.tasks])
        for student, submission in students.items()
    ]
    uncertain = {name: each.possible_ids for name, each in students.items() if each.possible_ids}
    filled, missing, notices = (
        book.fill(graded, assignment.points, uncertain) if book else (None, [], [])
    )
    notices += [*download.notices(), *renamings, *summary.suspicions(graded)]
    notices += filter(None, map(caveat, assignment.tasks))
    notices += [
        f"The task {task} requires no particular result, so work that leaves some out loses "
        "nothing. To require them, set version: 2 and list them under returns."
        for task in sorted({task for (_, task), mark in marks.items() if mark.omits_results})
    ]
    groups = {(mark.group, task) for (_, task), mark in marks.items()}
    notices += [
        f"In overrides.yaml, {name} has no members in {task}, so that override was not applied."
        for name, decisions in decided.items()
        for task in decisions
        if name not in students and (name, task) not in groups
    ]
    if decided and folder.previous_title not in (None, assignment.title):
        notices.append(
            f"This folder held the results of {folder.previous_title}, and its overrides.yaml "
            "was applied. Delete that file if it was for another assignment."
        )
    notices += folder.clear_stale(assignment.title, book is not None)
    whole = grades.Grades(
        assignment.title, assignment.points, box.description, graded, missing, notices
    )
    folder.write(assignment, whole, filled, code)
    return whole


def _marks(
    jobs: Mapping[tuple[str, str], MarkingJob | Mark],
    saved: store.Store,
    afresh: Collection[str],
    box: sandbox.Sandbox,
    workers: int,
    progress: Progress,
) -> dict[tuple[str, str], Mark]:
    """Return a mark by student and task. Saved marks are reused, except for those ``afresh``."""
    marks: dict[tuple[str, str], Mark] = {}
    waiting: list[tuple[str, str, MarkingJob]] = []
    for (student, task), job in jobs.items():
        if isinstance(job, Mark):
            marks[student, task] = job
            continue
        keys = store.keys(student, job.task, job.seed, job.file, job.files, box.python)
        if student not in afresh and (known := next(filter(None, map(saved.recall, keys)), None)):
            marks[student, task] = known
        else:
            waiting.append((student, keys[0], job))
    progress("solving exactly", 0, len(waiting))
    with contextlib.closing(marked([job for *_, job in waiting], box, workers)) as finished:
        for done, (place, mark) in enumerate(finished, 1):
            student, key, job = waiting[place]
            marks[student, job.task.name] = mark
            if mark.verdict != "ungraded" and not mark.absent_modules:
                saved.keep(key, mark)
            progress("grading", done, len(waiting))
    return marks
