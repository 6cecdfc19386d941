"""Printouts of particular programs that are not a table of names and values as they stand."""

import re
from collections.abc import Sequence

from ..oracle.errors import InputError
from .notation import looks_numeric
from .selection import INTERCEPT

_ARRAY = re.compile(r"\[[\[\s]*+(?!,)([^\[\]]*+)\][\]\s]*+")
_SLOPES_LABEL = re.compile(r"(?i)(coef|slope)[a-z_]{0,12}[\s:=]*+(array\()?$")
_STATA_FACTOR = re.compile(r"(?m)^ *+(\w++) \| *+\n((?: *+[^|\n]*\S  \|.*+\n?)++)")


def as_table(text: str) -> str:
    """Leave out R's correlations, which repeat the names. Name Stata's levels, as in ``6.cyl``."""
    if several := re.search(r"\d x (?!1 )(\d+) sparse Matrix", text):
        raise InputError(f"it has {several[1]} columns of coefficients: print coef(fit, s = λ)")
    text = text.partition("Correlation of Coefficients:")[0]
    return _STATA_FACTOR.sub(lambda block: block[2].replace("  |", f".{block[1]} |"), text)


def estimator_values(text: str, names: Sequence[str]) -> list[str] | None:
    """Read a printed ``coef_`` and ``intercept_``, in either order. Return the intercept first.

    >>> estimator_values("[ 2. -3.] 1.5", [INTERCEPT, "a", "b"])
    ['1.5', '2.', '-3.']
    """
    if INTERCEPT not in names or not 0 < text.count("[") < 5:
        return None
    # With one slope both may be arrays. The slope's is the deeper one, or else the first.
    for found in sorted(_ARRAY.finditer(text), key=lambda found: -found[0].count("[")):
        before, slopes = text[: found.start()], found[1].replace(",", " ").split()
        if len(slopes) != len(names) - 1 or not all(map(looks_numeric, slopes)):
            continue
        rest = f"{before}\n{text[found.end() :]}"
        if titled := re.search(r"(?i)intercept.*", rest):
            labelled = _SLOPES_LABEL.search(before[-80:])
            if re.search(r"(?i)intercept_?[\s:=]*+(array\()?$", before[-80:]):
                continue
            others = _numbers(titled[0] if labelled else rest)
        elif found[0].strip() == "[1]":  # R's vector
            return None
        else:
            others = _numbers(rest)
        if len(others) == 1:
            return [*others, *slopes]
    return None


def _numbers(text: str) -> list[str]:
    return [word for word in re.split(r"[\s,():=\[\]]+", text) if looks_numeric(word)]
