"""A sheet of an Excel workbook."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import get_column_letter

from ..cases.files import folded
from ..oracle.errors import InputError, unknown
from .header import SAMPLE_ROWS, Row, ending, find_header
from .table import Part, Reading, Table, batch_rows, read_as, text_batch
from .uncalculated import uncalculated

MAX_ROWS = 2**20
"""Excel's own limit."""
MAX_RATIO = 100
"""How many times its size a workbook may unpack to, beyond its first 16 MB."""
_NO_VALUE = "=(no stored value)"
"""The text of a cell whose formula was never calculated."""


def read_workbook(path: Path, wanted: Sequence[str], reading: Reading) -> Table:
    with sheet_rows(path, reading.sheet, wanted) as (rows, notes, _):
        first = list(islice(rows, SAMPLE_ROWS + (reading.header or 0)))
    header = find_header(first, wanted, reading)
    for row in first:
        if row[0] == header.row:
            computed(row)
    width = len(header.names)

    def parts(places: Sequence[int]) -> Iterator[tuple[Part, float]]:
        last, count = first[-1], 0
        with sheet_rows(path, reading.sheet, wanted) as (rows, _, height):
            below = (row for row in rows if row[0] > header.row)
            while batch := list(islice(below, batch_rows(width))):
                for number, cells in batch:
                    computed((number, cells), [*places, *range(width, len(cells))])
                    if any(cells[width:]):
                        raise InputError(f"row {number} has a cell to the right of the table")
                last, count = batch[-1], count + len(batch)
                yield text_batch(batch, places), min(last[0] / height, 1.0)
        table.note(*ending(header, last, count))

    table = Table(path, header.names, parts, header.sample, notes + header.notes)
    return table


def computed(row: Row, places: Iterable[int] | None = None) -> Row:
    """Return the row, or raise InputError if a formula in it, or at these places, has no value."""
    number, cells = row
    if _NO_VALUE in cells:
        for j in sorted(range(len(cells)) if places is None else places):
            if cells[j : j + 1] == [_NO_VALUE]:
                raise InputError(
                    f"cell {get_column_letter(j + 1)}{number} holds a formula whose value is not "
                    "stored: recalculate the workbook in a spreadsheet program, and save it"
                )
    return row


@contextmanager
def sheet_rows(
    path: Path, name: str | None, wanted: Sequence[str] = ()
) -> Iterator[tuple[Iterator[Row], list[str], int]]:
    """Open the sheet of this name, or else the first with a wanted cell, or with any.

    Give its rows, a note on the choice, and the height that it claims.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # of styles and extensions
        with read_as("workbook"):
            with ZipFile(path) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > 2**24 + MAX_RATIO * path.stat().st_size:
                raise InputError(f"it unpacks to over {MAX_RATIO} times its size: save it as CSV")
            book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        with closing(book):
            heights = {sheet.title: sheet.max_row or 1 for sheet in book.worksheets}
            sheet = _choose(book.worksheets, name, set(map(folded, wanted)))
            others = ", ".join(repr(title) for title in heights if title != sheet.title)
            notes = [f"Read the sheet {sheet.title!r}, not {others}."] if others else []
            yield _rows(sheet), notes, heights[sheet.title]


def _choose(sheets: list[Any], name: str | None, wanted: set[str]) -> Any:
    def merit(sheet: Any) -> tuple[bool, bool]:
        cells = {folded(cell) for _, cells in islice(_rows(sheet), 20) for cell in cells}
        return not wanted.isdisjoint(cells), bool(cells)

    if not sheets:
        raise InputError("it has no sheet of cells")
    if name is None:
        return max(sheets, key=merit)
    for sheet in sheets:
        if folded(sheet.title) == folded(name):
            return sheet
    raise unknown("sheet", name, [sheet.title for sheet in sheets])


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record too few rows
    with read_as("workbook"):
        gaps = uncalculated(sheet)
        gap_row, gap_columns = 0, list[int]()
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > MAX_ROWS:
                raise InputError(f"the sheet has a row beyond {MAX_ROWS:,}")
            cells = list(map(_text, values))
            while gap_row < number:
                gap_row, gap_columns = next(gaps, (MAX_ROWS + 1, []))
            for j in gap_columns if gap_row == number else ():
                cells += [""] * (j + 1 - len(cells))
                cells[j] = _NO_VALUE
            if any(cells):
                yield number, cells


def _text(value: Any) -> str:
    """A number is the shortest decimal of its float, spelled without a decimal mark."""
    if isinstance(value, float) and (decimal := Decimal(repr(value))).is_finite():
        sign, digits, power = decimal.normalize().as_tuple()
        if value.is_integer() and abs(value) < 2**53:
            return str(int(value))
        return f"{'-' * sign}{''.join(map(str, digits))}e{power}"
    return "" if value is None else str(int(value) if isinstance(value, bool) else value).strip()
