"""A request to certify, checked in full before anything runs."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, get_args

from ..oracle.errors import InputError, unknown
from ..properties import Method, Options
from ..reports.baseline import Baseline, compared
from ..reports.model import Report, Requirement, Result
from ..subjects.launch import launch
from ..subjects.runner import Runner
from ..subjects.subject import Subject, resolve
from .run import Progress, Run
from .settings import Settings

_OPTIONS = [field.name for field in fields(Options)]
_SETTINGS = [field.name for field in fields(Settings)]
KEYWORDS = (
    *_OPTIONS,
    *_SETTINGS,
    "require",
    "command",
    "python",
    "isolate",
    "baseline",
    "update_baseline",
)


class Job:
    """Raises InputError for whatever would stop the run. A keyword that is None is not given."""

    def __init__(
        self, subject: Any, method: str | Method | None, keywords: Mapping[str, Any], name: str = ""
    ) -> None:
        for keyword in sorted(keywords.keys() - set(KEYWORDS)):
            raise unknown("option", keyword, KEYWORDS)
        given = {keyword: value for keyword, value in keywords.items() if value is not None}
        self.settings = Settings.read({k: v for k, v in given.items() if k in _SETTINGS})
        options = {k: v for k, v in given.items() if k in _OPTIONS}
        self.subjects = [
            each.named(name) for each in resolve(subject, method, options, given.get("command"))
        ]
        self.requirement: Requirement = given.get("require", "certified")
        self._python, self._isolate = given.get("python"), given.get("isolate", True)
        if self.requirement not in get_args(Requirement):
            raise unknown("requirement", self.requirement, get_args(Requirement))
        for record in (each.method for each in self.subjects):
            if self.requirement not in ("right", "certified", *record.stabilities):
                raise InputError(f"{record.name} does not define {self.requirement} stability")
            if self.settings.penalty_scale != "1" and not any(a.penalty for a in record.arguments):
                raise InputError(f"{record.name} has no penalty to scale")

        self.updating = bool(given.get("update_baseline"))
        if self.updating and "baseline" not in given:
            raise InputError("there is no baseline to update: name its file")
        self.baseline = (
            Baseline(Path(given["baseline"]), self.updating) if "baseline" in given else None
        )
        self._stored = [
            self.baseline.stored(each.name, each.method.name, each.stated_options)
            if self.baseline and not self.updating
            else None
            for each in self.subjects
        ]

    def settings_for(self, subject: Subject) -> Settings:
        """Add what a built-in declares of itself. The user's own tolerance wins."""
        tol = self.settings.tol or subject.declares.get("tol")
        exclude = dict.fromkeys([*self.settings.exclude, *subject.declares.get("exclude", ())])
        return replace(self.settings, tol=tol, exclude=tuple(exclude))

    def launch(self, subject: Subject) -> closing[Runner]:
        return closing(launch(subject, self.settings.timeout, self._python, self._isolate))

    def results(self, progress: Progress = lambda *_: None) -> Iterator[Result]:
        for subject, stored in zip(self.subjects, self._stored, strict=True):
            with self.launch(subject) as runner:
                result = Run(subject, runner, self.settings_for(subject), progress).result()
            yield compared(result, stored) if stored else result

    def report(self, results: list[Result]) -> Report:
        recorded = {
            name: value
            for name, value in vars(self.settings).items()
            if name not in ("data", "cases")
        }
        return Report(results, {**recorded, "baseline": any(self._stored)}, self.requirement)
