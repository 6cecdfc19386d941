"""A baseline is an earlier JSON report, which a run must not fall below.

It is compared through summaries and never problem by problem, so it outlives the deck.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import outputs
from ..oracle.errors import InputError
from . import json_report
from .model import Report, Result, worst
from .terminal import variant

ERROR_FACTOR = 10
"""How far a quantile of the error may rise. Other kernels and decks move it by less."""
PASSED_DROP = 0.3
"""How far the share of problems solved may fall in one class."""
_PLAIN_FAULTS = ("crash", "changes-input", "depends-on-history")
"""Kinds of finding that rounding cannot bring about or remove."""


class Baseline:
    def __init__(self, path: Path, updating: bool = False) -> None:
        self.path = path
        if updating:
            outputs.check([path])
        elif not path.exists():
            raise InputError(
                f"there is no baseline {path}: create it with --update-baseline, "
                "or in pytest with --lsqcert-update-baseline"
            )
        self._results = json_report.load(path).results if path.exists() else []

    def stored(self, subject: str, method: str, options: Mapping[str, Any]) -> Result:
        """Return the result to compare with, or raise InputError."""
        if (found := self._match(subject, method, options)) is None:
            held = "; ".join(
                f"{result.subject} as {variant(result)}" for result in self._results[:5]
            )
            raise InputError(
                f"the baseline {self.path} has no result for {subject} as {method} with these "
                f"options. It holds {held or 'nothing'}"
            )
        return found

    def _match(self, subject: str, method: str, options: Mapping[str, Any]) -> Result | None:
        """A subject may have been renamed, if it can be no other. A suite goes by its own id."""
        alike = [r for r in self._results if (r.method, r.options) == (method, options)]
        for result in alike:
            if result.subject == subject:
                return result
        lone = len(alike) == len(self._results) == 1 and "::" not in alike[0].subject
        return alike[0] if lone else None

    def update(self, report: Report) -> None:
        """Store a report's results in one step, keeping those of other subjects."""
        keys = [(r.subject, r.method, r.options) for r in report.results]
        kept = [r for r in self._results if (r.subject, r.method, r.options) not in keys]
        outputs.write(self.path, replace(report, results=[*kept, *report.results]).to_json())


def compared(result: Result, stored: Result) -> Result:
    """Return the result with its regressions."""
    return replace(result, regressions=list(_regressions(result, stored)))


def _regressions(now: Result, then: Result) -> Iterator[str]:
    if worst([now.verdict, then.verdict]) != then.verdict:
        yield f"the verdict was {then.verdict}, and is {now.verdict}."
    elif new := _plain_faults(now) - _plain_faults(then):
        yield f"there is a new kind of finding: {', '.join(sorted(new))}."
    if then.stability and not now.shows(then.stability):
        yield f"the stability was {then.stability}, and is {now.stability or 'none'}."
    for class_ in [name for name in now.accuracy if name in then.accuracy]:
        new_figures, old = now.accuracy[class_], then.accuracy[class_]
        if new_figures.passed < old.passed - PASSED_DROP:
            shares = f"from {old.passed:.0%} to {new_figures.passed:.0%}"
            yield f"the share of {class_} problems that it solves fell {shares}."
        rises = [
            (value / old.quantiles[name], name)
            for name, value in new_figures.quantiles.items()
            if name in old.quantiles
        ]
        rise, name = max(rises, default=(0, ""))
        if rise > ERROR_FACTOR:
            yield (
                f"accuracy has dropped: the {name} of the error on {class_} problems is "
                f"{rise:,.0f} times what it was, where rounding explains {ERROR_FACTOR}."
            )


def _plain_faults(result: Result) -> set[str]:
    return {finding.kind for finding in result.findings if finding.kind in _PLAIN_FAULTS}
