"""Fills in the instructor's own export from Canvas or Moodle. Only grade cells change."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from ..cases.tables import read_bytes
from ..oracle.errors import InputError, unknown
from .grades import Grade, number

MAX_BYTES = 2**26
_CANVAS_IDS = ("ID", "SIS User ID", "SIS Login ID")
_PARTICIPANT = re.compile(r"[^\W\d]\D*(\d+)")
"""Moodle's "Participant 12", in any language."""


class Gradebook:
    def __init__(self, path: Path, title: str, column: str | None) -> None:
        content = read_bytes(path, MAX_BYTES)
        try:
            text = content.decode("utf-8-sig")
            self._delimiter = max(",;\t", key=text.partition("\n")[0].count)
            self._rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=self._delimiter))
        except (UnicodeDecodeError, csv.Error) as error:
            raise InputError(
                f"{path} is not CSV in UTF-8, as the site exports it: {error}"
            ) from None
        self._mark = "\ufeff" * content.startswith(codecs.BOM_UTF8)
        self._ending = "\r\n" if "\r\n" in text else "\n"
        header, *body = [row for row in self._rows if any(row)] or [[]]
        for row in body:
            if len(row) != len(header):
                line = self._rows.index(row) + 1
                raise InputError(f"{path}: row {line} has {len(row)} cells, not {len(header)}")
        if header[:2] == ["Student", "ID"]:
            self._canvas(header, body, column or title)
        elif body and all(_PARTICIPANT.fullmatch(row[0]) for row in body):
            self._moodle(header, body, column or "Grade")
        else:
            raise InputError(
                f"{path} is neither a Canvas gradebook, which starts with the columns Student and "
                "ID, nor a Moodle grading worksheet, whose rows start with Participant and a number"
            )

    def _canvas(self, header: list[str], body: list[list[str]], wanted: str) -> None:
        self._column = _column(header, wanted)
        keys = [i for i, name in enumerate(header) if name in _CANVAS_IDS]
        self._students = [(row[1], [row[i] for i in keys], row[0], row) for row in body if row[1]]
        possible = (row for row in body if row[0].strip() == "Points Possible")
        self._possible = next((row[self._column] for row in possible), "")

    def _moodle(self, header: list[str], body: list[list[str]], wanted: str) -> None:
        self._column = _column(header, wanted)
        ids = [_PARTICIPANT.sub(r"\1", row[0]) for row in body]
        self._students = [
            (id_, [id_], " ".join(row[1:2]), row) for id_, row in zip(ids, body, strict=True)
        ]
        # In every language the maximum follows the grade.
        self._possible = "".join(body[0][self._column + 1 : self._column + 2])

    def fill(self, grades: Sequence[Grade], points: float) -> tuple[str, list[str], list[str]]:
        """Return the filled file, the students with no submission, and notices."""
        by_id = {grade.id: grade for grade in grades if grade.id}
        by_name = {grade.student: grade for grade in grades if not grade.id}
        missing, notices, placed, scale = [], [], set(), 1.0
        if re.fullmatch(r"\d+([.,]\d+)?", self._possible) and points:
            possible = float(self._possible.replace(",", "."))
            if possible not in (0, points):
                scale = possible / points
                notices.append(f"The gradebook's scores are scaled to its {possible:g} points.")
        for id_, keys, name, row in self._students:
            grade = by_id.get(id_) or next((by_name[key] for key in keys if key in by_name), None)
            placed.add(grade and grade.student)
            if grade is None:
                missing.append(f"{name} ({id_})")
            elif row[self._column].strip().upper() == "EX":
                notices.append(f"{grade.student} is excused in the gradebook, and stays so.")
            elif grade.score is not None:
                point = "," if "," in self._possible else "."
                row[self._column] = number(grade.score * scale).replace(".", point)
        notices += [
            f"{g.student} is not in the gradebook." for g in grades if g.student not in placed
        ]
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter, lineterminator=self._ending).writerows(
            self._rows
        )
        return self._mark + text.getvalue(), missing, notices


def _column(header: list[str], wanted: str) -> int:
    """Canvas adds the assignment's number to its title."""
    title = re.compile(re.escape(wanted) + r"( \(\d+\))?", re.IGNORECASE)
    found = [i for i, name in enumerate(header) if title.fullmatch(name.strip())]
    if not found:
        raise InputError(f"{unknown('gradebook column', wanted, header)} (--column names it)")
    if found[1:]:
        names = ", ".join(header[i] for i in found)
        raise InputError(f"several gradebook columns fit: {names} (--column names one)")
    return found[0]
