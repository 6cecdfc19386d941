"""Parquet and NumPy files, whose numbers are stored as such. Rows count from 1."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from ..oracle.errors import InputError
from ..oracle.exact.numbers import Array
from .table import Batch, Part, Table, batch_rows, counted, read_as


def read_parquet(path: Path) -> Table:
    """Read a file, or a folder of parts as Dask, Spark and Arrow write it."""
    files = _parts(path) if path.is_dir() else [(path, {})]
    groups: list[_RowGroup] = []
    names: list[str] = []
    index: list[int] = []
    count = 0
    for part, constants in files:
        with (
            read_as("Parquet file" if part == path else f"folder of Parquet parts ({part.name})"),
            _parquet(part) as file,
        ):
            schema, metadata = file.schema_arrow, file.metadata
            own = [*schema.names, *(name for name in constants if name not in schema.names)]
            heights = [metadata.row_group(i).num_rows for i in range(metadata.num_row_groups)]
        if sum(heights) != metadata.num_rows or min(heights, default=0) < 0:
            raise InputError("it is damaged: its counts of rows disagree")
        if len(set(own)) < len(own):
            raise InputError("two columns have the same name")
        if not names:
            names = own
            index = _pandas_index((metadata.metadata or {}) | (schema.metadata or {}), names)
        if set(own) != set(names):
            raise InputError(f"{part} has other columns than {files[0][0]}")
        for group, rows in enumerate(heights):
            if rows:
                size = part.stat().st_size
                groups.append(_RowGroup(part.resolve(), size, group, count, rows, names, constants))
                count += rows

    def parts(places: Sequence[int]) -> Iterator[tuple[Part, float]]:
        chosen = [names[j] for j in places]
        return ((replace(g, names=chosen), (g.start + g.rows) / count) for g in groups)

    notes = [f"Read {counted(len(files), 'Parquet file')}."] * path.is_dir()
    return Table(path, [name.strip() for name in names], parts, notes=notes, index=index)


def _parts(folder: Path) -> list[tuple[Path, dict[str, Any]]]:
    """List the files in order, each with the columns that its path states, as in ``year=2024``."""
    import pyarrow.dataset as ds

    with read_as("folder of Parquet parts"):
        found = [
            (Path(part.path), ds.get_partition_keys(part.partition_expression))
            for part in ds.dataset(folder, format="parquet", partitioning="hive").get_fragments()
        ]
    if not found:
        raise InputError("it is a folder without Parquet files")
    return sorted(found, key=lambda part: re.sub(r"\d+", lambda n: n[0].zfill(20), str(part[0])))


def _pandas_index(metadata: dict[bytes, bytes], names: list[str]) -> list[int]:
    """Find the columns that pandas or Dask recorded as the index. A range is stored in none."""
    try:
        stored = json.loads(metadata[b"pandas"])["index_columns"] if b"pandas" in metadata else []
        return [j for j, name in enumerate(names) if name in list(stored)]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError("it is damaged: its record of the index cannot be read") from None


@dataclass(frozen=True)
class _RowGroup:
    """Whichever machine is given it reads it."""

    path: Path
    size: int
    group: int
    start: int
    rows: int
    names: list[str]
    constants: dict[str, Any]

    def __call__(self) -> Iterator[Batch]:
        if not self.path.is_file() or self.path.stat().st_size != self.size:
            raise InputError(f"every worker must see the same file at {self.path}")
        start, rows = self.start + 1, batch_rows(len(self.names))
        with read_as("Parquet file"), _parquet(self.path) as file:
            stored = [name for name in self.names if name in file.schema_arrow.names]
            for read in file.iter_batches(rows, [self.group], stored, use_threads=False):
                read.validate(full=True)
                columns = [
                    read[name] if name in stored else pa.repeat(self.constants[name], len(read))
                    for name in self.names
                ]
                yield Batch(np.arange(start, start + len(read)), columns)
                start += len(read)
        if start != self.start + 1 + self.rows:
            raise InputError(f"it is damaged: its rows break off at {start - 1:,}")


def _parquet(path: Path) -> Any:
    return pa.parquet.ParquetFile(path, pre_buffer=False, buffer_size=2**18)


def read_npy(path: Path) -> Table:
    stored = _mapped(path)
    fields = stored.dtype.names
    if stored.ndim not in ((1,) if fields else (1, 2)) or not stored.nbytes:
        raise InputError(f"an array of shape {stored.shape} is not a table")
    count = len(stored)
    names = list(fields or (f"V{j + 1}" for j in range(stored.size // count)))

    def column(rows: Array, j: int) -> Any:
        values = rows[fields[j]] if fields else rows.reshape(len(rows), -1)[:, j]
        kind, size = values.dtype.kind, values.dtype.itemsize
        if values.ndim > 1 or not (kind in "SU" or (kind in "biuf" and size <= 8)):
            raise InputError(f"column {names[j]!r} holds {values.dtype}, not plain numbers")
        with read_as("array of numbers"):
            return pa.array(values.astype(str if kind in "SU" else values.dtype.newbyteorder("=")))

    def parts(places: Sequence[int]) -> Iterator[tuple[Part, float]]:
        step = batch_rows(len(names))
        for start in range(0, count, step):
            rows = np.asarray(_mapped(path)[start : start + step])  # a fresh map holds no pages
            numbers = np.arange(start, start + len(rows)) + 1
            yield Batch(numbers, [column(rows, j) for j in places]), numbers[-1] / count

    notes = [] if fields else ["There is no header: the columns are called V1, V2, …"]
    return Table(path, names, parts, notes=notes, index=_records_index(stored.dtype))


def _records_index(dtype: np.dtype[Any]) -> list[int]:
    """Find an index by the names that ``DataFrame.to_records`` gives it if it has none.

    Floats under such a name are taken for data, such as a price index.
    """
    names = dtype.names or ()
    if names[:1] == ("index",):
        return [] if dtype["index"].kind == "f" else [0]
    levels = list(takewhile(lambda j: names[j] == f"level_{j}", range(len(names))))
    return levels if len(levels) > 1 else []


def _mapped(path: Path) -> Array:
    with read_as("array of numbers"):
        stored: Array = np.lib.format.open_memmap(path, mode="r")
    return stored
