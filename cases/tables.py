"""Columns of a checksummed data file."""

import csv
import hashlib
import io
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from ..oracle.errors import InputError, unknown
from ..oracle.exact.numbers import Array, objects, rational
from .files import read_bytes

Folder: TypeAlias = str | os.PathLike[str] | None

MAX_DATA_BYTES = 2**22


class MissingDataError(InputError):
    """A case needs a data file that is not available. Such a case is skipped, not failed."""


class Table:
    """A delimited UTF-8 file whose first row names the columns."""

    def __init__(self, name: str, sha256: str, delimiter: str, folder: Folder) -> None:
        folder = folder or os.environ.get("LSQCERT_DATA")
        if not folder or not os.path.exists(path := Path(folder, name)):  # noqa: PTH110
            raise MissingDataError(
                f"needs {name}{f', which is not in {folder}' if folder else ''}: "
                "name its folder with --data or LSQCERT_DATA"
            )
        content = read_bytes(path, MAX_DATA_BYTES)
        if (found := hashlib.sha256(content).hexdigest()) != sha256.lower():
            raise InputError(f"{path} has the SHA-256 checksum {found}, not {sha256}")
        try:
            text = io.StringIO(content.decode("utf-8-sig"), newline="")
            rows = [[cell.strip() for cell in row] for row in csv.reader(text, delimiter=delimiter)]
        except (UnicodeDecodeError, csv.Error) as error:
            raise InputError(f"{path}: {error}") from None
        self._path, self._header = path, rows[0] if rows else []
        self._rows = {number: row for number, row in enumerate(rows[1:], 2) if any(row)}
        for number, row in self._rows.items():
            if len(row) != len(self._header):
                raise InputError(
                    f"{path}: row {number} has {len(row)} fields, the header {len(self._header)}"
                )

    def __len__(self) -> int:
        return len(self._rows)

    def select(self, columns: Sequence[str], where: Mapping[str, str]) -> Array:
        """Return these columns, exactly as written, of the rows that match ``where``."""
        places = [self._place(name) for name in columns]
        wanted = [(self._place(name), text) for name, text in where.items()]
        kept = [n for n, row in self._rows.items() if all(row[j] == text for j, text in wanted)]
        if not kept:
            raise InputError(f"no row of {self._path} is selected")
        cells = []
        for number in kept:
            for j in places:
                try:
                    cells.append(rational(self._rows[number][j]))
                except InputError as error:
                    place = f"row {number}, column {self._header[j]!r}"
                    raise InputError(f"{self._path}: {place}: {error}") from None
        return objects(cells, (len(kept), len(places)))

    def _place(self, name: str) -> int:
        if name not in self._header:
            raise unknown("column", name, self._header)
        if self._header.count(name) > 1:
            raise InputError(f"{self._path} has more than one column {name!r}")
        return self._header.index(name)
