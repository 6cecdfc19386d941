"""Blackboard names a file ``title_user_attempt_time_file``, and its receipt ``…_time.txt``."""

import re
from collections.abc import Iterable

from .upload import Upload

_NAME = re.compile(
    r"(?P<name>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_|(?=\.txt$))(?P<file>.+)"
)


def uploads(paths: Iterable[str]) -> dict[str, Upload]:
    """The title and the user stay together, since either may hold underscores."""
    matches = filter(None, map(_NAME.fullmatch, paths))
    return {m.string: Upload(m["name"], None, m["file"], attempt=m["time"]) for m in matches}
