"""The exact fit of a file, by any method that has a record."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .. import oracle
from ..oracle.errors import InputError
from ..oracle.rows.stand_in import StandIn, arguments
from ..properties import Method, Options, method_named
from ..subjects.naming import DEFAULT_METHOD
from .formats import naming, open_table
from .rows import FileRows, Progress
from .selection import INTERCEPT, Selection, listed, powers, select
from .settings import further_arguments
from .table import Reading, Table


@dataclass(frozen=True, eq=False)
class Fit:
    """A problem that is posed on a file. Its rows are read when it is solved."""

    table: Table
    selection: Selection
    reading: Reading
    method: Method
    options: Options
    args: dict[str, Any]
    settings: Sequence[str]
    rows: FileRows

    @property
    def least_squares(self) -> bool:
        """Whether it is the default method, with or without weights, on one response."""
        usual = self.method.reference is method_named(DEFAULT_METHOD).reference
        return usual and not self.options.positive and self.options.outputs == "one"

    def solve(self, inference: bool = False) -> Any:
        method = replace(self.method, reference=oracle.ols_inference) if inference else self.method
        return method.solve(self.args, self.options)

    def names(self, count: int | None = None) -> list[str]:
        """Name the coefficients. Those of a curve in one predictor belong to its powers."""
        predictors = self.selection.predictors
        if count and self.method.arguments[0].axes == ("n",):
            return [INTERCEPT, *powers(predictors[0], count - 1)]
        ones = [INTERCEPT] * self.options.ones
        return ones + predictors if self.options.intercept == "first" else predictors + ones


def pose_file(
    data: Path,
    reading: Reading,
    *,
    y: Sequence[str] = (),
    x: Sequence[str] = (),
    drop: Sequence[str] = (),
    weights: str | None = None,
    method: str | None = None,
    intercept: str | None = None,
    positive: bool | None = None,
    settings: Sequence[str] = (),
    scheduler: str | None = None,
    progress: Progress = lambda *_: None,
) -> Fit:
    """Check the request against the method's record and the file's header."""
    record = method_named(method or DEFAULT_METHOD)
    design, *rest = record.arguments
    response = rest.pop(0) if rest and rest[0].axes == ("n", "K") else None
    args = further_arguments(record, rest, settings, reading)
    with naming(data):
        table = open_table(data, listed([*y, *x]), reading)
        if response and not (y := y or (table.names[:1] if table.model else ())):
            columns = ", ".join(filter(None, table.names[:30]))
            raise InputError(f"name the response with --y; the columns are {columns}")
        selection = select(table, y, x, drop, weights)
    if y and not response:
        raise InputError(f"{record.name} has no response: leave out --y")
    if record.implies.get("weights") and not weights:
        raise InputError(f"{record.name} needs --weights COLUMN")
    if not selection.used:
        raise InputError("no column is left to use")
    curve = design.axes == ("n",)
    if curve and len(selection.x) != 1:
        raise InputError(f"{record.name} takes one predictor: name it with --x")
    if table.model and not (curve or x) and selection.x == [1]:
        selection = replace(selection, degree=table.model.degree)
    if intercept is None and "intercept" in record.accepts and "intercept" not in record.implies:
        intercept = "none" if table.model and not table.model.intercept else "first"
    options = record.options(
        intercept=intercept,
        weights=bool(weights) or None,
        outputs="many" if len(selection.y) > 1 else None,
        positive=positive,
    )

    rows = FileRows(table, selection, reading, scheduler, progress)
    X, Y, w = arguments(rows, options.outputs == "many")
    args |= {design.name: StandIn(rows, 0) if curve else X} | ({"w": w} if weights else {})
    args |= {response.name: Y} if response else {}
    return Fit(table, selection, reading, record, options, args, settings, rows)
