"""Known failures: each is a kind of finding, one crash or a test's id, with a reason."""

import re
from collections.abc import Mapping, Sequence
from typing import get_args

from ..oracle.errors import InputError, unknown
from ..reports.model import Check, Kind, Requirement, Result, without_numbers

_CRASH = "crash:"


class KnownFailures:
    """A kind covers every test that fails through it alone.

    ``crash: TEXT`` covers only the crashes whose message holds the text, whatever its numbers.
    In the text and in an id, ``*`` matches anything.
    """

    def __init__(self, reasons: Mapping[str, str], ids: Sequence[str]) -> None:
        self.reasons = dict(reasons)
        self._ids = {key: _matching(key, ids) for key in reasons}
        for key, reason in reasons.items():
            if not (key in get_args(Kind) or self._ids[key] or _crash_text(key)):
                raise unknown("known failure", key, [*get_args(Kind), *ids])
            if not (isinstance(reason, str) and reason.strip()):
                raise InputError(f"the known failure {key} needs a reason")

    def excuse(self, check: Check, result: Result, requirement: Requirement) -> str | None:
        """Return the reason why a failing check is expected to fail, if it is."""
        for key, ids in self._ids.items():
            if check.id in ids:
                return self.reasons[key]
        keys = [self._key_for(failure) for failure in _failures(check, result, requirement)]
        if None in keys:
            return None
        return "; ".join(dict.fromkeys(self.reasons[key] for key in keys if key))

    def unlisted_crashes(self, check: Check) -> list[str]:
        """Return the check's crashes that are not listed, if others are listed by their message."""
        if not any(map(_crash_text, self.reasons)):
            return []
        return [message for message in check.crashes if not self._key_for(("crash", message))]

    def still_fails(self, key: str, result: Result, requirement: Requirement) -> bool:
        return any(
            check.id in self._ids[key] or _covers(key, *failure)
            for check in result.checks
            for failure in _failures(check, result, requirement)
        )

    def _key_for(self, failure: tuple[str, str]) -> str | None:
        return next((key for key in self.reasons if _covers(key, *failure)), None)


def _failures(check: Check, result: Result, requirement: Requirement) -> list[tuple[str, str]]:
    """Return each kind of finding that fails the check, and for a crash each of its messages."""
    found = (result.findings[place] for place in check.findings)
    return [
        (finding.kind, message)
        for finding in found
        if finding.fails(requirement)
        for message in (check.crashes if finding.kind == "crash" else [""])
    ]


def _covers(key: str, kind: str, message: str) -> bool:
    if kind == "crash" and (text := _crash_text(key)):
        return bool(re.search(_pattern(without_numbers(text)), message))
    return key == kind


def _crash_text(key: str) -> str:
    return " ".join(key.removeprefix(_CRASH).split()) if key.startswith(_CRASH) else ""


def _matching(key: str, ids: Sequence[str]) -> list[str]:
    return [each for each in ids if re.fullmatch(_pattern(key.removeprefix("test_")), each)]


def _pattern(text: str) -> str:
    return ".*".join(map(re.escape, text.split("*")))
