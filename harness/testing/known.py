"""Known failures: each is a kind of finding or a test's id, with a reason."""

import re
from collections.abc import Mapping, Sequence
from typing import get_args

from ..oracle.errors import InputError, unknown
from ..reports.model import Check, Kind, Requirement, Result


class KnownFailures:
    """A kind covers every test that fails through it alone. In an id, ``*`` matches anything."""

    def __init__(self, reasons: Mapping[str, str], ids: Sequence[str]) -> None:
        self.reasons = dict(reasons)
        self._ids = {key: _matching(key, ids) for key in reasons}
        for key, reason in reasons.items():
            if key not in get_args(Kind) and not self._ids[key]:
                raise unknown("known failure", key, [*get_args(Kind), *ids])
            if not (isinstance(reason, str) and reason.strip()):
                raise InputError(f"the known failure {key} needs a reason")

    def excuse(self, check: Check, result: Result, requirement: Requirement) -> str | None:
        """Return the reason why a failing check is expected to fail, if it is."""
        for key, ids in self._ids.items():
            if check.id in ids:
                return self.reasons[key]
        kinds = dict.fromkeys(_kinds(check, result, requirement))
        covered = kinds.keys() <= self.reasons.keys()
        return "; ".join(self.reasons[kind] for kind in kinds) if covered else None

    def still_fails(self, key: str, result: Result, requirement: Requirement) -> bool:
        return any(
            kind == key or check.id in self._ids[key]
            for check in result.checks
            for kind in _kinds(check, result, requirement)
        )


def _kinds(check: Check, result: Result, requirement: Requirement) -> list[str]:
    found = (result.findings[place] for place in check.findings)
    return [finding.kind for finding in found if finding.fails(requirement)]


def _matching(key: str, ids: Sequence[str]) -> list[str]:
    pattern = ".*".join(map(re.escape, key.removeprefix("test_").split("*")))
    return [each for each in ids if re.fullmatch(pattern, each)]
