"""Canvas names a file ``name[_LATE]_user_fileid_file``, or ``[LATE_]anon_id_fileid_file``.

The rules are those of Canvas's ``lib/content_zipper.rb`` and ``Attachment.make_unique_filename``.
A group's name may end in ``_3`` and a file's name may begin with ``3_``, so
``team_3_103_9005_a.py`` can be read as user 3's ``9005_a.py`` or as user 103's ``a.py``.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeVar

from ...cases.files import folded
from .upload import Upload

Value = TypeVar("Value")

COPY_SUFFIX = r"-(?:\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
"""What Canvas adds to a name that the student has used before: 1 to 7, and then a UUID."""

_FILE = r"_(?:(?P<file_id>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
_AFTER_NAME = re.compile(r"(?P<late>_LATE)?_(?P<id>\d+)" + _FILE)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[^\W_]+)" + _FILE)
_LAST_COPY_SUFFIX = re.compile(rf"(?<=[^./]){COPY_SUFFIX}(?=(?:\.[A-Za-z]\w*)*(?:\.\w*)?$)")


class _Reading(NamedTuple):
    name: str
    id: str
    file_id: str
    """Empty for a text or a link."""
    file: str
    late: bool

    def upload(self) -> Upload:
        return Upload(self.name, self.id, self.file, self.late)


def uploads(paths: Collection[str], roster: Mapping[str, str]) -> dict[str, Upload]:
    """``roster`` gives each student's name by id, if there is a gradebook."""
    readings = {path: found for path in paths if (found := list(_readings(path, roster)))}
    anonymous = _anonymous(paths, readings)
    readings = {path: found for path, found in readings.items() if path not in anonymous}
    if _numbers_are_not_ids(readings.values()):
        return {}
    settled = {path: found[0] for path, found in readings.items() if len(found) == 1}
    for _ in range(2):  # the names settled first are evidence for the rest
        checks = _checks(readings.values(), settled.values(), roster)
        for path in readings.keys() - settled.keys():
            if reading := _supported(readings[path], checks, roster):
                settled[path] = reading
    named = {path: _upload(found, settled.get(path)) for path, found in readings.items()}
    everyone = frozenset(roster)
    return named | {path: replace(u, possible_ids=everyone) for path, u in anonymous.items()}


def _anonymous(paths: Iterable[str], readings: Collection[str]) -> dict[str, Upload]:
    """An anonymous id may be all digits, but beside other names it is a user named Anon's."""
    matches = {m.string: m for m in map(_ANONYMOUS.fullmatch, paths) if m}
    whole = all(path in matches for path in readings)
    return {
        path: Upload("anon", m["id"], m["file"], bool(m["late"]))
        for path, m in matches.items()
        if whole or m["late"] or not m["id"].isdigit()
    }


def _readings(path: str, roster: Collection[str]) -> Iterator[_Reading]:
    """Yield each way to split the path, the shortest name first.

    Canvas takes the underscores from around a number inside a name. It misses some, as in
    ``lab _ 1 _ a``, so such a name is considered if the gradebook has the id that follows it.
    """
    first = True
    for underscore in re.finditer("_", path.partition("/")[0]):
        name = path[: underscore.start()]
        if re.search("_LATE(_|$)", name) or not (m := _AFTER_NAME.fullmatch(path, len(name))):
            continue
        file_id = m["file_id"] or ""
        possible_name = not re.search(r"_\d+_", name) or m["id"] in roster
        if first or (possible_name and not file_id.startswith("0")):
            first = False
            yield _Reading(name, m["id"], file_id, m["file"], bool(m["late"]))


def _numbers_are_not_ids(readings: Iterable[list[_Reading]]) -> bool:
    """Whether two names share their numbers, as ``ada_2027_1_hw.py`` and ``bob_2027_1_hw.py``."""
    owners = {(tuple(reading.id for reading in found), found[0].name) for found in readings}
    return len(owners) > len(dict(owners))


def _checks(
    readings: Iterable[list[_Reading]], settled: Collection[_Reading], roster: Collection[str]
) -> list[Callable[[_Reading], bool]]:
    """Return the conditions that a right reading is expected to meet."""
    names: dict[str, set[str]] = defaultdict(set)
    ids: dict[str, set[str]] = defaultdict(set)
    file_ids = Counter[str]()
    for reading in (reading for found in readings for reading in found):
        names[reading.id].add(reading.name)
        ids[reading.name].add(reading.id)
        file_ids[reading.file_id] += bool(reading.file_id)
    owners = {(reading.name, reading.id) for reading in settled}
    lengths = {0, *(len(reading.file_id) for reading in settled)}
    return [
        lambda reading: reading.id in roster,
        lambda reading: (reading.name, reading.id) in owners,
        lambda reading: len(names[reading.id]) == len(ids[reading.name]) == 1,
        lambda reading: file_ids[reading.file_id] <= 1,
        # Files are numbered as they arrive, so those of one assignment have ids of a size.
        lambda reading: len(lengths) == 1 or len(reading.file_id) in lengths,
    ]


def _supported(
    readings: list[_Reading],
    checks: Iterable[Callable[[_Reading], bool]],
    roster: Mapping[str, str],
) -> _Reading | None:
    """Return the reading with a student's own name and id, or the one that all checks agree on."""
    left = {r for r in readings if r.id in roster and _letters(roster[r.id]) == _letters(r.name)}
    if not left:
        passing = [set(filter(check, readings)) for check in checks]
        left = set(readings).intersection(*filter(None, passing))
    return left.pop() if len(left) == 1 else None


def _letters(name: str) -> list[str]:
    """They are sorted, since the given name may come first or last."""
    return sorted(re.sub(r"\W", "", folded(name)))


def _upload(readings: list[_Reading], chosen: _Reading | None) -> Upload:
    """Work with no known author goes under the words that all its readings begin with."""
    every = tuple(reading.upload() for reading in readings)
    if chosen:
        return replace(chosen.upload(), readings=every)
    ids = frozenset(reading.id for reading in readings)
    first, last = every[0], every[-1]
    return Upload(first.student, None, last.file, first.late, possible_ids=ids, readings=every)


def original_names(files: Mapping[str, Value]) -> dict[str, Value]:
    """Return the files under the names that the student's code imports or opens.

    A name is left out if a file has it already, or if two files may have had it.

    >>> original_names({"utils-2.py": 1, "data-1.csv.gz": 2, "part-1.py": 3, "part-2.py": 4})
    {'utils.py': 1, 'data.csv.gz': 2}
    """
    originals = []
    for name, value in files.items():
        while (shorter := _LAST_COPY_SUFFIX.sub("", name, count=1)) != name:
            originals.append((name := shorter, value))
    uses = Counter([*files, *(name for name, _ in originals)])
    return {name: value for name, value in originals if uses[name] == 1}
