"""What other programs call the coefficients of a fit."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from ..cases.files import folded
from .notation import looks_numeric
from .printouts import INTERCEPTS
from .selection import INTERCEPT

_FACTOR = re.compile(r"(?:[^:\[]|\[[^\]]*\])+")
_DUMMY = re.compile(r"(.+?)\[(?:T\.)?(.*)\]")
_DECLARED = re.compile(r"(?:C|factor)\(`?([^`,]*?)`?(?:,.*)?\)")
_DUMMY_STYLES = (
    *("{0}{1}", "`{0}`{1}", "factor({0}){1}", "as.factor({0}){1}"),  # R
    *("{0}[T.{1}]", "{0}[{1}]", "C({0})[T.{1}]", "C({0})[{1}]"),  # statsmodels
    *("{0}_{1}", "{1}.{0}"),  # pandas and scikit-learn; Stata
)


def aliases_of(names: Sequence[str]) -> dict[str, int]:
    """Return the place of the coefficient that each name means. A column's own name comes first.

    >>> aliases = aliases_of(["x", "x:C(g)[T.b]"])
    >>> aliases["factor(g)b:x"], aliases["x1"]
    (1, 0)
    """
    aliases: dict[str, int] = {}
    slopes = [j for j, name in enumerate(names) if name != INTERCEPT]
    for k, j in enumerate(slopes, 1):
        aliases |= {f"{word}{k}": j for word in ("x", "x variable ", "v", "b", "beta", "β")}
    if INTERCEPT in names:
        aliases |= dict.fromkeys(INTERCEPTS, names.index(INTERCEPT))
    spellings = {(folded(spelling), j) for j in slopes for spelling in _spellings(names[j])}
    meanings = Counter(spelling for spelling, _ in spellings)
    aliases |= {spelling: j for spelling, j in spellings if meanings[spelling] == 1}
    for j in slopes:  # R writes a dot for a space, and Stata an underscore or nothing
        aliases |= {re.sub(r"\W", gap, folded(names[j])): j for gap in (".", "_", "")}
    aliases = {alias: j for alias, j in aliases.items() if alias and not looks_numeric(alias)}
    return aliases | {folded(names[j]): j for j in slopes} | {names[j]: j for j in slopes}


def _spellings(name: str) -> Iterator[str]:
    """Spell dummies, powers, interactions and booleans as R, statsmodels, pandas and Stata do."""
    factors = _FACTOR.findall(name)
    for style in _DUMMY_STYLES:
        for power, gap in ("^", " "), ("^", ""), (" ** ", " "):
            spelled = [_spelled(factor, style, power, gap) for factor in factors]
            yield from map(":".join, permutations(spelled) if len(spelled) < 4 else [spelled])
    if len(factors) == 1 and not _DUMMY.fullmatch(name):
        yield from (f"{name}true", f"{name}[T.True]")


def _spelled(factor: str, style: str, power: str, gap: str) -> str:
    if dummy := _DUMMY.fullmatch(factor):
        declared = _DECLARED.fullmatch(dummy[1])
        return style.format(declared[1] if declared else dummy[1], dummy[2])
    return factor.replace(" ** ", power).replace(" ", gap) if factor[:2] == "I(" else factor
