"""Moodle names a folder, or starts a file's name, ``Name_id_assignsubmission_plugin``.

The rules are those of Moodle's ``mod/assign/classes/downloader.php``. The name and the id are a
participant's or a group's, and the default group has no id. Older versions put two underscores
after the id, and write a group's work once for each member, as ``Group-Name_id``.
"""

import html
import re
import unicodedata
from collections.abc import Iterable

from .upload import Upload

_NAME = re.compile(
    r"(?P<owner>(?P<name>[^/]+?)(?:_(?P<id>\d+)_?)?)"
    r"_assignsubmission_[a-z0-9]+(?:_?/|_)(?P<file>.+)"
)
_REMOVED = re.compile(r"""[\x00-\x1f\x7f&<>"`|':\\/]""")


def uploads(paths: Iterable[str]) -> dict[str, Upload]:
    found = {}
    for m in filter(None, map(_NAME.fullmatch, paths)):
        without_id = Upload(m["owner"], None, m["file"])
        found[m.string] = Upload(m["name"], m["id"], m["file"], readings=(without_id,))
    return found


def folder_names(name: str) -> set[str]:
    """Return what a name in the worksheet may become in the download.

    A group's name is escaped as HTML before the characters unfit for a file's name are removed.

    >>> sorted(folder_names("R&D_1: lab 1-11"))
    ['RD 1 lab 1-11', 'Ramp;D 1 lab 1-11']
    """
    forms = (unicodedata.normalize("NFC", form) for form in (name, html.escape(name, quote=False)))
    return {_REMOVED.sub("", form.replace("_", " ")).strip() for form in forms}
