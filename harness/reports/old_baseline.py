"""Compares a result with a baseline of version 0.1.0, which knows no regimes or symptoms.

That version posed less and excused more. So a finding counts only if it lies where the baseline
says that all was well, on input of a kind that it posed.
"""

from collections.abc import Iterator

from .model import Finding, Result
from .wording import title

MIN_FAILURES = 5
"""Fewer failures may all be on problems of a kind that the old deck lacked."""
MIN_SHARE = 0.2
"""The same, as a share of a regime that is not ordinary, where the error is now stricter."""

_REGIMES = {
    "ordinary": ("textbook", "edges", "wide"),
    "hard": ("ill-conditioned",),
    "degenerate": ("singular", "wide"),
}
"""Those in which the old deck had problems of each class."""


def new_failures(now: Result, then: Result) -> Iterator[str]:
    yield from _cases(now, then)
    for fault in now.faults():
        if new := [finding for finding in fault if _is_new(finding, now, then)]:
            yield f"there is a new fault: {title(new, now)}."


def _cases(now: Result, then: Result) -> Iterator[str]:
    passed = {c.id for c in then.checks if c.part == "case" and c.problems and not c.findings}
    cases: dict[str, dict[str, None]] = {}
    for check in now.checks:
        for finding in (now.findings[i] for i in check.findings if check.id in passed):
            plain = finding.kind in ("crash", "wrong-answer") and _was_posed(finding)
            if plain and finding.input_class == "ordinary" and not _was_excused(now, then):
                cases.setdefault(finding.kind, {})[check.name] = None
    for kind, names in cases.items():
        yield f"{kind} is new on these cases: {', '.join(names)}."


def _was_posed(finding: Finding) -> bool:
    return not finding.regime or finding.regime in _REGIMES.get(finding.input_class, ())


def _was_excused(now: Result, then: Result) -> bool:
    """Whether it was about as inaccurate then, and a tolerance or a warning let that pass."""
    new, old = (result.accuracy.get("ordinary") for result in (now, then))
    excused = old is not None and old.passed < 1 and then.verdict != "wrong"
    return bool(excused and new and old and 1 - new.passed <= 2 * (1 - old.passed))


def _is_new(finding: Finding, now: Result, then: Result) -> bool:
    kinds = {old.kind for old in then.findings}
    if finding.kind == "changes-input":
        return finding.kind not in kinds and finding.regime != "forms"
    if not _was_posed(finding) or finding.symptom == "overwrites-result":
        return False
    if finding.kind in ("crash", "depends-on-history"):
        return finding.kind not in kinds and finding.failures >= MIN_FAILURES
    if finding.input_class == "ordinary":
        graver = finding.verdict == "wrong" != then.verdict or then.verdict == "certified"
        return graver and finding.failures >= MIN_FAILURES and not _was_excused(now, then)
    if any(old.input_class == finding.input_class for old in (*then.findings, *then.remarks)):
        return False
    tried = sum(row.tried for row in now.scope if row.regime == finding.regime)
    return finding.failures >= max(MIN_FAILURES, MIN_SHARE * tried)
