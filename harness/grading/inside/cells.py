"""Reads a script or a notebook as cells of plain Python."""

from __future__ import annotations

import ast
import json
import re
from importlib.util import decode_source
from pathlib import Path

_WRAPPERS = ("%%time", "%%capture", "%%prun")
"""Cell magics whose body is Python."""
_TIMED = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
_MAGIC = re.compile(
    r"^([ \t]*)(?:(?:\w+ *= *)?(?:%+[A-Za-z]|!(?!=))|\?|%?pip |[\w.]+\?+[ \t]*$).*", re.MULTILINE
)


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
        kind = "a Jupyter notebook" if is_notebook(name) else "UTF-8 text"
        raise ValueError(f"{name} is not {kind}: {error}") from None
    return {
        place: code
        for place, code in cells.items()
        if not code.lstrip().startswith("%%") or code.lstrip().startswith(_WRAPPERS)
    }


def parse(code: str, place: str) -> ast.Module:
    """Parse a cell. Only if it is not Python as it stands are IPython's lines taken out.

    >>> ast.unparse(parse("!pip install numpy\\n%time x = 7 % 4", "cell 1"))
    'pass\\nx = 7 % 4'
    """
    try:
        return ast.parse(code, place)
    except SyntaxError:
        return ast.parse(_MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", code)), place)
