"""Finds the one file of a student's that holds a task's function. It does not guess."""

import re
from pathlib import Path, PurePosixPath

from .archives import Files
from .assignment import Task
from .inside import cells
from .sites.canvas import COPY_SUFFIX


def is_code(name: str) -> bool:
    return name.lower().endswith(".py") or cells.is_notebook(name)


def candidates(task: Task, files: Files) -> list[str]:
    """Return the files that could be meant. Copies of one file count once.

    A file with the task's ``file`` name is meant. Failing that, one that defines the function;
    among several, one named after the task. One that cannot be read may define anything.
    """
    code = {name: _text(path, name) for name, path in files.items() if is_code(name)}
    function = re.escape(task.function.partition(".")[0])
    defines = re.compile(rf"^(?:def|class)\s+{function}\b|^{function}\s*=", re.MULTILINE)
    defining = [name for name, text in code.items() if text is None or defines.search(text)]
    found = (
        [name for name in code if task.file and _named(name, task.file)]
        or [name for name in defining if _named(name, f"{task.name}.py")]
        or defining
        or [name for name, text in code.items() if re.search(rf"\b{function}\b", text or "")]
        or list(code)[:1]
    )
    longest_first = sorted(found, key=len, reverse=True)
    return sorted({code[n] or files[n].read_bytes(): n for n in longest_first}.values())


def _named(name: str, wanted: str) -> bool:
    """Canvas and browsers number a name that they have seen before.

    >>> _named("hw/Ridge-1.ipynb", "ridge.py"), _named("part-1.py", "part-2.py")
    (True, False)
    """
    pattern = re.escape(PurePosixPath(wanted).stem) + rf"({COPY_SUFFIX}| ?\(\d+\))*"
    return bool(re.fullmatch(pattern, PurePosixPath(name).stem, re.IGNORECASE))


def _text(path: Path, name: str) -> str | None:
    try:
        return "\n".join(cells.read(path, name).values())
    except ValueError:  # loading it will say why
        return None
