"""The instructor's own decisions, which ``grade`` reads and never writes."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TypeAlias

from ..cases.document import Document
from ..oracle.errors import InputError, unknown
from .assignment import Assignment
from .forms import Form, Weight
from .groups import PREFIX
from .submissions import Submission


class Override(Form):
    score: Weight | None = None
    comment: str | None = None
    file: str | None = None
    """Which of several files to grade."""


Overrides: TypeAlias = dict[str, dict[str, Override]]
"""By student or group, then by task."""


def is_group(name: str) -> bool:
    return bool(re.fullmatch(rf"{PREFIX}[0-9a-f]{{6}}", name))


def combined(own: Override, of_group: Override) -> Override:
    """What is decided for a student outranks what is decided for their group."""
    return of_group.model_copy(update=own.model_dump(exclude_none=True))


def load(path: Path, assignment: Assignment, students: Collection[str]) -> Overrides:
    if not path.exists() or (document := Document(path)).content is None:
        return {}
    overrides = document.validated(dict[str, dict[str, Override]], lambda _: Override.model_fields)
    tasks = [task.name for task in assignment.tasks]
    for student, decisions in overrides.items():
        if student not in students and is_group(student):
            for task in (task for task, decision in decisions.items() if decision.file):
                raise document.error([student, task], "a file is chosen for one student at a time")
        elif student not in students:
            raise document.error([student], unknown("student", student, students))
        for task in decisions.keys() - tasks:
            raise document.error([student, task], unknown("task", task, tasks))
    return overrides


def names(students: Mapping[str, Submission]) -> dict[str, str]:
    """Return each name that an override may use, and the student that it means."""
    others = [(name, each.student) for each in students.values() for name in each.other_names]
    uses = Counter(name for name, _ in others)
    unique = {name: student for name, student in others if uses[name] == 1}
    return unique | {student: student for student in students}


def under_present_names(
    overrides: Overrides, students: Mapping[str, Submission]
) -> tuple[Overrides, list[str]]:
    """Keep the decisions made when a student or a file had another name, and say which."""
    present: Overrides = {}
    meanings, notices = names(students), []
    for name, decisions in overrides.items():
        if name not in meanings:  # a group
            present[name] = decisions
            continue
        if (student := meanings[name]) in present:
            raise InputError(f"overrides.yaml lists {student} twice, under two names: keep one")
        present[student] = dict(decisions)
        if student != name:
            notices.append(f"In overrides.yaml, {name} is taken to mean {student}.")
        for task, override in decisions.items():
            file = override.file and students[student].present_name(override.file)
            if file != override.file:
                present[student][task] = override.model_copy(update={"file": file})
                notices.append(f"In overrides.yaml, {name}'s {override.file} is taken as {file}.")
    return present, list(dict.fromkeys(notices))
