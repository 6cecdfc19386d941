"""Writes the results folder: the grades as JSON and CSV, the class summary and the feedback."""

import base64
import csv
import hashlib
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from .. import outputs
from ..oracle.errors import InputError
from ..reports import strict_json
from .assignment import Assignment
from .feedback import render
from .grades import SCHEMA, Grades, number
from .summary import Listings, excerpts, overview

_PAGE_STYLE = b":root { color-scheme: light dark; --good: #17692f;"


class ResultsFolder:
    """The files that one run will write. Creating it changes nothing."""

    def __init__(
        self, path: Path, inputs: Iterable[Path], students: Iterable[str], gradebook: bool
    ) -> None:
        """Raise InputError if a result would replace an input, or a file that is not ours."""
        self._pages = _pages(students)
        try:
            self.previous_title: str | None = strict_json.load(
                path / "grades.json", Grades, SCHEMA
            ).title
        except InputError:
            self.previous_title = None
        self._from_first_version = bool(
            self.previous_title and not (path / outputs.RECORD).exists()
        )
        self._folder = outputs.Folder(path, inputs, self._first_version_wrote)
        tables = ["grades.json", "grades.csv", *["gradebook.csv"] * gradebook]
        self._folder.check([*tables, "index.html", *self._pages.values()])

    def _first_version_wrote(self, name: str, content: bytes) -> bool:
        """lsqcert 0.1 kept no checksums, so its files are known by their form."""
        if name.endswith(".html"):
            return _PAGE_STYLE in content
        if name == "grades.csv":
            return content.startswith("\ufeffstudent,name,id,score,".encode())
        return self._from_first_version

    def clear_stale(self, title: str, gradebook: bool) -> list[str]:
        """Remove what earlier runs left that would mislead, and return notices of what stays."""
        left = self._folder.remove_stale("feedback/*.html", set(self._pages.values()))
        notices = [f"{name} is not from this run. It is yours, so it was kept." for name in left]
        if not gradebook:
            if self.previous_title not in (None, title):
                self._folder.remove_stale("gradebook.csv")
            if (self._folder.path / "gradebook.csv").exists():
                notices.append(
                    "gradebook.csv is from an earlier run: give --gradebook to fill it again."
                )
        return notices

    def write(
        self, assignment: Assignment, grades: Grades, gradebook: str | None, code: Listings
    ) -> None:
        contents = {
            "grades.json": strict_json.dumps({"schema": SCHEMA, **asdict(grades)}),
            "grades.csv": _table(assignment, grades),
            **({} if gradebook is None else {"gradebook.csv": gradebook}),
        }
        for grade in grades.submissions:
            page = render("student.html", assignment=assignment, grade=grade)
            contents[self._pages[grade.student]] = page
        parts = {"pages": self._pages, "code": excerpts(grades, code), **overview(grades)}
        script = render("class.js")
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        page = render("class.html", grades=grades, script=script, digest=digest, **parts)
        self._folder.write({**contents, "index.html": page})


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
