"""What the instructor is told of the class as a whole."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from .grades import Grade, Grades, TaskGrade
from .wording import headline, lesson

BINS = 10
FEWEST_TO_SUSPECT = 3
MAX_LINES, MAX_WIDTH = 200, 200
"""The most of one file that the class page shows."""

Listings: TypeAlias = Mapping[tuple[str, str], Mapping[str, str]]
"""By student and task: the code of the graded file, or of each of its cells."""


@dataclass(frozen=True)
class Group:
    """Students who give the same wrong answers to one task."""

    name: str
    students: list[str]
    example: TaskGrade
    """One whose line was found, if any was."""


def overview(grades: Grades) -> dict[str, object]:
    """Count each task's verdicts, and list who made each mistake and who needs a look."""
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    mistakes: dict[str, dict[tuple[bool, str], list[str]]] = defaultdict(dict)
    causes: dict[tuple[str, str], list[str]] = defaultdict(list)
    for grade in grades.submissions:
        for task in grade.tasks:
            verdicts[task.name][task.verdict] += 1
            for mistake in {(f["verdict"] == "fragile", headline(f)) for f in task.findings}:
                mistakes[task.name].setdefault(mistake, []).append(grade.student)
            if task.attention:
                causes[grade.student, task.attention].append(task.name)
    ranked = {
        name: sorted(mistakes[name].items(), key=lambda m: (m[0][0], -len(m[1]), m[0][1]))
        for name in verdicts
    }
    attention = [(student, ", ".join(tasks), cause) for (student, cause), tasks in causes.items()]
    return {
        "verdicts": verdicts,
        "mistakes": ranked,
        "attention": attention,
        "groups": {name: _groups(tasks) for name, tasks in _by_task(grades.submissions).items()},
        "bins": _distribution(grades),
    }


def _by_task(graded: Sequence[Grade]) -> dict[str, dict[str, TaskGrade]]:
    tasks: dict[str, dict[str, TaskGrade]] = defaultdict(dict)
    for grade in graded:
        for task in grade.tasks:
            tasks[task.name][grade.student] = task
    return tasks


def _groups(tasks: Mapping[str, TaskGrade]) -> list[Group]:
    """Return those of two or more, the largest first."""
    members = defaultdict(list)
    for student, task in tasks.items():
        members[task.group].append(student)
    return [
        Group(name, students, max((tasks[s] for s in students), key=lambda task: bool(task.edit)))
        for name, students in sorted(members.items(), key=lambda item: -len(item[1]))
        if name and students[1:]
    ]


def _distribution(grades: Grades) -> list[int]:
    """Count the totals in each tenth of the points. Full marks are counted apart, last."""
    scores = (grade.score for grade in grades.submissions if grade.score is not None)
    places = Counter(min(int(BINS * score / (grades.points or 1) + 1e-9), BINS) for score in scores)
    return [places[place] for place in range(BINS + 1)]


def suspicions(graded: Sequence[Grade]) -> Iterator[str]:
    """Students seldom agree on a mistake. If most do, the task may not ask what was taught."""
    for name, tasks in _by_task(graded).items():
        ways: dict[str, list[TaskGrade]] = defaultdict(list)
        for task in tasks.values():
            if task.verdict in ("wrong", "broken") and task.findings:
                first = task.findings[0]
                cause = first["diagnosis"] or (not first["counterexample"] and first["message"])
                plain = re.sub(r"\S+\.(py|R|m|ipynb)\b|\d+|; it has .*", "", cause or "")
                for way in filter(None, (task.group, plain)):
                    ways[way].append(task)
        most = max(ways.values(), key=len, default=[])
        if len(most) >= FEWEST_TO_SUSPECT and 2 * len(most) > len(tasks):
            first = most[0].findings[0]
            cause = first["diagnosis"] or f"{lesson(first).title}. {first['message']}"
            yield (
                f"Suspect the task {name}: {len(most)} of {len(tasks)} submissions fail in the "
                f"same way, so check that it asks what your handout does. {cause}"
            )


def excerpts(grades: Grades, code: Listings) -> dict[tuple[str, str], list[tuple[str, str, bool]]]:
    """Return the lines to show: each one's number, its text, and whether it is the faulty one."""
    shown = {}
    for name, tasks in _by_task(grades.submissions).items():
        for student, task in tasks.items():
            cells, lines = code.get((student, name), {}), []
            faulty = task.edit and (task.edit["place"], task.edit["line"])
            for place, text in cells.items():
                lines += [("", f"# {place}", False)] * (len(cells) > 1)
                for number, line in enumerate(text.rstrip().split("\n"), 1):
                    line = line[:MAX_WIDTH].expandtabs()
                    lines.append((str(number), line, (place, number) == faulty))
            marked = next((i for i, (*_, faulty) in enumerate(lines) if faulty), 0)
            start = max(0, min(marked - MAX_LINES // 2, len(lines) - MAX_LINES))
            gap = [("", "…", False)]
            rest = gap * (start + MAX_LINES < len(lines))
            shown[student, name] = gap * bool(start) + lines[start : start + MAX_LINES] + rest
    return shown
