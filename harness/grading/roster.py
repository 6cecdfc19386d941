"""Decides which rows of a gradebook each submission belongs to. It never guesses."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ..cases.files import folded
from .grades import Grade
from .sites import moodle


@dataclass(frozen=True)
class Student:
    """Who one row of the gradebook is about."""

    id: str
    name: str
    aliases: tuple[str, ...]
    """What a file in a plain folder may be named after."""
    groups: tuple[str, ...] = ()
    """The cells that may name the student's group in Moodle, whose headings vary by language."""
    anonymous_name: str = ""
    """Moodle's word for "Participant"."""


@dataclass(frozen=True)
class Matching:
    grades: dict[Student, Grade]
    missing: list[Student]
    """Those to whom no submission can belong."""
    notices: list[str]


def match(
    students: Sequence[Student], grades: Sequence[Grade], uncertain: Mapping[str, Collection[str]]
) -> Matching:
    """``uncertain`` gives, for each submission with no known author, the ids that it may have."""
    index = _Index(students, grades)
    claims: dict[Student, list[Grade]] = defaultdict(list)
    undecided = set[str]().union(*uncertain.values())
    notices = []
    for grade in (grade for grade in grades if grade.student not in uncertain):
        choices = index.owners(grade)
        if len(choices) == 1:
            for student in choices.popitem()[1]:
                claims[student].append(grade)
        elif choices:
            undecided.update(student.id for members in choices.values() for student in members)
            names = " or ".join(choices)
            notices.append(f"{grade.student} could be {names}, so it is credited to nobody.")
        else:
            notices.append(f"{grade.student} is not in the gradebook.")
    for student, claimed in claims.items():
        if claimed[1:]:
            names = " and ".join(grade.student for grade in claimed)
            notices.append(f"{names} match the same row, so {described(student)} has no score.")
    return Matching(
        {student: claimed[0] for student, claimed in claims.items() if len(claimed) == 1},
        [student for student in students if student not in claims and student.id not in undecided],
        notices,
    )


def described(student: Student) -> str:
    return f"{student.name} ({student.id})"


class _Index:
    """Looks up students by id, alias and group."""

    def __init__(self, students: Sequence[Student], grades: Sequence[Grade]) -> None:
        self._by_id = {student.id: student for student in students}
        self._by_alias: dict[str, dict[str, list[Student]]] = defaultdict(dict)
        self._groups: dict[str, dict[str, list[Student]]] = defaultdict(dict)
        for student in dict.fromkeys(students):
            for alias in student.aliases:
                self._by_alias[alias][described(student)] = [student]
            for group in dict.fromkeys(student.groups):
                for name in {folded(name) for name in moodle.folder_names(group)}:
                    self._groups[name].setdefault(group, []).append(student)
        # Moodle numbers groups and participants separately, so a group's id may be a student's.
        one_name = len(grades) > 1 and len({grade.name for grade in grades}) == 1
        self._ids_are_students = not any(map(self._named_groups, grades)) and (
            one_name  # blind marking, in any language
            or not any(student.anonymous_name for student in students)
            or any(map(self._has_students_name, grades))
        )

    def owners(self, grade: Grade) -> dict[str, list[Student]]:
        """Return each student or group that the work could belong to, with its members."""
        if groups := self._named_groups(grade):
            return {f"the group {name!r}": members for name, members in groups.items()}
        if not grade.id:
            return dict(self._by_alias.get(grade.student, {}))
        student = self._by_id.get(grade.id)
        if student and (self._ids_are_students or self._has_students_name(grade)):
            return {described(student): [student]}
        return {}

    def _named_groups(self, grade: Grade) -> dict[str, list[Student]]:
        alike = self._groups.get(folded(grade.name.replace("_", " ")), {})
        exact = {name: alike[name] for name in alike if grade.name in moodle.folder_names(name)}
        student = self._by_id.get(grade.id or "")
        own_name = student and grade.name in moodle.folder_names(student.name)
        if own_name and not any(student in members for members in alike.values()):
            return {}  # the cell that matched holds something else, such as a marker's name
        return exact or alike

    def _has_students_name(self, grade: Grade) -> bool:
        """A site may add a user name or a group's name, or put the surname first."""
        if (student := self._by_id.get(grade.id or "")) is None:
            return False
        names = moodle.folder_names(student.name) | moodle.folder_names(student.anonymous_name)
        return any(words and words <= _words(grade.name) for words in map(_words, names))


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", folded(name)))
