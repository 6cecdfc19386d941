"""Adds to a mark the line at which one small edit mends the student's code."""

import ast
import contextlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ..locate.edits import edits
from ..locate.search import Search
from ..properties import Problem
from .inside import cells
from .marks import Mark
from .telling import LOOKS_UNFINISHED

SECONDS = 2.5
"""Of CPU time, for one submission's task. The last call may end up to 0.4 s later."""
MAX_SHOWN = 300
"""The most characters of a line."""
_STOPS_EARLY = "It stops too early: with more steps, or a stricter test, the same code is right."


def pointed(
    mark: Mark,
    path: Path,
    wanted: Collection[str],
    search: Search,
    failed: Sequence[Problem],
    others: Sequence[Problem],
) -> Mark:
    trees: dict[str, tuple[str, ast.Module]] = {}
    for place, code in cells.read(path, mark.file or "").items():
        with contextlib.suppress(SyntaxError):  # that cell was skipped
            trees[place] = code, cells.parse(code, place)
    if not (edit := search.mend(edits(trees, wanted), failed, others)):
        return mark
    first, *rest = mark.findings
    source = edit.before.partition("\n")[0].strip()[:MAX_SHOWN]
    first = first | {"line": edit.line, "place": edit.place, "source": source}
    first["repeated"] = edit.places > 1
    if LOOKS_UNFINISHED in (first["diagnosis"] or ""):
        first["diagnosis"] = None
    if edit.lengthens and (first["diagnosis"] or "Among").startswith("Among"):
        first["diagnosis"] = _STOPS_EARLY
    lines = {"before": edit.before.strip()[:MAX_SHOWN], "after": edit.after.strip()[:MAX_SHOWN]}
    return replace(
        mark, findings=[first, *rest], edit={"place": edit.place, "line": edit.line, **lines}
    )
