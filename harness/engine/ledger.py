"""Remembers which trials belong to which case, law or class, and which findings they show."""

from collections import defaultdict
from collections.abc import Sequence

from ..reports.model import Check, Finding, Kind, without_numbers
from .findings import describe
from .plan import Corpus
from .rules import Fault
from .session import Trial


class Ledger:
    def __init__(self) -> None:
        self._trials: dict[tuple[str, str], dict[Trial, None]] = defaultdict(dict)
        self._blamed: dict[Trial, list[tuple[Finding, Fault]]] = defaultdict(list)
        self.breaches: dict[str, str] = {}
        """The first way in which each law was broken."""

    def enter(self, part: str, name: str, trial: Trial | None) -> Trial | None:
        if trial is not None:
            self._trials[part, name][trial] = None
        return trial

    def blame(self, finding: Finding, fault: Fault, failures: Sequence[Trial]) -> None:
        for trial in failures:
            self._blamed[trial].append((finding, fault))

    def kinds(self, findings: Sequence[Finding]) -> dict[Trial, list[Kind]]:
        """Return the kinds of fault by which each trial shows any of these findings."""
        return {
            trial: [fault.kind for finding, fault in blamed if any(finding is f for f in findings)]
            for trial, blamed in self._blamed.items()
        }

    def checks(
        self, outline: dict[str, list[str]], corpus: Corpus, findings: Sequence[Finding]
    ) -> list[Check]:
        checks = []
        for part, names in outline.items():
            for name in names:
                trials = self._trials[part, name]
                blamed = [(trial, *entry) for trial in trials for entry in self._blamed[trial]]
                shown = {id(finding) for _, finding, _ in blamed}
                places = [i for i, finding in enumerate(findings) if id(finding) in shown]
                detail = ""
                if blamed:
                    trial, _, fault = blamed[0]
                    detail = (part == "law" and self.breaches.get(name)) or describe(fault, trial)
                elif part == "case" and name in corpus.without_data:
                    detail = "its data file is not in a data folder"
                elif not trials:
                    detail = "nothing here was judged: past the limits, excluded, or never reached"
                crashed = (t for t, _, fault in blamed if fault.kind == "crash")
                crashes = {without_numbers(t.outcome.detail) for t in crashed}
                checks.append(Check(part, name, len(trials), places, detail, sorted(crashes)))
        return checks
