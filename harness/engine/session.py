"""Puts problems to a subject, and keeps count of what it has been through."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..oracle.errors import InputError
from ..properties import Problem
from ..properties.core.calls import Outcome
from ..properties.core.problem import Arrays, MalformedError
from ..properties.core.thresholds import Class
from ..properties.diagnose.features import FEATURES
from ..subjects.estimators import UNREADABLE
from ..subjects.loading import AS_ESTIMATOR
from ..subjects.runner import Runner
from .penalty_scale import PenaltyScale
from .settings import Settings

MAX_TIMEOUTS = 3
MAX_DEATHS = 20
LONG_CALL = 0.1
"""In seconds. Quicker calls are not timed, so a quick subject's report never varies with load."""


@dataclass(frozen=True, eq=False)
class Trial:
    """One call. ``result`` is None unless the subject returned arrays of the right shapes."""

    problem: Problem
    outcome: Outcome
    result: Arrays | None
    _log: list[Problem]
    _place: int

    @property
    def class_(self) -> Class:
        return self.problem.exam.standard.class_

    @property
    def decisive(self) -> bool:
        return self.problem.exam.standard.decisive

    @property
    def history(self) -> list[Problem]:
        """The calls that the same process had answered before."""
        return self._log[: self._place]

    @cached_property
    def answer(self) -> Arrays | None:
        """The result, if it is finite."""
        finite = self.result and all(np.isfinite(part).all() for part in self.result.values())
        return self.result if finite else None

    @cached_property
    def error(self) -> float:
        return np.inf if self.answer is None else self.problem.exam.error(self.answer)

    @cached_property
    def excess(self) -> float:
        return np.inf if self.answer is None else self.problem.exam.excess(self.answer)

    @property
    def accurate(self) -> bool:
        return self.answer is not None and self.error <= self.problem.exam.standard.limit


class Session:
    def __init__(self, runner: Runner, settings: Settings) -> None:
        self._runner = runner
        self._excluded = [FEATURES[name] for name in settings.exclude]
        self.scale = PenaltyScale(settings.penalty_scale)
        self._log: list[Problem] = []
        self._answered = False
        self.timeouts = self.deaths = 0
        self.lingered = 0.0
        """The seconds spent in long calls, apart from each process's first."""

    @property
    def exhausted(self) -> bool:
        """Whether so many calls have hung or died that the run should end."""
        return self.timeouts >= MAX_TIMEOUTS or self.deaths >= MAX_DEATHS

    @property
    def wraps_estimator(self) -> bool:
        return self._runner.version == AS_ESTIMATOR

    def admits(self, problem: Problem) -> bool:
        """Whether a problem is in the subject's declared domain."""
        return not any(feature.of(problem) for feature in self._excluded)

    def check_setting(self, outcome: Outcome) -> None:
        """Raise InputError for a failure that says nothing of the subject's arithmetic."""
        if outcome.detail.startswith("ModuleNotFoundError: "):
            raise InputError(f"the subject lacks a package: {outcome.detail.partition(': ')[2]}")
        if outcome.detail.startswith(UNREADABLE) and not self._answered:
            raise InputError(f"{outcome.detail.partition(': ')[2]}: wrap it in a function")

    def attempt(self, problem: Problem) -> Trial:
        arguments, began = self.scale.theirs(problem).arguments(), time.monotonic()
        outcome, result = self._runner.call(arguments), None
        if (seconds := time.monotonic() - began) > LONG_CALL and self._log:
            self.lingered += seconds
        self.check_setting(outcome)
        self._answered |= not outcome.failure
        if not outcome.failure:
            try:
                result = problem.exam.read(outcome.returned)
            except MalformedError as error:
                outcome.failure, outcome.detail = "nonsense", str(error)
        trial = Trial(problem, outcome, result, self._log, len(self._log))
        self._log.append(problem)
        if outcome.failure in ("timeout", "died"):
            self.timeouts += outcome.failure == "timeout"
            self.deaths += outcome.failure == "died"
            self._log = []
        return trial

    def afresh(self, problem: Problem, history: Sequence[Problem] = ()) -> Trial:
        """Attempt a problem in a fresh process, after only the given calls."""
        self._runner.refresh()
        self._log = []
        for earlier in history:
            self.attempt(earlier)
        return self.attempt(problem)
