"""Turns marks into scores. The result is the content of ``grades.json``."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from .assignment import Assignment, Task
from .marks import Mark
from .overrides import Override
from .submissions import Submission

SCHEMA = 1
PARTIAL = 0.8
"""A line with a miss earns this times the share of it that is solved, so no miss is negligible."""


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
    group: str | None = None
    edit: dict[str, Any] | None = None
    results: dict[str, float] = field(default_factory=dict)
    """What each named result earns, if wrong code has several."""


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
    shares, weights = assignment.shares(task), _weights(task, mark)

    def earned(line: str, results: Iterable[str]) -> float:
        if line not in mark.shares:
            return shares[line] * (line in mark.met)
        partial = PARTIAL * assignment.is_proportional(task)
        solved = {name: mark.shares[line][name] for name in results}
        kept = {name: 1 if share == 1 else partial * share for name, share in solved.items()}
        return shares[line] * sum(weights[name] * part for name, part in kept.items())

    lines = [
        Line(
            line,
            line in mark.met,
            round(earned(line, weights), 2),
            round(share, 2),
            *(mark.tried[line][i] if line in mark.tried else None for i in (0, 1)),
        )
        for line, share in shares.items()
    ]
    graded, overridden = mark.verdict != "ungraded", override.score is not None
    score = round(sum(earned(line, weights) for line in shares), 2) if graded else None
    absent = ", ".join(mark.absent_modules)
    attention = mark.attention or (absent and f"It imports {absent}, which is not installed.")
    return TaskGrade(
        name=task.name,
        verdict=mark.verdict,
        score=override.score if overridden else score,
        points=task.points,
        file=mark.file,
        rubric=lines if graded else [],
        findings=mark.findings,
        notes=mark.notes,
        overridden=overridden,
        comment=override.comment,
        attention=None if overridden else attention or None,
        group=mark.group,
        edit=mark.edit,
        results={
            name: round(sum(earned(line, [name]) for line in mark.shares), 2)
            for name in (weights if len(weights) > 1 else ())
        },
    )


def _weights(task: Task, mark: Mark) -> dict[str, float]:
    """Return each result's share of the points. They are equal unless the task says otherwise."""
    weights = {name: (task.returns or {}).get(name, 1) for name in mark.shares.get("runs", ())}
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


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
