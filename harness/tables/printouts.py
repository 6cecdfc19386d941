"""A file of coefficients, of any kind, as lines of text."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from ..cases.files import folded
from ..oracle.errors import InputError
from .cells import cell_texts
from .delimited import opened
from .formats import BINARY, WORKBOOKS, open_table
from .notation import looks_numeric
from .selection import INTERCEPT
from .table import UNNAMED_INDEX, Reading

MAX_CHARACTERS = 2**20
INTERCEPTS = ("intercept", "_cons", "const", "constant", "intercept_", "b0", "beta0", "β0")
TITLES = ("estimate", "estimates", "coef", "coef.", "coefficient", "coefficients", "coef_")
"""What programs call the column of the coefficients."""


def printout(path: Path, reading: Reading) -> str:
    """Return the text. Cells are separated by tabs."""
    if path.suffix.lower() in WORKBOOKS:
        from .workbook import computed, sheet_rows

        with sheet_rows(path, reading.sheet, (INTERCEPT, *INTERCEPTS)) as (rows, _, _):
            return _joined("\t".join(cells) for _, cells in map(computed, rows))
    if path.suffix.lower() in BINARY:
        return _joined("\t".join(map(str, row)) for row in _stored(path, reading))
    with opened(path, reading.encoding) as file:
        text = _joined([file.read(MAX_CHARACTERS)])
    with suppress(json.JSONDecodeError, RecursionError):
        return _joined(_from_json(json.loads(text, parse_float=str, parse_int=str)))
    return click.unstyle(text)


def _joined(lines: Iterable[str]) -> str:
    taken, size = [], 0
    for line in lines:
        taken.append(line)
        if (size := size + len(line) + 1) > MAX_CHARACTERS:
            raise InputError(f"it has more than {MAX_CHARACTERS - 1:,} characters")
        if "\0" in line:
            raise InputError("it is not a list of coefficients (see --encoding)")
    return "\n".join(taken)


def _stored(path: Path, reading: Reading) -> Iterator[Iterable[Any]]:
    table = open_table(path, (), reading)
    index = [j for j, n in enumerate(table.names) if j in table.index or UNNAMED_INDEX.fullmatch(n)]
    data = [j for j in range(len(table.names)) if j not in index]
    titled = bool(table.notes)  # an array's columns have no names
    for part, _ in table.parts([*index, *data]):
        for batch in part():
            # An index of text names the coefficients. One of numbers only counts the rows.
            kept = [
                (table.names[j], cells)
                for j, cells in zip([*index, *data], batch.columns, strict=True)
                if j in data or not all(map(looks_numeric, cell_texts(cells)))
            ]
            if not titled:
                yield [name for name, _ in kept]
                titled = True
            yield from zip(*(cell_texts(cells) for _, cells in kept), strict=True)


def _from_json(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        records = any(isinstance(item, dict) for item in value)
        if records and len(value) > 1 and all(isinstance(item, dict) for item in value):
            yield "\t".join(value[0])
            yield from ("\t".join(str(item.get(key, "")) for key in value[0]) for item in value)
        else:
            yield from (line for item in value for line in _from_json(item))
    elif not isinstance(value, dict):
        yield str(value)
    elif inner := [value[k] for k in value if folded(k) in (*TITLES, "params")]:
        if isinstance(inner[0], list):  # as scikit-learn keeps them
            yield from _from_json([value[k] for k in value if folded(k) in INTERCEPTS])
        yield from _from_json(inner[0])
    else:
        yield from (f"{key}\t" + "\t".join(_from_json(item)) for key, item in value.items())
