"""Finds the one file of a student's that holds a task's function. It does not guess."""

import re
from pathlib import Path, PurePosixPath

from ..subjects import languages
from ..subjects.languages import Language
from .archives import Files
from .assignment import Task
from .inside import cells
from .sites.canvas import COPY_SUFFIX

_DEFINITION = r"^(?:def|class)\s+{0}\b|^{0}\s*(?:=|<-)|^[ \t]*function\s(?:[^\n(=]*=)?\s*{0}\b"
"""In Python, R or Octave."""


def is_code(name: str) -> bool:
    return languages.of_file(name) is not None or cells.is_notebook(name)


def language_of(name: str) -> Language:
    return languages.of_file(name) or languages.PYTHON


def candidates(task: Task, files: Files) -> list[str]:
    """Return the files that could be meant. Copies of one file count once.

    A file with the task's ``file`` name is meant. Failing that, one that defines the function;
    among several, one named after the task. One that cannot be read may define anything.
    """
    adapter, given = task.materials.adapter, {PurePosixPath(n).name for n in task.materials.support}
    code = {
        name: _text(path, name)
        for name, path in files.items()
        if is_code(name) and (name == task.file or PurePosixPath(name).name not in given)
        if not adapter or language_of(name) is language_of(adapter.name)
    }
    wanted = task.wanted if adapter else dict.fromkeys((*task.wanted, task.function))
    function = f"(?:{'|'.join(map(re.escape, wanted))})"
    defines = re.compile(_DEFINITION.format(function), re.MULTILINE)
    defining = [name for name, text in code.items() if text is None or defines.search(text)]
    found = (
        [name for name in code if task.file and _named(name, task.file)]
        or [name for name in defining if _named(name, f"{task.name}.py")]
        or defining
        or [name for name, text in code.items() if re.search(rf"\b{function}\b", text or "")]
        or sorted(code, key=lambda name: language_of(name) is not languages.PYTHON)[:1]
    )
    found = [name for name in found if language_of(name) is languages.PYTHON] or found
    longest_first = sorted(found, key=len, reverse=True)
    return sorted({code[n] or files[n].read_bytes(): n for n in longest_first}.values())


def _named(name: str, wanted: str) -> bool:
    """Canvas and browsers number a name that they have seen before.

    >>> _named("hw/Ridge-1.ipynb", "ridge.py"), _named("part-1.py", "part-2.py")
    (True, False)
    """
    pattern = re.escape(PurePosixPath(wanted).stem) + rf"({COPY_SUFFIX}| ?\(\d+\))*"
    return bool(re.fullmatch(pattern, PurePosixPath(name).stem, re.IGNORECASE))


def listing(path: Path, name: str) -> dict[str, str]:
    """Return the code of a file, or of each of its cells, to be shown. It may be empty."""
    if language_of(name) is not languages.PYTHON:  # R and Octave pass over bytes in a comment
        return {name: path.read_text("utf-8-sig", errors="replace")}
    try:
        return cells.read(path, name)
    except ValueError:  # loading it will say why
        return {}


def _text(path: Path, name: str) -> str | None:
    code = listing(path, name)
    return "\n".join(code.values()) if code else None
