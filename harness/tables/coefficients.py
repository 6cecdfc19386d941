"""Coefficients as programs print them and as people type them."""

import csv
import re
import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path
from typing import TypeAlias

import pyarrow as pa

from ..cases.files import folded
from ..oracle.errors import InputError
from .aliases import aliases_of
from .dialects import as_table, estimator_values
from .notation import MARKS, CellError, Notation, looks_numeric, shown_by
from .printouts import TITLES, printout
from .selection import INTERCEPT
from .table import Reading, counted

_ABSENT = ("na", "nan", "null", "none", "omitted", "aliased")
_BREAKS = re.compile(r"""[\s;|│=:()\[\]{}*&`\\]+|(?<![0-9])'|'(?![0-9])""")
_NAME = "\0"
_ERROR_TITLE = re.compile(r"(?i)\b(?:(?:std?\.?|standard)[ _.]?err(?:or)?s?\b\.?|s\.e\.|b?se\b)")


Token: TypeAlias = str | int
"""A word or number as written, or the place of the coefficient that is named."""


@dataclass(frozen=True)
class Printed:
    values: list[str | None]
    """Plain decimals, in the order of the names. None is one that the program left out."""
    named: bool
    others: list[str]
    """The labels of values that stand among the coefficients, and belong to none."""
    errors: Sequence[str | None] = ()
    """The standard errors, if a column is so titled."""


def read_coefficients(path: Path, names: Sequence[str], reading: Reading) -> Printed:
    """Match values to ``names``, or take them in order if the file names none."""
    try:
        return _read(printout(path, reading), names, reading)
    except InputError as error:
        raise InputError(re.sub(r"--(?=decimal|encoding|sheet)", "--coef-", str(error))) from None


def _read(text: str, names: Sequence[str], reading: Reading) -> Printed:
    aliases = aliases_of(names)
    whole = as_table(text)
    lines = _lines(_column(whole, aliases, TITLES.__contains__) or whole, aliases, reading)
    found: dict[int, str] = {}
    for layout in (_beside, _beneath, _before):
        if len(found) < len(names):
            found = max(found, _gather(layout(lines), names), key=len)
    if all(names[j] == INTERCEPT for j in found) and (arrays := estimator_values(text, names)):
        lines, order = [], sorted(range(len(names)), key=lambda j: names[j] != INTERCEPT)
        found = dict(zip(order, arrays, strict=True))
    if found and (missing := [name for j, name in enumerate(names) if j not in found]):
        for first, *rest in lines:
            if isinstance(first, int) and first not in found and rest and isinstance(rest[0], str):
                shown = reprlib.repr(rest[0].replace("⟨", "(").replace("⟩", ")"))
                raise InputError(f"the coefficient of {names[first]!r}: {shown} is not a number")
        hint = "; if the fit has none, give --intercept none" if missing == [INTERCEPT] else ""
        raise InputError(f"there is no coefficient for {', '.join(map(repr, missing))}{hint}")
    values = [found[j] for j in range(len(names))] if found else _in_order(lines, names)

    errors = _errors(whole, aliases, reading, found)
    cells = pa.array(
        [value for value in [*values, *errors.values()] if looks_numeric(value)], pa.string()
    )
    given = reading.decimal and Notation(MARKS[reading.decimal], groups=True)
    notation = given or shown_by([cells]) or Notation(".")
    try:
        plain = _plain(values, notation)
    except CellError as error:
        raise InputError(f"the coefficient of {names[error.index]!r}: {error.cause}") from None
    stderr: Sequence[str | None] = ()
    with suppress(CellError):  # the coefficients can be checked all the same
        stderr = _plain([errors.get(j, "NA") for j in range(len(names))], notation)
    return Printed(plain, bool(found), list(_others(lines)), stderr)


def _plain(values: Sequence[str], notation: Notation) -> list[str | None]:
    cells = pa.array(["0" if value.lower() in _ABSENT else value for value in values])
    pairs = zip(values, notation.plain(cells).to_pylist(), strict=True)
    return [None if old.lower() in _ABSENT else new for old, new in pairs]


def _lines(text: str, aliases: dict[str, int], reading: Reading) -> list[list[Token]]:
    marked = re.sub(rf"(?m)({_NAME}\d+ [`) \t]*+)\.[ \t]*+$", r"\1 NA", _marked(text, aliases))
    written = marked.strip().splitlines()  # a dot alone is the zero of glmnet's sparse matrix
    groups = bool(reading.decimal) and len(written) > 1
    return [tokens for line in written if (tokens := _tokens(line, groups))]


def _errors(
    text: str, aliases: dict[str, int], reading: Reading, found: dict[int, str]
) -> dict[int, str]:
    """Take the column of standard errors: by its cell, or by its distance from the estimates."""
    if not (found and _ERROR_TITLE.search(text)):
        return {}
    with suppress(InputError):
        if cut := _column(text, aliases, _ERROR_TITLE.fullmatch):
            return dict(_beside(_lines(cut, aliases, reading)))
    errors, offset = {}, 0
    for tokens in _lines(_ERROR_TITLE.sub("std_error", text), aliases, reading):
        words = [str(token).lower() for token in tokens]
        titled = [k for k, word in enumerate(words) if word in TITLES]
        if titled and "std_error" in words:
            offset = words.index("std_error") - titled[-1]
        elif offset and isinstance(j := tokens[0], int) and found[j] in tokens:
            at = tokens.index(found[j]) + offset
            if 0 < at < len(tokens) and _is_value(tokens[at]):
                errors[j] = words[at]
    return errors


def _column(text: str, aliases: dict[str, int], is_title: Callable[[str], object]) -> str | None:
    """Cut a table of delimited cells down to its names and one column. Return None if it is none.

    Splitting into words would lose an empty cell, and take the standard error for the estimate.
    """

    def is_name(cell: str) -> bool:
        return folded(cell) in aliases or folded(cell).strip("()`") in aliases

    for delimiter in "\t;|,":
        with suppress(csv.Error):
            lines = csv.reader(text.splitlines(), delimiter=delimiter, skipinitialspace=True)
            rows = [[cell.strip() for cell in row] for row in lines if "".join(row).strip("-: ")]
            places = [[k for k, cell in enumerate(row) if is_name(cell)] for row in rows]
            first = next((i for i, named in enumerate(places) if named), 0)
            if not first or len(places[first]) > 1:
                continue
            titles, label = rows[first - 1], places[first][0]
            titled = [k for k, title in enumerate(titles) if is_title(folded(title)) and k != label]
            body = [row for row in rows[first:] if len(row) == len(titles) > label]
            if len(titled) == 1 and len(body) >= sum(map(bool, places)):
                for row in body:
                    if is_name(row[label]) and not row[titled[0]]:
                        raise InputError(f"the coefficient of {row[label]!r} is empty")
                return "\n".join(f"{row[label]}\t{row[titled[0]]}" for row in body)
    return None


def _others(lines: list[list[Token]]) -> Iterator[str]:
    """Yield the label of each line that is like those of the coefficients, and next to them."""
    widths = {len(line) for line in lines if isinstance(line[0], int)}

    def alike(line: list[Token]) -> bool:
        return len(line) in widths and [*map(_is_value, line[:2])] == [False, True]

    for like, run in groupby(lines, alike):
        labels = [line[0] for line in run]
        if like and any(isinstance(label, int) for label in labels):
            yield from (label for label in labels if isinstance(label, str))


def _marked(text: str, aliases: dict[str, int]) -> str:
    """Replace each name by its place, since a name may hold spaces, commas and digits."""
    spellings = (re.escape(a).replace(r"\ ", r"[ \xa0]+") for a in sorted(aliases, key=len)[::-1])
    pattern = re.compile(rf"(?<![\w.^])({'|'.join(spellings)})(?![\w.^-])", re.IGNORECASE)

    def place(match: re.Match[str]) -> str:
        j = aliases.get(match[0], aliases.get(folded(match[0])))
        return match[0] if j is None else f" {_NAME}{j} "

    return pattern.sub(place, text)


def _tokens(line: str, groups: bool) -> list[Token]:
    """A comma separates numbers unless it stands inside one: 0,5 or, among other fields, 1,234.5.

    A line that is 1,234.5 alone may be a row's number and its value, unless it has ``groups``.
    """
    line = re.sub(r"^\s*\[\d+,?\]\s+(?=\S)|np\.float\d+\(|\barray\b", " ", line)
    line = re.sub(r"\((\d*+[.,]\d++|\d++)\)", r" ⟨\1⟩ ", line)  # a standard error, or a debit
    line = re.sub(r"(?<=\d)[\xa0\u2009\u202f](?=\d{3})", "'", line)
    words: list[str] = []
    whole_line = line.strip()
    pieces = line.split('"')
    for quoted, piece in enumerate(pieces):
        if not quoted % 2 and piece.endswith(",") and len(pieces) > 1:  # its commas separate fields
            piece = piece.replace(",", " ")
        for word in _BREAKS.split(piece):
            alone = word != whole_line and not word.startswith(",")
            whole = re.fullmatch(r"[^.,]*,[^.,]*", word) and not word.startswith(",")
            keep = (
                quoted % 2 or alone or whole or (groups and word == whole_line)
            ) and looks_numeric(word.rstrip(","))
            words += [word.rstrip(",")] if keep else word.split(",")
    return [int(w[1:]) if w[0] == _NAME else w for w in words if w.strip("-+─┼")]


def _is_value(token: Token) -> bool:
    return isinstance(token, str) and (looks_numeric(token) or token.lower() in _ABSENT)


def _beside(lines: list[list[Token]]) -> Iterator[tuple[int, str]]:
    """Yield each name with the first number after it, or with that in the estimates' column."""
    width, at = 0, 0
    for tokens in lines:
        if not any(isinstance(token, int) or _is_value(token) for token in tokens):
            titled = (k for k, title in enumerate(tokens) if str(title).lower() in TITLES)
            width, at = len(tokens), next(titled, 0)
        for i, (name, value) in enumerate(pairwise(tokens)):
            if isinstance(name, int) and _is_value(value) and (i < 2 or _is_value(tokens[i - 1])):
                yield name, str(tokens[at] if width == len(tokens) and at > i else value)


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
