"""Known failures: each is a kind, a regime, a symptom, one crash or a test's id, with a reason."""

import re
from collections.abc import Mapping, Sequence
from typing import get_args

from ..oracle.errors import InputError, unknown
from ..properties.core.regimes import Regime
from ..reports.failing_tests import failing_findings
from ..reports.model import Check, Finding, Kind, Requirement, Result, without_numbers
from ..reports.wording import SYMPTOMS

_CRASH = "crash:"


class KnownFailures:
    """A kind, a regime or a symptom covers every finding that has it.

    ``REGIME/SYMPTOM`` covers those with both. ``singular`` alone is the kind of that name, which
    leaves out crashes. ``crash: TEXT`` covers only the crashes whose message holds the text,
    whatever its numbers. In the text, in an id and beside the ``/``, ``*`` matches anything.
    """

    def __init__(
        self, reasons: Mapping[str, str], ids: Sequence[str], keys: Sequence[str] = ()
    ) -> None:
        """``keys`` are the names of the method's results, each of which may be a symptom."""
        self.reasons = dict(reasons)
        self._ids = {key: _matching(key, ids) for key in reasons}
        symptoms = ["wrong-numbers", *SYMPTOMS, *keys]
        names = [*get_args(Kind), *(regime.value for regime in Regime), *symptoms]
        pairs = [f"{regime}/{symptom}" for regime in Regime for symptom in symptoms]
        for key, reason in reasons.items():
            named = key in names or ("/" in key and _matching(key, pairs))
            if not (named or self._ids[key] or _crash_text(key)):
                raise unknown("known failure", key, pairs if "/" in key else [*names, *ids])
            if not (isinstance(reason, str) and reason.strip()):
                raise InputError(f"the known failure {key} needs a reason")

    def unexcused(self, check: Check, result: Result, requirement: Requirement) -> list[Finding]:
        """Return the findings that fail a check and are not known."""
        if any(check.id in ids for ids in self._ids.values()):
            return []
        return [
            finding
            for finding in failing_findings(check, result, requirement)
            if not all(self._key_for(finding, message) for message in _messages(finding, check))
        ]

    def excuse(self, check: Check, result: Result, requirement: Requirement) -> str:
        """Return the reasons why a check is expected to fail. The text is empty if it is not."""
        keys = (key for key in self.reasons if self._applies(key, check, result, requirement))
        return "; ".join(dict.fromkeys(self.reasons[key] for key in keys))

    def unlisted_crashes(self, check: Check) -> list[str]:
        """Return the check's crashes that are not listed, if others are listed by their message."""
        texts = list(filter(None, map(_crash_text, self.reasons)))
        if not texts or "crash" in self.reasons:
            return []
        return [message for message in check.crashes if not any(_holds(message, t) for t in texts)]

    def still_fails(self, key: str, result: Result, requirement: Requirement) -> bool:
        return any(self._applies(key, check, result, requirement) for check in result.checks)

    def _applies(self, key: str, check: Check, result: Result, requirement: Requirement) -> bool:
        return any(
            check.id in self._ids[key] or _covers(key, finding, message)
            for finding in failing_findings(check, result, requirement)
            for message in _messages(finding, check)
        )

    def _key_for(self, finding: Finding, message: str) -> str | None:
        return next((key for key in self.reasons if _covers(key, finding, message)), None)


def _messages(finding: Finding, check: Check) -> list[str]:
    return check.crashes if finding.kind == "crash" else [""]


def _covers(key: str, finding: Finding, message: str) -> bool:
    if text := _crash_text(key):
        return finding.kind == "crash" and _holds(message, text)
    if key in get_args(Kind):
        return key == finding.kind
    pair = f"{finding.regime}/{finding.symptom}"
    return bool(_matching(key, [pair])) if "/" in key else key in (finding.regime, finding.symptom)


def _holds(message: str, text: str) -> bool:
    return bool(re.search(_pattern(without_numbers(text)), message))


def _crash_text(key: str) -> str:
    return " ".join(key.removeprefix(_CRASH).split()) if key.startswith(_CRASH) else ""


def _matching(key: str, ids: Sequence[str]) -> list[str]:
    return [each for each in ids if re.fullmatch(_pattern(key.removeprefix("test_")), each)]


def _pattern(text: str) -> str:
    return ".*".join(map(re.escape, text.split("*")))
