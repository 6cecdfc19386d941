"""Finds the formulas of a workbook that were never calculated.

A program that writes formulas, as openpyxl and pandas do, does not calculate them. openpyxl reads
such a cell as empty, just as it reads a formula whose result is "", so the XML is read here.
"""

import re
from collections.abc import Iterator
from typing import Any

from openpyxl.utils import coordinate_to_tuple
from openpyxl.xml.functions import iterparse

_FORMULA = re.compile(rb"[<:]f[\s/>]")
_CALCULATE_ON_LOAD = re.compile(rb"""fullCalcOnLoad\s*=\s*["'](1|true)""")
_CHUNK = 2**20


def uncalculated(sheet: Any) -> Iterator[tuple[int, list[int]]]:
    """Yield each row's number, from 1, with the columns, from 0, of its formulas without a value.

    The sheet is one of a read-only workbook. If it has no formula, nothing is yielded.
    """
    if not _has_formulas(sheet):
        return
    zero_is_no_value, number = _awaits_calculation(sheet.parent), 0
    with sheet._get_source() as source:
        for _, row in iterparse(source):
            if not row.tag.endswith("}row"):
                continue
            number, column, columns = int(float(row.get("r", number + 1))), 0, []
            for cell in row:
                column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
                if cell.find("{*}f") is not None and not _has_value(cell, zero_is_no_value):
                    columns.append(column - 1)
            row.clear()
            yield number, columns


def _has_value(cell: Any, zero_is_no_value: bool) -> bool:
    value = cell.findtext("{*}v")
    if not value:  # only text can be empty
        return cell.get("t") == "inlineStr" or (cell.get("t") == "str" and value is not None)
    return not (zero_is_no_value and value == "0" and cell.get("t", "n") == "n")


def _awaits_calculation(book: Any) -> bool:
    """XlsxWriter stores 0 for every formula, and asks for a full calculation on loading.

    openpyxl's own ``book.calculation`` reports that request whether or not the file makes it.
    """
    name = "xl/workbook.xml"
    archive = book._archive
    return name in archive.namelist() and bool(_CALCULATE_ON_LOAD.search(archive.read(name)))


def _has_formulas(sheet: Any) -> bool:
    """This search is much quicker than parsing, which most sheets are then spared."""
    with sheet._get_source() as source:
        tail = b""
        while chunk := source.read(_CHUNK):
            if _FORMULA.search(tail + chunk):
                return True
            tail = chunk[-2:]
    return False
