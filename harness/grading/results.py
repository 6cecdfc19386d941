"""Writes the results folder: the grades as JSON and CSV, the class summary and the feedback."""

import csv
import hashlib
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from .. import outputs
from ..reports import strict_json
from .assignment import Assignment
from .feedback import render
from .grades import SCHEMA, Grades, number
from .wording import headline


def write(out: Path, assignment: Assignment, grades: Grades, gradebook: str | None) -> None:
    document = {"schema": SCHEMA, **asdict(grades)}
    outputs.write(out / "grades.json", strict_json.dumps(document))
    outputs.write(out / "grades.csv", _table(assignment, grades))
    if gradebook is not None:
        outputs.write(out / "gradebook.csv", gradebook)
    pages = _pages(grade.student for grade in grades.submissions)
    for grade in grades.submissions:
        page = render("student.html", assignment=assignment, grade=grade)
        outputs.write(out / pages[grade.student], page)
    summary = render("class.html", grades=grades, pages=pages, **overview(grades))
    outputs.write(out / "index.html", summary)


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
    return {"verdicts": verdicts, "mistakes": ranked, "attention": attention}


def _pages(students: Iterable[str]) -> dict[str, str]:
    """Give each student a file name that is safe, and distinct on any file system."""
    stems = {student: re.sub(r"[^\w-]", "_", student)[:50] for student in students}
    uses = Counter(stem.lower() for stem in stems.values())
    for student, stem in stems.items():
        if uses[stem.lower()] > 1:
            stems[student] += "-" + hashlib.sha256(student.encode()).hexdigest()[:8]
    return {student: f"feedback/{stem}.html" for student, stem in stems.items()}


def _table(assignment: Assignment, grades: Grades) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # so that Excel reads the names as UTF-8
    csv.writer(text).writerows(map(_as_text, row) for row in _rows(assignment, grades))
    return text.getvalue()


def _rows(assignment: Assignment, grades: Grades) -> Iterator[list[str]]:
    heads = (f"{t.name} {part}" for t in assignment.tasks for part in ("score", "verdict"))
    yield ["student", "name", "id", "score", *heads, "late", "attention"]
    for grade in grades.submissions:
        cells = (cell for task in grade.tasks for cell in (number(task.score), task.verdict))
        attention = " ".join(dict.fromkeys(filter(None, (t.attention for t in grade.tasks))))
        who = [grade.student, grade.name, grade.id or ""]
        yield [*who, number(grade.score), *cells, "late" * grade.late, attention]


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from taking a name for a formula.

    >>> _as_text("=1+1"), _as_text("Ada")
    ("'=1+1", 'Ada')
    """
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
