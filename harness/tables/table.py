"""What every kind of file is read as: named columns, and rows that come in parts."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from ..oracle.errors import InputError
from ..oracle.exact.numbers import Array

BATCH_CELLS = 2**19
UNNAMED_INDEX = re.compile(r"__index_level_\d+__|__null_dask_index__")
"""What Arrow and Dask call the column in which they store an index that has no name."""


@dataclass(frozen=True)
class Reading:
    """What the user says about a file. None leaves it to the file."""

    encoding: str = "utf-8-sig"
    delimiter: str | None = None
    decimal: str | None = None
    header: int | None = None
    """The row of the names, from 1. With 0 there is none."""
    sheet: str | None = None
    float64: bool = False


@dataclass(frozen=True, eq=False)
class Batch:
    """Arrow arrays for the columns that were asked for, and the rows' numbers in the file."""

    numbers: Array
    columns: list[Any]

    def __call__(self) -> Iterator["Batch"]:
        yield self


Part: TypeAlias = Callable[[], Iterator[Batch]]
"""A share of the work, which can be sent to another machine."""


@dataclass(frozen=True)
class Model:
    """The fit that a file itself asks for. Its response is the first column."""

    intercept: bool
    degree: int


@dataclass(eq=False)
class Table:
    path: Path
    names: list[str]
    """A column without a name has an empty one."""
    parts: Callable[[Sequence[int]], Iterator[tuple[Part, float]]]
    """Yields the parts of these columns, each with the share of the file that it completes."""
    sample: list[list[str]] = field(default_factory=list)
    """The first rows, where the file is text."""
    notes: list[str] = field(default_factory=list)
    """Whatever was skipped. It is complete once the rows have been read."""
    usual_mark: str | None = None
    """The decimal mark if no number shows one."""
    model: Model | None = None
    index: Collection[int] = ()
    """The columns that hold a data frame's index. They are used only if the user names them."""

    def note(self, *texts: str) -> None:
        self.notes += [text for text in texts if text not in self.notes]


@contextmanager
def read_as(kind: str) -> Iterator[None]:
    """Go around a library's reader. None has one error for a damaged file: they raise any."""
    try:
        yield
    except (InputError, PermissionError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"it is not a readable {kind}: {error}") from None


def batch_rows(columns: int) -> int:
    return int(np.clip(BATCH_CELLS // columns, 2048, 65536))


def text_batch(rows: Sequence[tuple[int, list[str]]], places: Sequence[int]) -> Batch:
    columns = [[cells[j] if j < len(cells) else "" for _, cells in rows] for j in places]
    return Batch(np.array([n for n, _ in rows]), [pa.array(c, pa.string()) for c in columns])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
