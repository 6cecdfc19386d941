"""Fills in the grade column of the instructor's own export from Canvas or Moodle."""

import csv
import io
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from ..cases.files import folded, read_bytes
from ..oracle.errors import InputError, unknown
from .grades import Grade, number
from .roster import Student, described, match

MAX_BYTES = 2**24
_CANVAS_NAMES = ("student", "lastname", "firstname")
_CANVAS_IDS = ("id", "sis user id", "sis login id")
_CANVAS_IDENTITY = (*_CANVAS_NAMES, *_CANVAS_IDS, "integration id", "root account", "section")
_PARTICIPANT = re.compile(r"([^\W\d]\D*)(\d+)")
"""Moodle's "Participant 12", in any language."""


class Gradebook:
    def __init__(self, path: Path, title: str, column: str | None) -> None:
        try:
            text = read_bytes(path, MAX_BYTES).decode("utf-8")
            self._mark = "\ufeff" * text.startswith("\ufeff")  # it is written back as it came
            text = text.removeprefix(self._mark)
            self._delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
            self._rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=self._delimiter))
        except (UnicodeDecodeError, csv.Error) as error:
            cause = f"{path} is not CSV in UTF-8, as the site exports it: {error}"
            raise InputError(cause) from None
        self._ending = "\r\n" if "\r\n" in text else "\n"
        header, *body = [row for row in self._rows if any(map(str.strip, row))] or [[""]]
        heads = [folded(name) for name in header]
        canvas = heads[0] in _CANVAS_NAMES and "id" in heads
        if not (canvas or (body and _PARTICIPANT.fullmatch(body[0][0].strip()))):
            raise InputError(
                f"{path} starts with {header[0][:60]!r}, so it is neither a Canvas gradebook, "
                "which starts with the columns Student and ID, nor a Moodle grading worksheet, "
                "whose rows start with Participant and a number. Give it as the site exports it"
            )
        for row in body:
            if len(row) != len(header):
                raise self._error(path, row, f"has {len(row)} cells, not {len(header)}")
            if not (canvas or _PARTICIPANT.fullmatch(row[0].strip())):
                raise self._error(path, row, f"starts with {row[0][:60]!r}, not a participant")
        self._column = _column(header, column or (title if canvas else "Grade"))
        self.site = "Canvas" if canvas else "Moodle"
        self._written = list(range(len(header)))
        if canvas:
            if heads[self._column] in _CANVAS_IDENTITY:
                raise InputError(f"the column {header[self._column]!r} is not for grades")
            # Canvas would import every other column too, and undo changes made since the export.
            identity = [heads.index(name) for name in _CANVAS_IDENTITY if name in heads]
            self._written = sorted([*identity, self._column])
            self._students = [(who, row) for row in body if (who := _from_canvas(heads, row)).id]
            maxima = [row for row in body if folded(row[0]) == "points possible"]
            self._possible = maxima[0][self._column].strip() if maxima else ""
        else:  # in every language the maximum follows the grade
            self._students = [(_from_moodle(row, self._column), row) for row in body]
            self._possible = "".join(body[0][self._column + 1 : self._column + 2]).strip()
        self._rows = [header, *body]

    @property
    def roster(self) -> dict[str, str]:
        """Each student's name, by id."""
        return {student.id: student.name for student, _ in self._students}

    def _error(self, path: Path, row: list[str], cause: str) -> InputError:
        return InputError(f"{path}: row {self._rows.index(row) + 1} {cause}")

    def fill(
        self,
        grades: Sequence[Grade],
        points: float,
        uncertain: Mapping[str, Collection[str]] | None = None,
    ) -> tuple[str, list[str], list[str]]:
        """Return the filled file, the students with no submission, and notices.

        ``uncertain`` gives, for each submission with no known author, the ids that it may have.
        """
        matching = match([student for student, _ in self._students], grades, uncertain or {})
        scale, notices = self._scale(points)
        point = "," if re.search(r",\d{1,2}$", self._possible) else "."
        for student, row in self._students:
            if (grade := matching.grades.get(student)) is None:
                continue
            if row[self._column].strip().upper() == "EX":
                notices.append(f"{grade.student} is excused in the gradebook, and stays so.")
            elif grade.score is not None:
                row[self._column] = number(grade.score * scale).replace(".", point)
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self._delimiter, lineterminator=self._ending)
        writer.writerows([row[i] for i in self._written] for row in self._rows)
        missing = list(map(described, matching.missing))
        return self._mark + text.getvalue(), missing, notices + matching.notices

    def _scale(self, points: float) -> tuple[float, list[str]]:
        if not (parts := re.fullmatch(r"([0-9]{1,9})(?:[.,]([0-9]{1,2}|0+))?", self._possible)):
            shown = self._possible[:60]
            unread = f"The gradebook's maximum, {shown!r}, is no plain number: nothing is scaled."
            return 1, [unread] * bool(shown)
        possible = float(f"{parts[1]}.{parts[2] or 0}")
        if possible in (0, points) or not points:
            return 1, []
        return possible / points, [f"The gradebook's scores are scaled to its {possible:g} points."]


def _from_canvas(heads: list[str], row: list[str]) -> Student:
    def cells(names: Sequence[str]) -> list[str]:
        return [row[heads.index(name)].strip() for name in names if name in heads]

    # pandas saves the id 11 as 11.0, since some rows have none.
    ids = tuple(re.sub(r"^(\d+)[.,]0$", r"\1", id_) for id_ in cells(_CANVAS_IDS))
    return Student(ids[0], ", ".join(cells(_CANVAS_NAMES)), ids)


def _from_moodle(row: list[str], column: int) -> Student:
    word, id_ = _PARTICIPANT.findall(row[0].strip())[0]
    groups = tuple(filter(None, map(str.strip, row[2:column])))
    return Student(id_, "".join(row[1:2]).strip(), (id_,), groups, word)


def _column(header: list[str], wanted: str) -> int:
    """Canvas adds the assignment's number to its title."""
    title = re.compile(re.escape(folded(wanted)) + r"( \(\d+\))?")
    found = [i for i, name in enumerate(header) if title.fullmatch(folded(name))]
    if not found:
        raise InputError(f"{unknown('gradebook column', wanted, header)} (--column names it)")
    if found[1:]:
        names = ", ".join(header[i] for i in found)
        raise InputError(f"several gradebook columns fit: {names} (--column names one)")
    return found[0]
