"""Turns trials into a verdict. Nothing here calls a subject or changes any state.

``docs/verdicts.md`` gives the rules and their reasons.
"""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from .properties import Problem
from .properties.core.calls import Outcome
from .properties.core.convention import Convention
from .properties.core.problem import Arrays, MalformedError
from .properties.core.thresholds import BACKWARD_LIMIT, Class, Stability
from .reports.model import Kind, Verdict, worst

ACCIDENTS = frozenset(
    {
        *("AttributeError", "ImportError", "IndexError", "KeyError", "ModuleNotFoundError"),
        *("NameError", "RecursionError", "StopIteration", "SystemExit", "TypeError"),
        "UnboundLocalError",
    }
)
"""Exceptions that no one raises to refuse a problem."""
REFUSALS = ("ValueError", "LinAlgError", "InvalidParameterError", "Error")
"""ValueError, its subclasses in NumPy and scikit-learn, and any error of R or Octave."""

GENTLE_EXCESS = 1e-3
"""On a gentle problem, stopping early does not explain an objective that is further too high."""
ORTHOGONAL_ERROR = 1e-4
"""On orthogonal columns, it does not explain a larger error."""
USUAL_EXCESS = 2.5e-4
"""The usual stopping rules leave less than this on a gentle problem."""
MAX_CHANCE_STOPS = 6
"""With more misses than this, stopping early by chance is not accepted as the cause."""
NOISE_SHARE = 1e-3
"""A miss is rounding noise if perturbing the data moves the answer by this share of its error."""
NEAR_MISS_SHARE = 0.1
"""Right code was calibrated to stay below this share of its limit."""


@dataclass(frozen=True, eq=False)
class Trial:
    """One call. ``result`` is None unless the subject returned arrays of the right shapes."""

    problem: Problem
    outcome: Outcome
    result: Arrays | None

    @classmethod
    def of(cls, problem: Problem, outcome: Outcome, convention: Convention) -> Self:
        if outcome.failure:
            return cls(problem, outcome, None)
        try:
            return cls(problem, outcome, convention.read(problem, outcome.returned))
        except MalformedError as error:
            return cls(problem, replace(outcome, failure="nonsense", detail=str(error)), None)

    @property
    def class_(self) -> Class:
        return self.problem.exam.standard.class_

    @property
    def decisive(self) -> bool:
        return self.problem.exam.standard.decisive

    @property
    def exception(self) -> str:
        """The type of the exception that it raised, if any."""
        return self.outcome.detail.partition(":")[0] if self.outcome.failure == "raised" else ""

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

    def keeps(self, tol: float | None) -> bool:
        """Whether it keeps a declared tolerance, by its error or else by its objective."""
        return tol is not None and (self.error <= tol or self.excess <= tol)


class Fault(NamedTuple):
    kind: Kind
    verdict: Verdict

    def counts(self, trial: Trial) -> bool:
        """Whether it touches the verdict. No conditioning excuses a crash or a changed input."""
        return trial.decisive or self.kind in ("crash", "changes-input")


CHANGES_INPUT = Fault("changes-input", "fragile")
WRONG_ANSWER = Fault("wrong-answer", "wrong")
UNSTABLE = Fault("unstable", "fragile")


class Failures(NamedTuple):
    """The trials of one class that show one fault."""

    fault: Fault
    trials: list[Trial]


@dataclass(frozen=True)
class Retrials:
    """Further trials that were made of doubtful misses, listed under the miss."""

    restated: Mapping[Trial, Sequence[Trial]] = field(default_factory=dict)
    """The same problem with its rows shuffled or repeated, and in other units."""
    perturbed: Mapping[Trial, Sequence[Trial]] = field(default_factory=dict)
    """The very same problem, and then copies whose data are moved by a few rounding errors."""
    repeated: Mapping[Trial, Trial] = field(default_factory=dict)
    """The very same problem in a fresh process, for a call that was too slow."""


@dataclass(frozen=True)
class Judge:
    """The rules, with what earlier trials have shown of one subject."""

    tol: float | None = None
    solved: int = 0
    """The ordinary problems that it has solved."""
    usual_warnings: Counter[str] = field(default_factory=Counter)
    """On how many of those it gave each warning. Such a warning excuses nothing."""
    stops_by_chance: bool = False
    """Whether its few misses on gentle problems went away once they were restated."""

    def after(self, trial: Trial) -> Self:
        """Return the judge that has seen one more trial."""
        if trial.class_ is not Class.ORDINARY or not self.passed(trial):
            return self
        return self.used_to(trial.outcome.warnings, self.solved + 1)

    def used_to(self, warnings: Iterable[str], solved: int = 0) -> Self:
        usual = self.usual_warnings + Counter(_warnings(warnings))
        return replace(self, solved=solved, usual_warnings=usual)

    def passed(self, trial: Trial) -> bool:
        return trial.accurate or trial.keeps(self.tol)

    def refused(self, trial: Trial) -> bool:
        """Whether it failed loudly, on a problem that allows it."""
        if self.passed(trial) or (trial.answer is None and trial.problem.exam.must_answer):
            return False
        if trial.class_ is Class.ORDINARY:
            return trial.problem.exam.may_refuse and trial.exception in REFUSALS
        if trial.outcome.failure:
            return trial.outcome.failure == "raised" and trial.exception not in ACCIDENTS
        new_warnings = _warnings(trial.outcome.warnings) - self.usual_warnings.keys()
        return trial.answer is None or bool(new_warnings)

    def faults(self, trial: Trial) -> list[Fault]:
        faults = [] if self.passed(trial) or self.refused(trial) else [self._miss(trial)]
        return [*faults, CHANGES_INPUT] if trial.outcome.changed else faults

    def _miss(self, trial: Trial) -> Fault:
        failure, ordinary = trial.outcome.failure, trial.class_ is Class.ORDINARY
        if failure == "timeout":
            return Fault("slow", "wrong" if ordinary and trial.problem.exam.gentle else "fragile")
        if (
            failure == "died"
            or trial.exception in ACCIDENTS
            or (trial.exception and trial.problem.exam.must_answer)
        ):
            return Fault("crash", "wrong" if ordinary else "fragile")
        if trial.class_ is Class.DEGENERATE:
            return Fault("singular", "fragile")
        iterates = self._iterates(trial) and failure != "nonsense"
        if iterates and not (ordinary and self._beyond_stopping_early(trial)):
            return Fault("not-converged", "fragile")
        if not ordinary:
            return UNSTABLE
        return Fault("crash", "wrong") if failure == "raised" else WRONG_ANSWER

    def _iterates(self, trial: Trial) -> bool:
        return self.tol is not None or trial.problem.iterative

    def _beyond_stopping_early(self, trial: Trial) -> bool:
        exam = trial.problem.exam
        if trial.answer is None:
            return exam.gentle or exam.orthogonal
        # An iteration that reaches its cap may be right all the same, and warns either way.
        warnings = _warnings(trial.outcome.warnings)
        if any(2 * self.usual_warnings[text] <= self.solved for text in warnings):
            return False
        return (exam.gentle and not self.stops_by_chance and trial.excess > GENTLE_EXCESS) or (
            exam.orthogonal and trial.error > ORTHOGONAL_ERROR
        )

    def near_miss(self, trial: Trial, verdict: Verdict) -> bool:
        """Whether an answer came close to earning a worse verdict than this."""
        exam = trial.problem.exam
        if trial.answer is None or verdict == "wrong":
            return False
        if verdict == "fragile":
            exposed = self._iterates(trial) and exam.gentle and not trial.accurate
            return exposed and trial.excess > USUAL_EXCESS
        if trial.error <= NEAR_MISS_SHARE * exam.standard.limit or not self.passed(trial):
            return False
        return not trial.keeps(NEAR_MISS_SHARE * (self.tol or 0))

    def provisional_verdict(self, trials: Iterable[Trial]) -> Verdict:
        """Return the verdict that these point to, before any miss is tried again."""
        return worst(f.verdict for t in trials for f in self.faults(t) if f.counts(t))

    def wrong_answers(self, trials: Iterable[Trial]) -> list[Trial]:
        """Return the misses that make it wrong, unless trying them again shows a milder cause."""
        strict = replace(self, stops_by_chance=False)
        return [trial for trial in trials if WRONG_ANSWER in strict.faults(trial)]

    def may_be_chance_stops(self, misses: Sequence[Trial]) -> bool:
        """On orthogonal columns one step is exact, so no miss there is an early stop."""
        return 0 < len(misses) <= MAX_CHANCE_STOPS and all(
            self._iterates(miss) and miss.answer is not None and not miss.problem.exam.orthogonal
            for miss in misses
        )

    def failures(self, trials: Iterable[Trial], counted: bool = True) -> list[Failures]:
        """Sort the faults that touch the verdict, or else those that do not, by kind and class."""
        groups = defaultdict(list)
        for trial in trials:
            for fault in self.faults(trial):
                if fault.counts(trial) == counted and (counted or fault.kind != "slow"):
                    groups[trial.class_, fault].append(trial)
        return [Failures(fault, members) for (_, fault), members in groups.items()]

    def decide(self, trials: Sequence[Trial], retrials: Retrials) -> "Decision":
        misses = self.wrong_answers(trials)
        by_chance = self.may_be_chance_stops(misses) and all(
            any(map(converged, retrials.restated.get(miss, ()))) for miss in misses
        )
        judge, upheld = replace(self, stops_by_chance=by_chance), []
        for fault, members in judge.failures(trials):
            again = retrials.repeated.get(members[0])
            if fault.kind == "slow" and again and fault not in judge.faults(again):
                continue
            if fault != WRONG_ANSWER:
                upheld.append(Failures(fault, members))
            elif all(is_rounding_noise(t, retrials.perturbed.get(t, ())) for t in members):
                upheld.append(Failures(UNSTABLE, members))
            else:
                upheld.append(Failures(fault, sorted(members, key=lambda trial: -trial.error)))
        return Decision(judge, _gravest(upheld), _gravest(judge.failures(trials, counted=False)))


class Decision(NamedTuple):
    judge: Judge
    """The judge that has seen the retrials too."""
    failures: list[Failures]
    """Those that decide the verdict, the gravest first."""
    remarks: list[Failures]
    """Those that do not touch it."""

    @property
    def verdict(self) -> Verdict:
        return worst(fault.verdict for fault, _ in self.failures)


def _gravest(groups: Iterable[Failures]) -> list[Failures]:
    """Keep one group for each kind of fault and class of problem."""
    kept: dict[tuple[Class, Kind], Failures] = {}
    for group in sorted(
        groups, key=lambda g: (g.fault.verdict != "wrong", g.trials[0].class_.turn)
    ):
        kept.setdefault((group.trials[0].class_, group.fault.kind), group)
    return list(kept.values())


def _warnings(texts: Iterable[str]) -> set[str]:
    """Two warnings that differ only in their figures are the same warning."""
    return {re.sub(r"[-+]?\d[\d.e+-]*", "#", text) for text in texts}


def converged(trial: Trial) -> bool:
    """Whether it came as near to the minimum as the usual stopping rules do."""
    return trial.excess <= USUAL_EXCESS


def is_rounding_noise(miss: Trial, perturbed: Sequence[Trial]) -> bool:
    """Whether a miss is the noise of an unstable algorithm, and not a wrong formula.

    The subject must repeat itself on the first of ``perturbed``, yet scatter on the others.
    """
    distance, least = miss.problem.exam.distance, NOISE_SHARE * miss.error
    if miss.answer is None or not perturbed or (again := perturbed[0].answer) is None:
        return False
    if distance(again, miss.answer) > least:
        return False
    answers = [trial.answer for trial in perturbed[1:] if trial.answer]
    if len(answers) < 3:  # to answer some copies and not others is scatter too
        return 0 < len(answers) < len(perturbed) - 1
    return bool(np.median([distance(*pair) for pair in itertools.combinations(answers, 2)]) > least)


def stability(trials: Iterable[Trial], defined: tuple[Stability, ...]) -> Stability | None:
    """Return the strongest stability that every answer given shows, among those ``defined``."""
    shown = list(defined)
    for trial in trials:
        exam = trial.problem.exam
        if trial.class_ is Class.SCALED:
            levels, within = shown[2:], trial.accurate
        elif trial.class_ in (Class.ORDINARY, Class.HARD) and trial.answer is not None:
            levels, within = shown[:], trial.error <= exam.standard.budget
        else:
            continue
        for level in levels:
            if not within or (
                level != "forward"
                and trial.answer is not None
                and exam.backward_error(trial.answer, level) > BACKWARD_LIMIT * exam.precision.unit
            ):
                del shown[shown.index(level) :]
                break
    return shown[-1] if shown else None
