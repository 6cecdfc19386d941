"""Remembers which trials belong to which case, law or class, and which findings they show."""

from collections import defaultdict
from collections.abc import Sequence

from ..reports.model import Check, Finding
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
                checks.append(Check(part, name, len(trials), places, detail))
        return checks
