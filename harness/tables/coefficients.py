"""Coefficients as programs print them and as people type them."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias

import click
import pyarrow as pa

from ..oracle.errors import InputError
from .delimited import opened
from .formats import BINARY, WORKBOOKS, open_table
from .header import folded
from .notation import MARKS, CellError, Notation, looks_numeric, shown_by
from .selection import INTERCEPT
from .table import Reading, counted

MAX_CHARACTERS = 2**22
_INTERCEPTS = ("intercept", "_cons", "const", "constant", "intercept_", "b0", "beta0", "β0")
_ABSENT = ("na", "nan", "null", "none", "omitted", "aliased")
_TITLES = ("estimate", "estimates", "coef", "coef.", "coefficient", "coefficients", "coef_")
_BREAKS = re.compile(r"""[\s;|│=:()\[\]{}*&`\\]+|(?<![0-9])'|'(?![0-9])""")
_NAME = "\0"

Token: TypeAlias = str | int
"""A word or number as written, or the place of the coefficient that is named."""


@dataclass(frozen=True)
class Printed:
    values: list[str | None]
    """Plain decimals, in the order of the names. None is one that the program left out."""
    named: bool


def read_coefficients(path: Path, names: Sequence[str], reading: Reading) -> Printed:
    """Match values to ``names``, or take them in order if the file names none."""
    aliases = _aliases(names)
    text = _text(path, reading)
    lines = [tokens for line in _marked(text, aliases).splitlines() if (tokens := _tokens(line))]
    found: dict[int, str] = {}
    for layout in (_beside, _beneath, _before):
        if len(found) < len(names):
            found = max(found, _gather(layout(lines), names), key=len)
    if found and (missing := [name for j, name in enumerate(names) if j not in found]):
        for first, *rest in lines:
            if isinstance(first, int) and first not in found and rest and isinstance(rest[0], str):
                shown = rest[0].replace("⟨", "(").replace("⟩", ")")
                raise InputError(f"the coefficient of {names[first]!r}: {shown!r} is not a number")
        hint = "; if the fit has none, give --intercept none" if missing == [INTERCEPT] else ""
        raise InputError(f"there is no coefficient for {', '.join(map(repr, missing))}{hint}")
    values = [found[j] for j in range(len(names))] if found else _in_order(lines, names)

    cells = pa.array(["0" if value.lower() in _ABSENT else value for value in values])
    given = reading.decimal and Notation(MARKS[reading.decimal], groups=True)
    try:
        plain = (given or shown_by([cells]) or Notation(".")).plain(cells).to_pylist()
    except CellError as error:
        cause = error.cause.replace("--decimal", "--coef-decimal")
        raise InputError(f"the coefficient of {names[error.index]!r}: {cause}") from None
    pairs = zip(values, plain, strict=True)
    return Printed([None if old.lower() in _ABSENT else new for old, new in pairs], bool(found))


def _text(path: Path, reading: Reading) -> str:
    """Return any kind of file as lines."""
    if path.suffix.lower() in WORKBOOKS:
        from .workbook import sheet_rows

        with sheet_rows(path, reading.sheet, (INTERCEPT, *_INTERCEPTS)) as (rows, _, _):
            return "\n".join("\t".join(cells) for _, cells in rows)
    if path.suffix.lower() in BINARY:
        table = open_table(path, (), reading)
        parts = table.parts(range(len(table.names)))
        columns = next((batch.columns for part, _ in parts for batch in part()), [])
        cells = zip(*(column.to_pylist() for column in columns), strict=True)
        heads = [] if table.notes else [table.names]  # an array's columns have no names
        return "\n".join("\t".join(map(str, row)) for row in [*heads, *cells])
    with opened(path, reading.encoding) as file:
        text = file.read(MAX_CHARACTERS)
    if len(text) == MAX_CHARACTERS or _NAME in text:
        raise InputError("it is not a list of coefficients (see --encoding)")
    with suppress(json.JSONDecodeError, RecursionError):
        return "\n".join(_from_json(json.loads(text, parse_float=str, parse_int=str)))
    return click.unstyle(text)


def _from_json(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        records = any(isinstance(item, dict) for item in value)
        if records and len(value) > 1 and all(isinstance(item, dict) for item in value):
            yield "\t".join(value[0])
            yield from ("\t".join(map(str, item.values())) for item in value)
        else:
            yield from (line for item in value for line in _from_json(item))
    elif not isinstance(value, dict):
        yield str(value)
    elif inner := [value[k] for k in value if folded(k) in (*_TITLES, "params")]:
        if isinstance(inner[0], list):  # as scikit-learn keeps them
            yield from _from_json([value[k] for k in value if folded(k) in _INTERCEPTS])
        yield from _from_json(inner[0])
    else:
        yield from (f"{key}\t" + "\t".join(_from_json(item)) for key, item in value.items())


def _aliases(names: Sequence[str]) -> dict[str, int]:
    """Return what programs call each coefficient. A column's own name comes first."""
    aliases: dict[str, int] = {}
    slopes = [j for j, name in enumerate(names) if name != INTERCEPT]
    for k, j in enumerate(slopes, 1):
        aliases |= {f"{word}{k}": j for word in ("x", "x variable ", "b", "beta", "β")}
    if INTERCEPT in names:
        aliases |= dict.fromkeys(_INTERCEPTS, names.index(INTERCEPT))
    for j in slopes:  # R writes a dot for a space, and Stata an underscore or nothing
        aliases |= {re.sub(r"\W", gap, folded(names[j])): j for gap in (".", "_", "")}
    aliases = {alias: j for alias, j in aliases.items() if alias and not looks_numeric(alias)}
    return aliases | {folded(names[j]): j for j in slopes} | {names[j]: j for j in slopes}


def _marked(text: str, aliases: dict[str, int]) -> str:
    """Replace each name by its place, since a name may hold spaces, commas and digits."""
    spellings = (re.escape(a).replace(r"\ ", r"[ \xa0]+") for a in sorted(aliases, key=len)[::-1])
    pattern = re.compile(rf"(?<![\w.^])({'|'.join(spellings)})(?![\w.^-])", re.IGNORECASE)

    def place(match: re.Match[str]) -> str:
        j = aliases.get(match[0], aliases.get(folded(match[0])))
        return match[0] if j is None else f" {_NAME}{j} "

    return pattern.sub(place, text)


def _tokens(line: str) -> list[Token]:
    """A comma parts numbers unless it stands inside one: 0,5 or, among other fields, 1,234.5."""
    line = re.sub(r"^\s*\[\d+,?\]\s+(?=\S)|np\.float\d+\(|\barray\b", " ", line)
    line = re.sub(r"\((\d*[.,]?\d+)\)", r" ⟨\1⟩ ", line)  # a standard error, or a debit
    line = re.sub(r"(?<=\d)[\xa0\u2009\u202f](?=\d{3})", "'", line)
    words: list[str] = []
    for quoted, piece in enumerate(line.split('"')):
        for word in _BREAKS.split(piece):
            alone = word != line.strip() and not word.startswith(",")
            whole = re.fullmatch(r"[^.,]*,[^.,]*", word) and not word.startswith(",")
            keep = (quoted % 2 or alone or whole) and looks_numeric(word.rstrip(","))
            words += [word.rstrip(",")] if keep else word.split(",")
    return [int(w[1:]) if w[0] == _NAME else w for w in words if w.strip("-+─┼")]


def _is_value(token: Token) -> bool:
    return isinstance(token, str) and (looks_numeric(token) or token.lower() in _ABSENT)


def _beside(lines: list[list[Token]]) -> Iterator[tuple[int, str]]:
    """Yield each name with the first number after it, or with that in the estimates' column."""
    titles: list[str] = []
    for tokens in lines:
        if not any(isinstance(token, int) or _is_value(token) for token in tokens):
            titles = [str(token).lower() for token in tokens]
        for i, (name, value) in enumerate(pairwise(tokens)):
            if isinstance(name, int) and _is_value(value) and (i < 2 or _is_value(tokens[i - 1])):
                at = next((k for k, title in enumerate(titles) if title in _TITLES), 0)
                yield name, str(tokens[at] if len(titles) == len(tokens) and at > i else value)


def _beneath(lines: list[list[Token]]) -> Iterator[tuple[int, str]]:
    """Yield the names in a row with the numbers below them, which may follow a label."""
    for above, below in pairwise(lines):
        if not any(map(_is_value, above)) and len(below) - len(above) in (0, 1):
            pairs = list(zip(above, below[-len(above) :], strict=True))
            named = [(name, value) for name, value in pairs if isinstance(name, int)]
            if all(_is_value(value) for _, value in named):
                yield from ((name, str(value)) for name, value in named)


def _before(lines: list[list[Token]]) -> Iterator[tuple[int, str]]:
    """Yield each name that follows a single number."""
    for value, *rest in lines:
        if _is_value(value) and len(rest) == 1 and isinstance(rest[0], int):
            yield rest[0], str(value)


def _gather(pairs: Iterator[tuple[int, str]], names: Sequence[str]) -> dict[int, str]:
    found: dict[int, str] = {}
    for j, value in pairs:
        if found.setdefault(j, value) != value:
            raise InputError(f"{names[j]!r} has two coefficients, {found[j]} and {value}")
    return found


def _in_order(lines: list[list[Token]], names: Sequence[str]) -> list[str]:
    """Take the lines of numbers alone, or else the numbers of the only line that has any."""
    rows = [list(map(str, tokens)) for tokens in lines if all(map(_is_value, tokens))]
    if not rows:
        rows = [row for tokens in lines if (row := [str(t) for t in tokens if _is_value(t)])]
        if len(rows) > 1:
            raise InputError(f"it has no coefficient called {' or '.join(map(repr, names[:4]))}")
    for first in (0, 1):  # as pandas and R number them
        if [row[:-1] for row in rows] == [[str(first + i)] for i in range(len(names))]:
            return [row[-1] for row in rows]
    values = [value for row in rows for value in row]
    if len(values) != len(names):
        raise InputError(
            f"it has {counted(len(values), 'number')} without names, but the fit has "
            f"{counted(len(names), 'coefficient')}: {', '.join(names)}"
        )
    return values
