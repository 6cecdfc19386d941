"""Turns marks into scores. The result is the content of ``grades.json``."""

from dataclasses import dataclass
from typing import Any

from .assignment import Assignment, Task
from .marks import Mark
from .overrides import Override
from .submissions import Submission

SCHEMA = 1


@dataclass(frozen=True)
class Line:
    name: str
    met: bool
    score: float
    points: float
    passed: int | None
    tried: int | None


@dataclass(frozen=True)
class TaskGrade:
    name: str
    verdict: str
    score: float | None
    """None while it is ungraded."""
    points: float
    file: str | None
    rubric: list[Line]
    findings: list[dict[str, Any]]
    notes: list[str]
    overridden: bool
    comment: str | None
    attention: str | None


@dataclass(frozen=True)
class Grade:
    student: str
    name: str
    id: str | None
    late: bool
    score: float | None
    tasks: list[TaskGrade]


@dataclass(frozen=True)
class Grades:
    title: str
    points: float
    containment: str
    submissions: list[Grade]
    missing: list[str]
    """Students in the gradebook with no submission."""
    notices: list[str]


def task_grade(assignment: Assignment, task: Task, mark: Mark, override: Override) -> TaskGrade:
    shares = assignment.shares(task)
    lines = [
        Line(
            line,
            line in mark.met,
            round(share * (line in mark.met), 2),
            round(share, 2),
            *(mark.tried[line][i] if line in mark.tried else None for i in (0, 1)),
        )
        for line, share in shares.items()
    ]
    graded, overridden = mark.verdict != "ungraded", override.score is not None
    earned = round(sum(shares[line] for line in mark.met), 2) if graded else None
    absent = ", ".join(mark.absent_modules)
    attention = mark.attention or (absent and f"It imports {absent}, which is not installed.")
    return TaskGrade(
        name=task.name,
        verdict=mark.verdict,
        score=override.score if overridden else earned,
        points=task.points,
        file=mark.file,
        rubric=lines if graded else [],
        findings=mark.findings,
        notes=mark.notes,
        overridden=overridden,
        comment=override.comment,
        attention=None if overridden else attention or None,
    )


def grade(submission: Submission, tasks: list[TaskGrade]) -> Grade:
    """There is no total until every task has a score."""
    scores = [task.score for task in tasks if task.score is not None]
    total = round(sum(scores), 2) if len(scores) == len(tasks) else None
    return Grade(submission.student, submission.name, submission.id, submission.late, total, tasks)


def number(value: float | None) -> str:
    """Write a score.

    >>> number(10.0), number(7.5), number(None)
    ('10', '7.5', '')
    """
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")
