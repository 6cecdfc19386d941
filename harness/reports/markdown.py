"""A summary in Markdown, for the page of a CI job."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from .. import outputs
from .model import Result
from .terminal import render
from .wording import headline, printable, variant

MAX_BYTES = 2**20 - 2**14
"""GitHub drops a step's summary of more than 1 MiB. Some room is left for other text."""
_CUT = "The rest is left out, for want of room. The JSON report has it all.\n"


def dumps(results: Sequence[Result], seed: int, room: int = MAX_BYTES) -> str:
    """Keep within ``room`` bytes. The details of a lone result are shown even if it passes."""
    parts = ["## lsqcert\n\n| Subject | Method | Verdict | Summary | Problems |\n"]
    parts[0] += "|---|---|---|---|--:|\n"
    for result in results:
        verdict = result.verdict + ", worse than the baseline" * bool(result.regressions)
        summary = printable(headline(result))
        cells = _code(result.subject), variant(result), f"**{verdict}**", summary
        parts.append(f"| {' | '.join(cells)} | {result.problems} |\n")
    parts.append(f"\nSeed {seed}.\n\n")
    for result in results:
        if result.findings or result.regressions or result.accepted or len(results) == 1:
            text = render(result)
            parts.append(f"{_fence(text, 3)}\n{text}\n{_fence(text, 3)}\n\n")
    sizes = list(accumulate(len(part.encode(errors="replace")) for part in parts))
    if sizes[-1] <= room:
        return "".join(parts)
    return "".join(parts[: bisect_left(sizes, room - len(_CUT))]) + f"\n{_CUT}"


def append(path: Path, results: Sequence[Result], seed: int) -> None:
    """Add to a page, whose earlier text counts towards the limit."""
    used = path.stat().st_size if path.is_file() else 0
    room = MAX_BYTES - used if used < 2**20 else MAX_BYTES  # a longer page is not for GitHub
    outputs.write(path, dumps(results, seed, room), append=True)


def _fence(text: str, least: int) -> str:
    """Return more backticks than the text has in a row, so that it stays text."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    text = printable(text).replace("\\|", "\\ |").replace("|", "\\|")
    return f"{_fence(text, 1)} {text} {_fence(text, 1)}"
