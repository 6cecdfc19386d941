"""Rows that come in blocks. Gram matrices add exactly, so no partition changes a bit."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add
from typing import Self, TypeAlias

import numpy as np
from flint import fmpq

from ..errors import InputError
from ..exact.numbers import Array, objects, rationals
from .gram import gram

MAX_LOADED = 2_000_000
"""The most numbers that are gathered for a method that needs the rows themselves."""
FEWEST_TO_KEEP = 100
"""From so many predictors, rows that are fewer still are kept and not summed."""


@dataclass(frozen=True, eq=False)
class Column:
    """The numbers ``Σ units[k]·terms[k]``. So decimals are floats, which BLAS multiplies.

    >>> Column([np.array([1.0, 25.0])], [fmpq(1, 10)]).values()
    array([1/10, 5/2], dtype=object)
    """

    terms: Sequence[Array]
    """Each weight has one sign in all terms."""
    units: Sequence[fmpq] = (fmpq(1),)

    def __len__(self) -> int:
        return len(self.terms[0])

    def values(self) -> Array:
        if list(self.units) == [1]:
            return self.terms[0]
        pairs = zip(self.terms, self.units, strict=True)
        values: Array = reduce(add, (rationals(term) * unit for term, unit in pairs))
        return values


Block: TypeAlias = Sequence[Column]
"""Some rows of ``X``, then of ``Y``, then of the weights if there are any."""


@dataclass(frozen=True, eq=False)
class Sums:
    """All that most methods need to know of some rows."""

    gram: Array
    """The weighted Gram matrix of ``[1 X Y]``."""
    rows: int
    counted: int
    """The rows of positive weight."""

    @classmethod
    def of(cls, block: Block, weighted: bool) -> Self:
        rows = len(block[0])
        columns = [Column([np.ones(rows)]), *block[: len(block) - weighted]]
        parts = [term[:, None] for column in columns for term in column.terms]
        if weighted:
            w = block[-1]
            pairs = zip(w.terms, w.units, strict=True)
            products = reduce(add, (gram(parts, term) * unit for term, unit in pairs))
            counted = int(np.count_nonzero(np.any([term != 0 for term in w.terms], axis=0)))
        else:
            products, counted = gram(parts), rows
        units = objects((unit for column in columns for unit in column.units), (len(parts),))
        if any(units != 1):
            starts = np.cumsum([0, *(len(column.terms) for column in columns[:-1])])
            for _ in ("rows", "columns"):
                products = np.add.reduceat(products * units, starts, axis=1).T
        return cls(products, rows, counted)

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(self.gram + other.gram, self.rows + other.rows, self.counted + other.counted)


@dataclass(frozen=True, eq=False)
class FewRows:
    """As ``Sums``, for rows that are fewer than the columns. The Gram matrix waits until needed."""

    block: Block
    weighted: bool

    @property
    def rows(self) -> int:
        return len(self.block[0])

    @property
    def counted(self) -> int:
        return int(np.count_nonzero(self.block[-1].values())) if self.weighted else self.rows

    @cached_property
    def gram(self) -> Array:
        return Sums.of(self.block, self.weighted).gram


def total(sums: Iterable[Sums | None]) -> Sums | None:
    """Add them up. None stands for no rows."""
    result = None
    for each in filter(None, sums):
        result = each if result is None else result + each
    return result


def summed(blocks: Iterable[Block], weighted: bool) -> Sums | None:
    return total(Sums.of(block, weighted) for block in blocks if len(block[0]))


class Rows(ABC):
    """A table of valid numbers that need not fit in memory."""

    def __init__(self, predictors: int, outputs: int, weighted: bool) -> None:
        self.predictors, self.outputs, self.weighted = predictors, outputs, weighted

    @abstractmethod
    def blocks(self) -> Iterator[Block]:
        """Read the rows in order."""

    def add_up(self) -> Sums | None:
        """Make one pass. A subclass may do so elsewhere, and in any order."""
        return summed(self.blocks(), self.weighted)

    @cached_property
    def sums(self) -> Sums | FewRows:
        if (sums := self._few_rows() or self.add_up()) is None:
            raise InputError("the data have no rows")
        if not sums.counted:
            raise InputError("the weights are all zero")
        return sums

    def _few_rows(self) -> FewRows | None:
        """Read on for as long as the table may turn out to be wide, and small enough to keep."""
        if self.predictors < FEWEST_TO_KEEP:
            return None
        blocks, rows = [], 0
        for block in self.blocks():
            blocks.append(block)
            if (rows := rows + len(block[0])) >= self.predictors or rows * len(block) > MAX_LOADED:
                return None
        if not rows:
            return None
        self.loaded = _joined(blocks)
        return FewRows([Column([values]) for values in self.loaded], self.weighted)

    @cached_property
    def loaded(self) -> list[Array]:
        """Each column in full."""
        blocks, size = [], 0
        for block in self.blocks():
            blocks.append(block)
            if (size := size + len(block) * len(block[0])) > MAX_LOADED:
                raise InputError(
                    "this needs the rows themselves, not only their Gram matrix, and then the "
                    f"limit is {MAX_LOADED:,} numbers: {MAX_LOADED // len(block):,} rows of "
                    f"these {len(block)} columns"
                )
        if not size:
            raise InputError("the data have no rows")
        return _joined(blocks)


def _joined(blocks: Sequence[Block]) -> list[Array]:
    return [
        np.concatenate(alike([part.values() for part in column]))
        for column in zip(*blocks, strict=True)
    ]


def alike(parts: list[Array]) -> list[Array]:
    """Make all arrays rational if one is, so that they can be joined."""
    return list(map(rationals, parts)) if any(part.dtype == object for part in parts) else parts
