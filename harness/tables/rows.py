"""The chosen columns of a file as blocks for the oracle, summed here or on a cluster."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..oracle.errors import InputError
from ..oracle.exact.numbers import rationals
from ..oracle.exact.rounding import rounded
from ..oracle.rows.blocks import Block, Column, Rows, Sums, summed, total
from ..oracle.rows.cluster import spread
from .cells import cell_texts, exact, is_text
from .formats import naming
from .notation import MARKS, CellError, Notation, looks_numeric, refuse, shown_by
from .selection import Selection
from .table import Batch, Part, Reading, Table

Progress: TypeAlias = Callable[[str, int, int], None]

_EVIDENCE_ROWS = 2048


@dataclass(frozen=True)
class _Conversion:
    """All that a worker needs besides its part."""

    selection: Selection
    notation: Notation
    float64: bool

    def __call__(self, part: Part) -> Sums | None:
        return summed(map(self.block, part()), bool(self.selection.w))

    def block(self, batch: Batch) -> Block:
        chosen, columns, faults = self.selection, [], []
        for j, cells in zip([*chosen.used, *chosen.blank], batch.columns, strict=True):
            try:
                if j in chosen.blank:
                    filled = pc.not_equal(pc.utf8_trim_whitespace(cells), "")
                    refuse(filled, "there is a value in a column without a name")
                    continue
                columns.append(column := exact(cells, self.notation, self.float64))
                if j in chosen.w:
                    negative = np.any([term < 0 for term in column.terms], axis=0)
                    refuse(pa.array(negative), "the weight is negative")
            except CellError as error:
                cause, name = error.cause, chosen.names[j]
                if j in chosen.x and not any(map(looks_numeric, cell_texts(cells[:100]))):
                    cause += f"; to leave the column out, give --drop {name!r}"
                faults.append((batch.numbers[error.index], j, cause))
        if faults:
            row, j, cause = min(faults)
            raise InputError(f"row {row}, column {chosen.names[j]!r}: {cause}")
        if chosen.degree > 1:
            x = rationals(columns[0].values())
            powers = (x**k for k in range(1, chosen.degree + 1))
            columns[:1] = [Column([rounded(p) if self.float64 else p]) for p in powers]
        return columns


class FileRows(Rows):
    def __init__(
        self,
        table: Table,
        selection: Selection,
        reading: Reading,
        scheduler: str | None,
        progress: Progress,
    ) -> None:
        super().__init__(len(selection.predictors), len(selection.y), bool(selection.w))
        self._table, self._scheduler, self._progress = table, scheduler, progress
        self._places = [*selection.used, *selection.blank]
        with naming(table.path):
            given = reading.decimal and Notation(MARKS[reading.decimal], groups=True)
            notation = given or _notation(table, selection.used)
        if notation.mark == ",":
            table.note("The decimal mark is a comma.")
        self._convert = _Conversion(selection, notation, reading.float64)

    def blocks(self) -> Iterator[Block]:
        with naming(self._table.path):
            for part, share in self._table.parts(self._places):
                yield from map(self._convert.block, part())
                self._show(share)

    def add_up(self) -> Sums | None:
        return total(self._spread(self._scheduler)) if self._scheduler else super().add_up()

    def _spread(self, scheduler: str) -> Iterator[Sums | None]:
        shares: deque[float] = deque()

        def parts() -> Iterator[Part]:
            for part, share in self._table.parts(self._places):
                shares.append(share)
                yield part

        with naming(self._table.path):
            for sums in spread(scheduler, self._convert, parts()):
                self._show(shares.popleft())
                yield sums

    def _show(self, share: float) -> None:
        self._progress(f"Reading {self._table.path.name}", int(100 * share), 100)


def _notation(table: Table, places: list[int]) -> Notation:
    """Read on until a number shows the decimal mark, unless the kind of file has a usual one."""
    for part, _ in table.parts(places):
        for batch in part():
            text = [cells for cells in batch.columns if is_text(cells)]
            if found := shown_by(cells[:_EVIDENCE_ROWS] for cells in text) or shown_by(text):
                return found
            if table.usual_mark or not text:
                return Notation(table.usual_mark or ".")
    return Notation(None)
