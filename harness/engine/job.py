"""A request to certify, checked in full before anything runs."""

import os
from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import fields, replace
from functools import cached_property, partial
from numbers import Integral
from pathlib import Path
from typing import Any, get_args

from ..oracle.errors import InputError, unknown
from ..properties import Method, Options
from ..reports.baseline import Baseline, compared
from ..reports.model import Report, Requirement, Result
from ..subjects import built_in, sources
from ..subjects.child import can_fork
from ..subjects.launch import launch
from ..subjects.runner import Runner
from ..subjects.subject import Subject, resolve
from .forks import cores, in_forks
from .remote import remote_results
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
    "jobs",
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
        self._elsewhere = partial(
            _run_elsewhere, subject, method, {k: given[k] for k in elsewhere}, name
        )
        self._jobs, self._open = given.get("jobs", cores()), ExitStack()
        if not isinstance(self._jobs, Integral) or self._jobs < 1:
            raise InputError(f"jobs must be a whole number, 1 or more, not {self._jobs!r}")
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
            self.baseline.stored(
                each.name, each.method.name, each.stated_options, partial(sources.replaces, each)
            )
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
        timeout = self.settings.timeout
        return closing(launch(built_in.warmed(subject), timeout, self._python, self._isolate))

    def results(self, progress: Progress = lambda *_: None) -> Iterator[Result]:
        """Yield each subject's result in turn, wherever it is run."""
        done: dict[int, Result] = {}
        with closing(self._batches(progress)) as batches:
            for index, stored in enumerate(self._stored):
                while index not in done:
                    done.update(next(batches))
                yield compared(done.pop(index), stored) if stored else done.pop(index)

    def _batches(self, progress: Progress) -> Generator[dict[int, Result], None, None]:
        """Subjects with the same method and options share a deck, and so go to one process."""
        sharing = defaultdict(list)
        for index, subject in enumerate(self.subjects):
            sharing[subject.method, subject.options].append(index)
        groups = sorted(sharing.values(), key=self._cost, reverse=True)
        if self._scheduler:
            yield from remote_results(self._scheduler, self._elsewhere, groups)
        elif min(self._jobs, len(groups)) > 1 and can_fork():
            killed = "a process was killed, perhaps for want of memory: try --jobs 1"
            with closing(in_forks(self.run, groups, self._jobs, killed)) as finished:
                for count, (_, batch) in enumerate(finished, 1):
                    progress("methods and options", count, len(groups))
                    yield batch
        else:
            with self._open:
                yield from (self.run([index], progress) for index in range(len(self.subjects)))

    def _cost(self, group: Sequence[int]) -> int:
        """Guess at a group's cost. The dearest start first, so that no core idles at the end."""
        return len(group) * (3 if self.subjects[group[0]].options.outputs == "many" else 1)

    def run(
        self, indices: Sequence[int], progress: Progress = lambda *_: None
    ) -> dict[int, Result]:
        """Run some of the subjects here."""
        results = {}
        for index in indices:
            subject = self.subjects[index]
            with self.runner(index) as runner:
                results[index] = Run(subject, runner, self.settings_for(subject), progress).result()
            if note := subject.declares.get("note"):
                results[index].notes.append(note)
        return results

    def runner(self, index: int) -> closing[Runner]:
        if built_in.can_share(self.subjects):
            return closing(built_in.Member(self._library, index))
        return self.launch(self.subjects[index])

    @cached_property
    def _library(self) -> Runner:
        """A library is imported once for all of its solvers."""
        runner = self._open.enter_context(self.launch(built_in.together(self.subjects)))
        self._open.callback(delattr, self, "_library")
        return runner

    def report(self, results: list[Result]) -> Report:
        recorded = {
            name: value
            for name, value in vars(self.settings).items()
            if name not in ("data", "cases")
        }
        return Report(results, {**recorded, "baseline": any(self._stored)}, self.requirement)


def _run_elsewhere(
    subject: Any,
    method: str | Method | None,
    keywords: Mapping[str, Any],
    name: str,
    indices: Sequence[int],
) -> dict[int, Result]:
    """Make the job again, as a worker must, and run some of its subjects."""
    return Job(subject, method, keywords, name).run(indices)
