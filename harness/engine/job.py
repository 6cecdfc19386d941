"""A request to certify, checked in full before anything runs."""

import os
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from ..oracle.errors import InputError, unknown
from ..properties import Method, Options
from ..reports.baseline import Baseline, compared
from ..reports.model import Report, Requirement, Result
from ..subjects import built_in
from ..subjects.launch import launch
from ..subjects.runner import Runner
from ..subjects.subject import Subject, resolve
from .remote import remote_results
from .run import Progress, Run
from .settings import Settings

COMPILING_SECONDS = 120.0
"""The least time allowed to a built-in that compiles on first use."""

_OPTIONS = [field.name for field in fields(Options)]
_SETTINGS = [field.name for field in fields(Settings)]
KEYWORDS = (
    *_OPTIONS,
    *_SETTINGS,
    "require",
    "command",
    "python",
    "isolate",
    "scheduler",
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
        for keyword in given.keys() & {"baseline", "data", "python"}:
            if not isinstance(given[keyword], str | os.PathLike):
                raise InputError(f"{keyword} must be a path, not {given[keyword]!r}")
        self.settings = Settings.read({k: v for k, v in given.items() if k in _SETTINGS})
        options = {k: v for k, v in given.items() if k in _OPTIONS}
        self.subjects = [
            each.named(name) for each in resolve(subject, method, options, given.get("command"))
        ]
        self.requirement: Requirement = given.get("require", "certified")
        self._python, self._isolate = given.get("python"), given.get("isolate", True)
        self._scheduler = given.get("scheduler")
        elsewhere = given.keys() - {"scheduler", "baseline", "update_baseline"}
        self._run = partial(_run_one, subject, method, {k: given[k] for k in elsewhere}, name)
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
        least = COMPILING_SECONDS if subject.declares.get("compiles") else 0
        timeout = max(self.settings.timeout, least)
        return replace(self.settings, tol=tol, exclude=tuple(exclude), timeout=timeout)

    def launch(self, subject: Subject) -> closing[Runner]:
        timeout = self.settings_for(subject).timeout
        return closing(launch(built_in.warmed(subject), timeout, self._python, self._isolate))

    def _runners(self) -> Generator[Runner, None, None]:
        """Start each subject in turn. A library is imported once for all of its solvers."""
        if built_in.can_share(self.subjects):
            with self.launch(built_in.together(self.subjects)) as shared:
                yield from (built_in.Member(shared, i) for i in range(len(self.subjects)))
            return
        for subject in self.subjects:
            with self.launch(subject) as runner:
                yield runner

    def results(self, progress: Progress = lambda *_: None) -> Iterator[Result]:
        results = (
            remote_results(self._scheduler, self._run, len(self.subjects))
            if self._scheduler
            else self._local_results(progress)
        )
        for result, stored in zip(results, self._stored, strict=True):
            yield compared(result, stored) if stored else result

    def _local_results(self, progress: Progress) -> Iterator[Result]:
        with closing(self._runners()) as runners:
            for subject, runner in zip(self.subjects, runners, strict=True):
                result = Run(subject, runner, self.settings_for(subject), progress).result()
                if note := subject.declares.get("note"):
                    result.notes.append(note)
                yield result

    def report(self, results: list[Result]) -> Report:
        recorded = {
            name: value
            for name, value in vars(self.settings).items()
            if name not in ("data", "cases")
        }
        return Report(results, {**recorded, "baseline": any(self._stored)}, self.requirement)


def _run_one(
    subject: Any, method: str | Method | None, keywords: Mapping[str, Any], name: str, index: int
) -> Result:
    """Make the job again, as a worker must, and run one of its subjects."""
    job = Job(subject, method, keywords, name)
    job.subjects, job._stored = [job.subjects[index]], [None]
    (result,) = job.results()
    return result
