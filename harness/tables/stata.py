"""Stata's data files, through pandas. Rows count from 1."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .table import Batch, Part, Table, batch_rows, read_as


def read_stata(path: Path) -> Table:
    """A variable with value labels, or a date, is the number stored, as in Stata's ``regress``."""
    with _reader(path, 1) as reader, np.errstate(all="ignore"):  # a damaged header may overflow
        first = reader.read(1)
    names = list(map(str, first.columns))

    def parts(places: Sequence[int]) -> Iterator[tuple[Part, float]]:
        start, row_bytes = 1, first.memory_usage(index=False).sum()
        with _reader(path, batch_rows(len(names))) as reader:
            for frame in reader:
                columns = [_arrow(frame.iloc[:, j].to_numpy()) for j in places]
                numbers = np.arange(start, start := start + len(frame))
                yield Batch(numbers, columns), min(1.0, start * row_bytes / path.stat().st_size)

    from_pandas = names[0] == "index" and first.dtypes.iloc[0].kind != "f"
    return Table(path, names, parts, usual_mark=".", index=[0] * from_pandas)


def _arrow(values: Any) -> Any:
    return pa.array(values.tolist(), pa.string()) if values.dtype == object else pa.array(values)


@contextmanager
def _reader(path: Path, rows: int) -> Iterator[Any]:
    options = {"convert_categoricals": False, "convert_dates": False, "chunksize": rows}
    with read_as("Stata file"), path.open("rb") as file, pd.read_stata(file, **options) as reader:
        yield reader
