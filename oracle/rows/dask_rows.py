"""Dask arrays and data frames as rows in blocks. They run on Dask's current scheduler."""

import math
from collections.abc import Iterator
from typing import Any

import dask
import dask.array
import numpy as np

from ..errors import InputError
from ..exact.numbers import Array, array, unpack
from .blocks import Block, Column, Rows, Sums, summed, total

FAN_IN = 8
_dask: Any = dask  # its annotations are partial


class DaskRows(Rows):
    """Rows are paired by position. Each argument has any partition, or is held in memory."""

    def __init__(self, X: Any, y: Any, weights: Any) -> None:
        given = {"X": X, "y": y} | ({} if weights is None else {"w": weights})
        self._matrices = {name: _matrices(name, values) for name, values in given.items()}
        self.many = np.ndim(y) == 2
        widths = {name: sum(m.shape[1] for m in ms) for name, ms in self._matrices.items()}
        if not widths["y"] or widths.get("w", 1) != 1:
            raise InputError("y needs a column, and the weights must be one column")
        lead = next(name for name, values in given.items() if _dask.is_dask_collection(values))
        self._lengths = self._matrices[lead][0].chunks[0]
        for name, (matrix, *_) in self._matrices.items():
            if len(matrix) != sum(self._lengths):
                raise InputError(
                    f"{lead} has {sum(self._lengths)} rows but {name} has {len(matrix)}"
                )
        super().__init__(widths["X"], widths["y"], "w" in given)

    def blocks(self) -> Iterator[Block]:
        return (task.compute() for task in self._tasks())

    def add_up(self) -> Sums | None:
        sums = [_dask.delayed(summed)([task], self.weighted) for task in self._tasks()]
        while len(sums) > 1:
            sums = [_dask.delayed(total)(sums[i : i + FAN_IN]) for i in range(0, len(sums), FAN_IN)]
        result: Sums | None = sums[0].compute() if sums else None
        return result

    def _tasks(self) -> list[Any]:
        lengths = tuple(filter(None, self._lengths))
        if not lengths:
            return []
        chunks = {
            name: [m.rechunk((lengths, -1)).to_delayed()[:, 0] for m in matrices if m.shape[1]]
            for name, matrices in self._matrices.items()
        }
        return [
            _dask.delayed(_block)({name: [m[i] for m in ms] for name, ms in chunks.items()}, start)
            for i, start in enumerate(np.cumsum([0, *lengths[:-1]]).tolist())
        ]


def _matrices(name: str, values: Any) -> list[Any]:
    """Return 2-D Dask arrays side by side. A frame's columns stay apart, each of its own type."""
    if not _dask.is_dask_collection(values):
        values = _dask.array.from_array(array(name, values), chunks=-1)
    if hasattr(values, "columns") or hasattr(values, "to_frame"):
        frame = values.to_frame() if values.ndim == 1 else values
        parts = frame.to_delayed()
        lengths = _dask.compute(*map(_dask.delayed(len), parts))
        return [
            _dask.array.concatenate(
                [
                    _dask.array.from_delayed(_dask.delayed(_column)(part, j), (n, 1), object)
                    for part, n in zip(parts, lengths, strict=True)
                ]
            )
            for j in range(len(frame.columns))
        ] or [_dask.array.empty((sum(lengths), 0))]
    if getattr(values, "ndim", None) not in (1, 2):
        raise InputError(f"{name} must be a vector, a matrix or a data frame")
    if math.isnan(sum(values.shape)):
        values = values.copy().compute_chunk_sizes()
    return [values[:, None] if values.ndim == 1 else values]


def _column(frame: Any, j: int) -> Array:
    """Whole numbers that floats would round become objects: partitions may differ in type."""
    values = np.asarray(frame.iloc[:, j])[:, None]
    large = values.dtype.kind in "iu" and np.abs(values.astype(float)).max(initial=0) >= 2**53
    return values.astype(object) if large else values


def _block(chunks: dict[str, list[Any]], start: int) -> Block:
    columns = []
    for name, matrices in chunks.items():
        for j, raw in enumerate(column for m in matrices for column in unpack(name, m).T):
            try:
                values = array("", raw)
            except InputError as error:
                place = f"{name}, column {j}, counting rows from {start}"
                raise type(error)(f"{place}: {error}") from None
            if name == "w" and (negative := np.flatnonzero(values < 0)).size:
                raise InputError(f"w[{start + negative[0]}] is negative: {values[negative[0]]}")
            columns.append(Column([values]))
    return columns
