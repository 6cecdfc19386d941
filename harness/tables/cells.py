"""Arrow columns as exact numbers. Decimals become whole numbers, a column at a time."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from flint import fmpq

from ..oracle.exact.numbers import MAX_DIGITS, Array, objects, rational
from ..oracle.rows.blocks import Column
from .notation import CellError, Notation, refuse

TERM_DIGITS = 15
"""A whole number of this many digits is a float."""
MAX_TERMS = 8
"""A column whose digits span more is read cell by cell."""
MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", ".", "?")
"""In any letter case. A dash is not among them: in accounts it means zero."""


def is_text(cells: Any) -> bool:
    return cells.type in (pa.string(), pa.large_string())


def cell_texts(cells: Any) -> list[str]:
    """Write cells of any type, for a person or for the reader of coefficients."""
    if pa.types.is_floating(cells.type):
        return list(map(str, cells.to_pylist()))
    try:
        return list(map(str, cells.cast(pa.string()).to_pylist()))
    except (pa.ArrowException, UnicodeError):  # lists, records and bytes
        return [f"<{cells.type}>"] * len(cells)


def decoded(cells: Any) -> Any:
    return cells.dictionary_decode() if pa.types.is_dictionary(cells.type) else cells


def missing(cells: Any) -> Array:
    """Mark the cells that hold no number: nulls, NaN, and the usual words for them."""
    marks = pc.is_null(cells := decoded(cells), nan_is_null=True)
    if is_text(cells):
        words = pc.ascii_lower(pc.utf8_trim_whitespace(cells))
        marks = pc.or_(marks, pc.is_in(words, pa.array(MISSING, cells.type)))
    mask: Array = marks.to_numpy(zero_copy_only=False)
    return mask


def numbers(cells: Any, notation: Notation, float64: bool) -> tuple[Column, Array]:
    """Return the cells' numbers, with 0 for those missing, and mark those. Or raise CellError."""
    cells, gaps = decoded(cells), np.zeros(len(cells), bool)
    if notation.mark == "." and is_text(cells) and (floats := _plain_floats(cells)) is not None:
        return Column([floats]) if float64 else _written(cells, floats), gaps
    if (gaps := missing(cells)).all():
        return Column([np.zeros(len(cells))]), gaps
    if not gaps.any():
        return exact(cells, notation, float64), gaps
    try:
        column = exact(cells.filter(pa.array(~gaps)), notation, float64)
    except CellError as error:
        raise CellError(int(np.flatnonzero(~gaps)[error.index]), error.cause) from None
    terms = [np.zeros(len(cells), term.dtype) for term in column.terms]
    for whole, term in zip(terms, column.terms, strict=True):
        whole[~gaps] = term
    return Column(terms, column.units), gaps


def exact(cells: Any, notation: Notation, float64: bool) -> Column:
    """Return the numbers that the cells hold or spell, or raise CellError. None is missing."""
    kind = cells.type
    if pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        return _floats(cells)
    if pa.types.is_integer(kind):
        if float64 or all(abs(end) <= 2**53 for end in pc.min_max(cells).as_py().values()):
            return _floats(cells)
    elif not (is_text(cells) or pa.types.is_decimal(kind)):
        raise CellError(0, f"a value of the type {kind} is not a number")
    text = (notation if is_text(cells) else Notation(".")).plain(cells.cast(pa.string()))
    floats = text.cast(pa.float64())
    if float64:
        refuse(pc.is_inf(floats), "the number is beyond the range of float64")
        return _floats(floats)
    return _written(text, floats.to_numpy())


def _plain_floats(text: Any) -> Array | None:
    """Return None unless each cell is a plain decimal with a point, which spares all rewriting."""
    if text.null_count:
        return None
    try:
        text[:16].cast(pa.float64())  # a cast is slow to fail on many cells
        floats: Array = text.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return floats if np.isfinite(floats).all() else None


def _written(text: Any, floats: Array) -> Column:
    """Return plain decimals exactly. Those of up to 15 digits are recovered from their floats.

    No two such decimals round to one normal float. So if ``m/10ᵏ`` has as few digits and rounds
    to the same float as the text, it is the number written.
    """
    largest = abs(floats).max()
    short = pc.max(pc.binary_length(text)).as_py() <= TERM_DIGITS and largest < 10.0**TERM_DIGITS
    # A zero with an exponent may have underflowed.
    if short and (floats.all() or not _has_exponent(text.filter(pa.array(floats == 0)))):
        for places in 0, TERM_DIGITS - len(str(int(largest))):
            whole = np.rint(floats * float(10**places))
            if (whole / float(10**places) == floats).all():
                return Column([whole], [fmpq(1, 10**places)])
    return decimals(pc.ascii_lower(text.cast(pa.string())))


def _has_exponent(text: Any) -> bool:
    return bool(pc.match_substring(pc.ascii_lower(text), "e").true_count)


def _floats(cells: Any) -> Column:
    values = cells.to_numpy(zero_copy_only=False).astype(np.float64, copy=False)
    if not (finite := np.isfinite(values)).all():
        raise CellError(int(finite.argmin()), "the value is infinite")
    return Column([values])


def decimals(text: Any) -> Column:
    """Line up plain decimals on their points, and cut the digits into terms.

    >>> column = decimals(pa.array(["-1.5", "25e-3", "7"]))
    >>> column.terms, column.units
    ([array([-1500.,    25.,  7000.])], [1/1000])
    """
    refuse(
        pc.greater(pc.binary_length(text), MAX_DIGITS),
        f"the number has more than {MAX_DIGITS} characters",
    )
    mantissas, powers = _split(pc.ascii_ltrim(text, "+-"))
    digits = pc.replace_substring(mantissas, ".", "")
    lengths, points = pc.binary_length(digits).to_numpy(), pc.find_substring(mantissas, ".")
    powers -= np.where(points.to_numpy() < 0, 0, lengths - points.to_numpy())
    digits = pc.ascii_ltrim(digits, "0")
    lengths = pc.binary_length(digits).to_numpy()
    least = int(powers[lengths > 0].min()) if lengths.any() else 0
    zeros = np.where(lengths > 0, powers - least, 0)
    width = max(1, int((lengths + zeros).max()))
    if width > MAX_TERMS * TERM_DIGITS:
        return Column([objects(map(rational, text.to_pylist()), (len(text),))])

    padded = pc.binary_join_element_wise(digits, pc.binary_repeat("0", pa.array(zeros)), "")
    lined_up = pc.ascii_lpad(padded, width, "0")
    places = np.frombuffer(lined_up.buffers()[2], np.uint8, len(text) * width) - ord("0")
    places = places.reshape(-1, width)[:, ::-1]
    signs = np.where(pc.starts_with(text, "-").to_numpy(zero_copy_only=False), -1.0, 1.0)
    tens = (10 ** np.arange(TERM_DIGITS, dtype=np.int64)).astype(np.float64)
    starts = range(0, width, TERM_DIGITS)
    groups = [places[:, start : start + TERM_DIGITS].astype(np.float64) for start in starts]
    terms = [signs * (group @ tens[: group.shape[1]]) for group in groups]
    return Column(terms, [fmpq(10) ** (least + start) for start in starts])


def _split(text: Any) -> tuple[Any, Array]:
    """Separate the mantissas from the exponents."""
    powers = np.zeros(len(text), np.int64)
    marked = pc.match_substring(text, "e")
    if not marked.true_count:
        return text, powers
    pairs = pc.split_pattern(text, "e")
    written = pc.list_element(pairs.filter(marked), 1).cast(pa.float64()).to_numpy()
    powers[marked.to_numpy(zero_copy_only=False)] = np.clip(written, -1e9, 1e9)
    refuse(pa.array(abs(powers) > MAX_DIGITS), f"the exponent is beyond ±{MAX_DIGITS}")
    return pc.list_element(pairs, 0), powers
