"""Text files of any size, whose fields are separated by a character or by spaces."""

import csv
import json
import statistics
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import TextIOWrapper
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..oracle.errors import InputError
from .header import SAMPLE_ROWS, Row, ending, find_header
from .notation import looks_numeric
from .table import Batch, Part, Reading, Table, counted, text_batch

DELIMITERS = "\t;|, "
"""In order of preference: a file with semicolons may hold commas, but seldom the reverse."""
PART_CHARACTERS = 2**22
MAX_LINE = 2**22
_NO_DATA = ' \t\r\n\u00a0,;|"`\x1a'


@contextmanager
def opened(path: Path, encoding: str) -> Iterator[TextIO]:
    """Open a text file. By default it is Unicode, in the form that its first bytes show."""
    try:
        with path.open("rb") as raw:
            if encoding == Reading.encoding:
                encoding = json.detect_encoding(raw.peek(4)[:4])
            with TextIOWrapper(raw, encoding) as file:
                yield file
    except UnicodeError:
        raise InputError(
            f"it is not text in {encoding.removesuffix('-sig')}: save it as UTF-8, or name its "
            "encoding, as in --encoding cp1252"
        ) from None


def read_delimited(path: Path, wanted: Sequence[str], reading: Reading) -> Table:
    delimiter = reading.delimiter or _delimiter(path, reading)
    header = find_header(_first_rows(path, reading, delimiter), wanted, reading)
    named = max(j + 1 for j, name in enumerate(header.names) if name)

    def parts(places: Sequence[int]) -> Iterator[tuple[Part, float]]:
        layout = _Layout(delimiter, len(header.names), named, places)
        size, done, held, rows = path.stat().st_size, 0, 0, 0
        numbers: list[int] = []
        lines: list[str] = []
        with opened(path, reading.encoding) as file:
            for number, line in _records(file, delimiter):
                if number > header.row:
                    if held >= PART_CHARACTERS:
                        done += held
                        yield _Lines(layout, numbers, lines), min(done / size, 1.0)
                        numbers, lines, held = [], [], 0
                    numbers.append(number)
                    lines.append(line)
                    held, rows = held + len(line), rows + 1
        table.note(*ending(header, (numbers[-1], _cells(numbers[-1], lines[-1], delimiter)), rows))
        yield _Lines(layout, numbers, lines), 1.0

    usual_mark = "." if delimiter in ", " else None
    table = Table(path, header.names, parts, header.sample, header.notes, usual_mark)
    return table


def _records(file: TextIO, delimiter: str) -> Iterator[tuple[int, str]]:
    """Yield the rows that are not empty. A quoted cell may run over several lines."""
    lines = iter(lambda: file.readline(MAX_LINE), "")
    for number, line in enumerate(lines, 1):
        if len(line) == MAX_LINE or "\0" in line:
            raise InputError(f"row {number} is not a line of a table (see --encoding)")
        if '"' in line and line.count('"') % 2:
            line = _whole_record(number, chain([line], lines), delimiter)
        if line.strip(_NO_DATA):
            yield number, line


def _whole_record(number: int, lines: Iterator[str], delimiter: str) -> str:
    taken = []

    def taking() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line
        raise csv.Error

    try:
        next(csv.reader(taking(), delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise InputError(f"row {number} opens a quotation that is not closed") from None
    return "".join(taken)


def _cells(number: int, line: str, delimiter: str) -> list[str]:
    if '"' not in line:
        return line.split() if delimiter == " " else line.rstrip("\n").split(delimiter)
    if delimiter == " ":
        line = line.strip().replace("\t", " ")
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"row {number}: {error}") from None


def _first_rows(path: Path, reading: Reading, delimiter: str) -> list[Row]:
    with opened(path, reading.encoding) as file:
        records = islice(_records(file, delimiter), SAMPLE_ROWS + (reading.header or 0))
        return [(number, _cells(number, line, delimiter)) for number, line in records]


def _delimiter(path: Path, reading: Reading) -> str:
    """Choose the first delimiter that gives rows of one length, with a number in many.

    Commas may belong to numbers, so spaces are preferred if they alone separate the names.
    """
    commas = False
    for delimiter in DELIMITERS:
        with suppress(InputError):  # it is raised again with the delimiter that is chosen
            rows = [cells for _, cells in _first_rows(path, reading, delimiter)]
            split = [cells for cells in rows if sum(bool(cell.strip()) for cell in cells) > 1]
            numeric = [cells for cells in split if any(map(looks_numeric, cells))]
            widths = list(map(len, numeric))
            if not widths or 3 * widths.count(width := statistics.mode(widths)) < len(rows):
                continue
            if commas and any(cell.endswith(",") for cell in numeric[-1]):
                break
            commas |= delimiter == ","
            words = {len(c) for c in split if not any(map(looks_numeric, " ".join(c).split()))}
            if words & {width - 1, width} or not commas:
                return delimiter
    return ","


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    width: int
    named: int
    """The columns up to the last one with a name. Every row must have them."""
    places: Sequence[int]


@dataclass(frozen=True, eq=False)
class _Lines:
    layout: _Layout
    numbers: list[int]
    lines: list[str]

    def __call__(self) -> Iterator[Batch]:
        yield self._by_arrow() or text_batch(list(self._rows()), self.layout.places)

    def _by_arrow(self) -> Batch | None:
        """Return None if the rows are not all of one length."""
        text, delimiter = "".join(self.lines), self.layout.delimiter
        if f'{delimiter} "' in text or (delimiter == " " and '"' in text):
            return None
        if delimiter == " ":
            text, delimiter = "\n".join("\t".join(line.split()) for line in self.lines), "\t"
        names = [str(j) for j in range(self.layout.width)]
        wanted = [names[j] for j in self.layout.places]
        data = (text + "\n").encode()
        try:
            read = pa.csv.read_csv(
                pa.BufferReader(data),
                pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                pa.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
                pa.csv.ConvertOptions(
                    column_types=dict.fromkeys(wanted, pa.string()), include_columns=wanted
                ),
            )
        except pa.ArrowInvalid:
            return None
        if len(read) != len(self.lines):
            return None
        return Batch(np.array(self.numbers), [column.combine_chunks() for column in read.columns])

    def _rows(self) -> Iterator[Row]:
        layout = self.layout
        for number, line in zip(self.numbers, self.lines, strict=True):
            cells = _cells(number, line, layout.delimiter)
            if len(cells) < layout.named or any(map(str.strip, cells[layout.width :])):
                raise InputError(
                    f"row {number} has {counted(len(cells), 'field')} where the header has "
                    f"{layout.named}: {line.strip()[:60]!r}"
                )
            yield number, cells
