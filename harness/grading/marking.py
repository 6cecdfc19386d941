"""Runs the engine on one student's task, no further than the rubric needs."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ..engine.run import Run
from ..engine.session import Session
from ..engine.settings import Settings
from ..judge import CHANGES_INPUT, Trial
from ..oracle.errors import InputError
from ..properties import Problem
from ..properties.core.calls import Outcome
from ..properties.core.convention import Convention
from ..reports.model import Finding, worst
from ..reports.strict_json import plain
from ..subjects.languages import PYTHON
from ..subjects.subject import Source, Subject
from .assignment import Rubric, Task
from .marks import Mark, plain_finding
from .problems import problems
from .runner import BANNED, StudentRunner
from .sandbox import Sandbox

ORDINARY = ("examples", "general", "edges")
ENOUGH_MISSES = 20
"""One miss loses a line. Its problems go on until there are so many, for the diagnosis."""
ENOUGH_TRIALS = 150
"""The fewest problems on which wrong code is diagnosed."""


class _Budgeted(Session):
    """Once the problems have used the budget, shrinking may use half as much again."""

    def __init__(self, runner: StudentRunner, convention: Convention, budget: float) -> None:
        super().__init__(runner, convention)
        self._timed, self._limit = runner, 1.5 * budget

    def admits(self, problem: Problem) -> bool:
        return self._timed.seconds <= self._limit and super().admits(problem)

    def check_setup(self, outcome: Outcome) -> None:
        """A class is marked to the end. The instructor is told of what could not be judged."""


class Marking(Run):
    runner: StudentRunner

    def __init__(self, task: Task, seed: int, file: str, runner: StudentRunner) -> None:
        subject = Subject(file, task.convention, Source(PYTHON, file, task.function))
        super().__init__(subject, runner, Settings(seed=seed, effort=task.effort))
        self.task, self.lines = task, problems(task, seed)
        self.session = _Budgeted(runner, subject.convention, task.budget)
        self.missed, self.wrong = Counter[str](), Counter[str]()
        self.banned: dict[str, str] = {}
        """The first banned call on each line's problems."""
        self.cut_short = False

    def mark(self) -> Mark:
        found = self._ask(ORDINARY, lambda line: self._lost(line) and self.runner.answered)
        if any(map(self._lost, ORDINARY)) and worst(f.verdict for f in found) != "wrong":
            found = self._ask(ORDINARY, lambda _: False)  # those misses were only rounding noise
        if ban := self._ban():
            finding = plain_finding("banned", "wrong", f"It calls {ban}, which this task bans.")
            return Mark("wrong", self.subject.name, findings=[finding], notes=self.runner.notes)
        if not self.runner.answered or worst(f.verdict for f in found) == "wrong":
            # Lesser faults are most often the same one again. Changed arguments may be its cause.
            found = [f for f in found if f.verdict == "wrong" or _costs(f) == "arguments"] or found
            verdict = "wrong" if self.runner.answered else "broken"
            met = ["runs", *(line for line in ORDINARY if self._sound(line))] * self.runner.answered
            return self._mark(verdict, met, found)
        if not any(_costs(finding) == "stability" for finding in found):
            found += self._ask(("stability",), self._missed)
        found += self._ask(("singular",), self._missed)
        lost = set(map(_costs, found))
        met = [line for line in Rubric.model_fields if line not in lost]
        return self._mark(worst(f.verdict for f in found), met, found)

    def _ask(self, lines: tuple[str, ...], enough: Callable[[str], bool]) -> list[Finding]:
        """Pose each line's problems until it has ``enough`` evidence, and investigate."""
        for problem, line in self.lines.items():
            if line not in lines or problem in self.trials or enough(line):
                continue
            if self._ban():
                break
            hangs = self.session.timeouts > 1 and not self.runner.answered
            if hangs or self.session.exhausted or self.runner.seconds > self.task.budget:
                self.cut_short = True
                break
            if trial := self.trial(problem, "corpus" if line == "examples" else "deck"):
                self._count(trial, line)
        trials = [trial for problem, trial in self.trials.items() if self.lines[problem] in lines]
        if self._ban():
            return []
        decision = self.decide(trials)
        self.judge = decision.judge
        return self.explain(decision.failures, trials, self.judge)

    def _count(self, trial: Trial, line: str) -> None:
        faults = [fault for fault in self.judge.faults(trial) if fault is not CHANGES_INPUT]
        self.missed[line] += bool(faults)
        self.wrong[line] += any(fault.verdict == "wrong" for fault in faults)
        if trial.outcome.detail.startswith(BANNED):
            self.banned.setdefault(line, trial.outcome.detail.removeprefix(BANNED))

    def _ban(self) -> str | None:
        return next((self.banned[line] for line in ORDINARY if line in self.banned), None)

    def _lost(self, line: str) -> bool:
        return self.wrong[line] >= ENOUGH_MISSES and len(self.trials) >= ENOUGH_TRIALS

    def _missed(self, line: str) -> bool:
        return self.missed[line] >= ENOUGH_MISSES

    def _sound(self, line: str) -> bool:
        """Wrong code earns a line only by passing some of its problems, and failing none."""
        return not self.wrong[line] and any(self.lines[problem] == line for problem in self.trials)

    def _mark(self, verdict: str, met: list[str], found: list[Finding]) -> Mark:
        tried = Counter(self.lines[problem] for problem in self.trials)
        notes, attention = list(self.runner.notes), None
        for ban in dict.fromkeys(self.banned.values()):
            notes.append(f"On hard or singular problems it calls {ban}, which this task bans.")
            attention = f"It falls back on {ban}, which is banned. That has cost nothing."
        returned = (trial.outcome.returned for trial in self.trials.values())
        unjudged = {key for each in returned for key in self.subject.convention.unjudged(each)}
        if keys := ", ".join(sorted(unjudged)[:10])[:200]:
            known = ", ".join(self.method.returns)
            notes.append(
                f"What it returns under {keys} was not judged. The task's names are {known}."
            )
            attention = (
                f"It returns numbers under {keys}, which were not judged: see the task's keys."
            )
        if self.cut_short and verdict != "broken":
            cause = "hung or died too often" if self.session.exhausted else "used up its time"
            notes.append(f"It {cause}, so it was judged on {len(self.trials)} problems only.")
            if sum(tried[line] for line in ORDINARY) < sum(
                line in ORDINARY for line in self.lines.values()
            ):
                attention = notes[-1]
        firsts = {finding.kind: finding for finding in reversed(found)}
        return Mark(
            verdict,
            self.subject.name,
            met,
            {line: [count - self.missed[line], count] for line, count in tried.items()},
            [self._told(finding) for finding in found if firsts[finding.kind] is finding],
            notes,
            attention,
        )

    def _told(self, finding: Finding) -> dict[str, Any]:
        """Word a finding for a student, who has no options to set."""
        if finding.kind == "slow":
            late = (t.outcome for t in self.trials.values() if t.outcome.failure == "timeout")
            where = next((outcome.detail for outcome in late), "")
            message = f"It was still running after {self.task.timeout:g} s of CPU time{where}."
            finding = replace(finding, message=message)
        elif finding.verdict == "wrong" and not finding.diagnosis:
            failed = [
                not self.judge.passed(t) for t in self.trials.values() if not self.judge.refused(t)
            ]
            if any(failed) and self.runner.answered:
                share = "every problem" if all(failed) else f"{sum(failed)} problems"
                text = f"It fails on {share} of the {len(failed)} that were tried."
                finding = replace(finding, diagnosis=text)
        elif finding.diagnosis:
            sentences = re.split(r"(?<=\.) ", finding.diagnosis)
            finding = replace(finding, diagnosis=" ".join(s for s in sentences if " --" not in s))
        told: dict[str, Any] = plain(asdict(finding))
        del told["script"]  # it would import the file, demos and all
        return told


def _costs(finding: Finding) -> str:
    """Return the line that a fragile finding loses."""
    if finding.kind == "changes-input":
        return "arguments"
    return "singular" if finding.input_class == "degenerate" else "stability"


def mark(task: Task, seed: int, files: Mapping[str, Path], file: str, sandbox: Sandbox) -> Mark:
    """Run ``file``, with the student's other ``files`` beside it."""
    with sandbox.box(files) as box, closing(StudentRunner(sandbox, box, file, task)) as runner:
        marking = Marking(task, seed, file, runner)
        try:
            return marking.mark()
        except InputError as error:
            if marking.trials or not runner.began:
                raise
            finding = plain_finding("does-not-load", "broken", f"{str(error).rstrip('.')}.")
            return Mark("broken", file, findings=[finding], notes=runner.notes)
