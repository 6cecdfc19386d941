"""Shares out a result's faults among its checks, so that one bug reads as one failing test."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .model import Check, Finding, Requirement, Result
from .terminal import explain
from .wording import printable


class Failure(NamedTuple):
    """Why a check fails."""

    text: str
    rank: int
    """The place of its gravest fault among the result's."""
    repeats: bool
    """Whether other checks report all of its faults. The text then names them."""


def failing_findings(check: Check, result: Result, requirement: Requirement) -> list[Finding]:
    found = (result.findings[place] for place in check.findings)
    return [finding for finding in found if finding.fails(requirement)]


def failure(
    check: Check, result: Result, failing: Mapping[str, Sequence[Finding]]
) -> Failure | None:
    """``failing`` gives, by id and in order, the findings that fail each check that will run.

    A fault is reported by the first such check of the deck that shows it, since that covers the
    most input, or else by the first of any kind.
    """
    shown = {name: set(map(id, findings)) for name, findings in failing.items()}
    order = sorted(shown, key=lambda name: not name.startswith("deck["))
    own, others = {}, {}
    for rank, fault in enumerate(result.faults()):
        showing = [name for name in order if not shown[name].isdisjoint(map(id, fault))]
        if check.id in showing[:1]:
            here_first = sorted(fault, key=lambda finding: id(finding) not in shown[check.id])
            own[rank] = explain(here_first, result)
        elif check.id in showing:
            others[rank] = showing[0]
    if own:
        detail = [printable(f"In this {check.part}: {check.detail}")] * (check.part != "deck")
        return Failure("\n\n".join([*own.values(), *detail]), min(own), repeats=False)
    if others:
        names = ", ".join(dict.fromkeys(others.values()))
        return Failure(printable(f"the same fault as in {names}"), min(others), repeats=True)
    return None
