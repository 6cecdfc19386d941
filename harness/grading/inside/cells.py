"""Reads a script or a notebook as cells of plain Python."""

from __future__ import annotations

import ast
import json
import re
from importlib.util import decode_source
from pathlib import Path

_PYTHON = re.compile(r"(?!\s*%%)|\s*%%(time|capture|prun|(write)?file .*\.py\b)")
"""A cell with no cell magic, or with one whose body is Python."""
_TIMED = re.compile(r"([ \t]*(?:\w[\w, ]*= *)?)%time[ \t]+")
_MAGIC = re.compile(
    r"([ \t]*)(?:(?:\w[\w, ]*= *)?(?:%+[A-Za-z]|!(?!=))|\?|[\w.]+\?+[ \t]*$"
    r"|(?:pip|conda|cd|ls|cat|mkdir) )"
)
MAX_MAGICS = 200
"""The limit for one cell, which is parsed again after each magic is removed."""


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def read(path: Path, name: str) -> dict[str, str]:
    """Return the code of each cell, under the name that errors give it. Raises ValueError."""
    try:
        if not is_notebook(name):
            return {name: decode_source(path.read_bytes())}
        cells = {
            f"{name}, cell {number}": "".join(cell["source"])
            for number, cell in enumerate(json.loads(path.read_bytes())["cells"], 1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, SyntaxError, LookupError, TypeError, RecursionError) as error:
        kind = "a Jupyter notebook of version 4" if is_notebook(name) else "UTF-8 text"
        cause = f"it lacks the key {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{name} is not {kind}: {cause}") from None
    return {place: _dedented(code) for place, code in cells.items() if _PYTHON.match(code)}


def _dedented(code: str) -> str:
    """IPython takes the indentation of a cell's first line off every line."""
    lines = re.split(r"\r\n?|\n", code)
    first = next((line for line in lines if line.strip()), "")
    margin = first[: len(first) - len(first.lstrip())]
    return "\n".join(line.removeprefix(margin) for line in lines)


def parse(code: str, place: str) -> ast.Module:
    """Parse a cell, or raise SyntaxError. A line is IPython's only if Python stops at it.

    >>> ast.unparse(parse("!pip install numpy\\n%time x = (7\\n%n)", "cell 1"))
    'pass\\nx = 7 % n'
    """
    lines = code.split("\n")
    for _ in range(MAX_MAGICS):
        try:
            return ast.parse("\n".join(lines), place)
        except SyntaxError as error:
            if not _drop_magic(lines, min(error.lineno or 1, len(lines)) - 1):
                raise
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "it is nested too deeply") from None
    raise SyntaxError(f"it has {MAX_MAGICS} or more lines that are not Python")


def _drop_magic(lines: list[str], at: int) -> bool:
    """Rewrite a line if it is IPython's. The others keep their numbers."""
    if timed := _TIMED.match(lines[at]):
        lines[at] = timed[1] + lines[at][timed.end() :]
    elif magic := _MAGIC.match(lines[at]):
        end = at
        while lines[end].endswith("\\") and end + 1 < len(lines):
            end += 1
        lines[at : end + 1] = [f"{magic[1]}pass", *[""] * (end - at)]
    return bool(timed or magic)
