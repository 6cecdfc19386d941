"""A result as a few lines of text."""

import textwrap
from collections.abc import Iterator
from typing import Any

import click
import numpy as np

from .model import Check, Finding, Requirement, Result

WIDTH = 100
LONGEST_ARRAY = 400
"""An array that needs more characters is shown by its shape."""

_REMARKS = {
    "unstable": "it loses digits on {}",
    "singular": "it misses {}, whose numerical rank is ambiguous",
    "not-converged": "it stops short of the answer on {}",
    "depends-on-history": "after certain earlier calls it misses {}",
}
_COLOURS = {"certified": "green", "fragile": "yellow", "wrong": "red"}


def render(result: Result, colour: bool = False) -> str:
    verdict = result.verdict.upper()
    if colour:
        verdict = click.style(verdict, fg=_COLOURS[result.verdict], bold=True)
    stability = f"  {result.stability} stable" if result.stability else ""
    title = f"{printable(result.subject)}  {variant(result)}  {verdict}{stability}"
    return "\n".join([title, *(printable(f"  {line}").rstrip() for line in _body(result))])


def explain(check: Check, result: Result, requirement: Requirement) -> str:
    """Say why a check fails the requirement. The text is empty if it does not."""
    found = [result.findings[i] for i in check.findings if result.findings[i].fails(requirement)]
    if not found:
        return ""
    lines = [f"{found[0].verdict.upper()}: {found[0].diagnosis or heading(found[0])}"]
    for finding in found:
        lines += (
            ["", *_finding(finding, result)]
            if finding is not found[0]
            else evidence(finding, result)
        )
    lines += [f"In this {check.part}: {check.detail}"] * (check.part != "deck")
    return "\n".join(map(printable, lines))


def unmet_stability(result: Result, requirement: Requirement) -> str:
    """Say how the stability falls short of the requirement. The text is empty if it does not."""
    if result.shows(requirement):
        return ""
    return f"The stability shown is {result.stability or 'none'}, and {requirement} is required."


def variant(result: Result) -> str:
    """Name the method with its options."""
    options = [f"{name} {value}" for name, value in result.options.items() if value is not True]
    options += [name for name, value in result.options.items() if value is True]
    return f"{result.method} ({', '.join(options)})" if options else result.method


def heading(finding: Finding) -> str:
    """Name a finding by its kind and its class."""
    return f"{finding.kind} on {finding.input_class.replace('-', ' ')} input"


def _body(result: Result) -> Iterator[str]:
    kinds: set[str] = set()
    explained = {f.diagnosis for f in result.findings if f.kind == "wrong-answer"} - {None}
    for finding in result.findings:
        # In wrong code, other misses are most often the same fault again.
        if result.verdict == "wrong" and finding.kind in ("unstable", "singular"):
            yield f"It also misses {_share(finding, result)}."
        elif finding.kind == "not-converged" and finding.diagnosis in explained:
            yield f"The same fault shows on another {_share(finding, result)}."
        elif finding.kind in kinds:
            yield f"It also happened on {_share(finding, result)} ({finding.kind})."
        else:
            yield from [""] * bool(kinds)
            yield from _finding(finding, result)
        kinds.add(finding.kind)
    yield from [""] * bool(kinds)
    for remark in result.remarks:
        if remark.kind not in kinds:
            text = _REMARKS.get(remark.kind, "it fails on {}").format(_share(remark, result))
            yield from _wrap(f"Not counted: {text}, such as")
            yield from (f"  {line}" for line in _example(remark, ""))
    if result.digits and result.verdict != "wrong":
        yield from _digits(result.digits)
    if result.judged_keys:
        named = (
            ours if ours == key else f"{key} as {ours}" for ours, key in result.judged_keys.items()
        )
        yield from _wrap(f"Keys judged: {', '.join(named)}.")
    parts = ", ".join(f"{count} from the {part}" for part, count in result.parts.items() if count)
    totals = [f"{result.problems} problems: {parts}"]
    totals += [f"{result.refusals} refused loudly"] * bool(result.refusals)
    totals += [f"{result.skipped} more were too hard to judge"] * bool(result.skipped)
    yield from _wrap("; ".join(totals) + "." + (result.version and f" With {result.version}."))
    for regression in result.regressions:
        yield from _wrap(f"WORSE than the baseline: {regression}")
    for regression in result.accepted:
        yield from _wrap(f"This update makes the baseline WORSE: {regression}")
    for note in result.notes:
        yield from _wrap(note)


def _finding(finding: Finding, result: Result) -> Iterator[str]:
    yield from _wrap(finding.diagnosis or "")
    yield from evidence(finding, result)


def evidence(finding: Finding, result: Result) -> Iterator[str]:
    yield from _example(finding, "Smallest failing input   ")
    if finding.broken_law:
        yield finding.broken_law.replace(" -", " −")
    yield from _wrap(
        f"{finding.message} This happened on {_share(finding, result)} ({finding.kind})."
    )


def _example(finding: Finding, label: str) -> Iterator[str]:
    arguments = dict(finding.counterexample)
    history = arguments.pop("history", [])
    for earlier in history[:3]:
        yield from _columns("After the call".ljust(len(label)), _assignments(earlier))
    yield from [f"and {len(history) - 3} more, listed in the JSON report"] * (len(history) > 3)
    order = ["in Fortran order"] * (finding.order == "F")
    yield from _columns(label, _assignments(arguments) + order)
    if finding.got is not None:
        word = "one right answer" if finding.input_class == "degenerate" else "exact"
        yield from _columns("", _answer(word, finding.exact) + _answer("got", finding.got))


def _assignments(arguments: dict[str, Any]) -> list[str]:
    return [f"{name} = {_array(value, '')}" for name, value in arguments.items()]


def _answer(word: str, parts: dict[str, Any]) -> list[str]:
    if len(parts) > 1:
        return [f"{word} {name} = {_array(value, '.10g')}" for name, value in parts.items()]
    (value,) = parts.values()
    return [f"{word} {_array(np.ravel(value).item() if np.size(value) == 1 else value, '.10g')}"]


def _array(value: Any, spec: str) -> str:
    if np.size(value) < LONGEST_ARRAY and len(text := _nested(value, spec)) <= LONGEST_ARRAY:
        return text
    return f"<{'×'.join(map(str, np.shape(value)))}, in the JSON report>"


def _nested(value: Any, spec: str) -> str:
    """Write numbers as Python reads them. With no ``spec`` they keep every bit."""
    if isinstance(value, list):
        return f"[{', '.join(_nested(item, spec) for item in value)}]"
    if isinstance(value, str):
        return value
    short = f"{value:g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    return short if float(short) == value else format(value, spec).removesuffix(".0")


def _columns(label: str, items: list[str]) -> Iterator[str]:
    """Put the items on one line after the label if they fit, and else each on its own."""
    if len(line := label + "   ".join(items)) <= WIDTH - 2:
        yield line
        return
    yield from [label] * bool(label)
    for item in items:
        indent = "  " * bool(label)
        yield from textwrap.wrap(item, WIDTH - 2, initial_indent=indent, subsequent_indent=" " * 7)


def _digits(digits: dict[str, float | None]) -> Iterator[str]:
    cells = [
        f"{name:<14}{'none' if value is None else format(value, '.1f'):>5}"
        for name, value in digits.items()
    ]
    yield "Correct digits"
    for start in range(0, len(cells), 4):
        yield "  " + "     ".join(cells[start : start + 4])


def _share(finding: Finding, result: Result) -> str:
    total = result.classes[finding.input_class]
    return f"{finding.failures} of {total} {finding.input_class.replace('-', ' ')} problems"


def _wrap(text: str) -> list[str]:
    return textwrap.wrap(text, WIDTH - 2, subsequent_indent="  ", break_on_hyphens=False)


def printable(text: str) -> str:
    """A subject's words stay text: they cannot move the cursor or clear the screen."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
