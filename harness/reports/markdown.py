"""A summary in Markdown, for the page of a CI job."""

import re
from collections.abc import Sequence

from .model import Result
from .terminal import printable, render, variant


def dumps(results: Sequence[Result], seed: int) -> str:
    lines = ["## lsqcert", "", "| Subject | Method | Verdict | Stability | Problems |"]
    lines.append("|---|---|---|---|--:|")
    for result in results:
        verdict = result.verdict + ", worse than the baseline" * bool(result.regressions)
        cells = _code(result.subject), variant(result), f"**{verdict}**", result.stability or "none"
        lines.append(f"| {' | '.join(cells)} | {result.problems} |")
    lines += ["", f"Seed {seed}.", ""]
    for result in results:
        if result.findings or result.regressions or result.accepted:
            text = render(result)
            lines += [_fence(text, 3), text, _fence(text, 3), ""]
    return "\n".join(lines) + "\n"


def _fence(text: str, least: int) -> str:
    """Return more backticks than the text has in a row, so that it stays text."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    text = printable(text).replace("\\|", "\\ |").replace("|", "\\|")
    return f"{_fence(text, 1)} {text} {_fence(text, 1)}"
