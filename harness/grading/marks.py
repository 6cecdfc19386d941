"""The result of running one student's task, before it is turned into a score."""

import re
from dataclasses import dataclass, field
from typing import Any

_ABSENT = re.compile(r"(?:No module named '|there is no package called ['‘])([\w.]+)")


@dataclass(frozen=True)
class Mark:
    verdict: str
    """``certified``, ``fragile``, ``wrong`` or ``broken``; or ``ungraded``, for a person to see."""
    file: str | None = None
    met: list[str] = field(default_factory=list)
    """The lines of the rubric that it earns."""
    tried: dict[str, list[int]] = field(default_factory=dict)
    """For each line, the problems passed and the problems tried."""
    findings: list[dict[str, Any]] = field(default_factory=list)
    """As in the report of ``certify``, or ``does-not-load``, ``banned`` or ``incomplete``."""
    notes: list[str] = field(default_factory=list)
    attention: str | None = None
    """Why the instructor should look at it."""
    shares: dict[str, dict[str, float]] = field(default_factory=dict)
    """For wrong code in an assignment of version 2: what each result solves of each line."""
    omits_results: bool = False
    """Whether it returns only some of the results, where a task of version 1 requires none."""
    group: str | None = None
    """The same for all who give the same wrong answers."""
    edit: dict[str, Any] | None = None
    """One that mends it: its ``place`` and ``line``, and the text ``before`` and ``after``."""

    @property
    def absent_modules(self) -> list[str]:
        """What failing code could not import, which the instructor may need to install."""
        stops = [f for f in self.findings if f["kind"] in ("crash", "does-not-load")]
        said = " ".join([*self.notes, *(finding["message"] for finding in stops)])
        failed = stops and self.verdict in ("wrong", "broken")
        return sorted(set(_ABSENT.findall(said))) if failed else []


def plain_finding(kind: str, verdict: str, message: str) -> dict[str, Any]:
    """Build a finding that needs no input to show it."""
    blank = dict.fromkeys(("diagnosis", "counterexample", "line"))
    return {"kind": kind, "verdict": verdict, "message": message, **blank}


def ungraded(cause: str) -> Mark:
    return Mark("ungraded", attention=cause)
