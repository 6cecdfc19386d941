"""The verdict rules: what is wrong, what is fragile, and what is excused."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ..properties.core.thresholds import BACKWARD_LIMIT, Class, Stability
from ..reports.model import Kind, Verdict, worst
from .session import Session, Trial

ACCIDENTS = frozenset(
    {
        *("AttributeError", "ImportError", "IndexError", "KeyError", "ModuleNotFoundError"),
        *("NameError", "RecursionError", "StopIteration", "SystemExit", "TypeError"),
        "UnboundLocalError",
    }
)
"""Exceptions that no one raises to refuse a problem."""

_REFUSALS = ("ValueError", "LinAlgError", "InvalidParameterError", "Error")
"""ValueError, its subclasses in NumPy and scikit-learn, and any error of R or Octave."""

GENTLE_EXCESS = 1e-3
ORTHOGONAL_ERROR = 1e-4
NOISE_SHARE = 1e-3
CLOSE_SHARE = 0.1
"""Right code was calibrated to stay below this share of its limit."""
CLOSE_EXCESS = 2.5e-4
"""The usual rules for stopping leave less than this on a gentle problem."""


class Fault(NamedTuple):
    kind: Kind
    verdict: Verdict

    def counts(self, trial: Trial) -> bool:
        """Whether it touches the verdict. No conditioning excuses a crash or a changed input."""
        return trial.decisive or self.kind in ("crash", "changes-input")


CHANGES_INPUT = Fault("changes-input", "fragile")
WRONG_ANSWER = Fault("wrong-answer", "wrong")
UNSTABLE = Fault("unstable", "fragile")


class Rules:
    """The rules as they apply to one subject."""

    def __init__(self, tol: float | None, habitual: Iterable[str] = ()) -> None:
        self._tol = tol
        self._habitual = Counter(_warnings(habitual))
        self._solved = 0
        self.unlucky = False
        """Set once its few misses on gentle problems have proved to be unlucky stops."""

    def observe(self, trial: Trial) -> None:
        """Learn its warnings on ordinary problems that it solves: those excuse nothing."""
        if trial.class_ is Class.ORDINARY and self.passed(trial):
            self._habitual.update(_warnings(trial.outcome.warnings))
            self._solved += 1

    def passed(self, trial: Trial) -> bool:
        return trial.accurate or within_tolerance(self._tol, trial.error, lambda: trial.excess)

    def refused(self, trial: Trial) -> bool:
        """Whether it failed loudly, on a problem that allows it."""
        if self.passed(trial) or (trial.answer is None and trial.problem.exam.must_answer):
            return False
        if trial.class_ is Class.ORDINARY:
            return trial.problem.exam.may_refuse and exception(trial) in _REFUSALS
        if trial.outcome.failure:
            return trial.outcome.failure == "raised" and exception(trial) not in ACCIDENTS
        return trial.answer is None or self._warned(trial)

    def faults(self, trial: Trial) -> list[Fault]:
        missed = not (self.passed(trial) or self.refused(trial))
        return ([self._miss(trial)] if missed else []) + [CHANGES_INPUT] * bool(
            trial.outcome.changed
        )

    def verdict(self, trials: Iterable[Trial]) -> Verdict:
        """Return the verdict that these point to, before any miss is investigated."""
        return worst(f.verdict for t in trials for f in self.faults(t) if f.counts(t))

    def close_call(self, trial: Trial, verdict: Verdict) -> bool:
        """Whether an answer came close to earning a worse verdict than this."""
        exam = trial.problem.exam
        if trial.answer is None or verdict == "wrong":
            return False
        if verdict == "fragile":
            exposed = self.iterates(trial) and exam.gentle and not trial.accurate
            return exposed and trial.excess > CLOSE_EXCESS
        if trial.error <= CLOSE_SHARE * exam.standard.limit or not self.passed(trial):
            return False
        return not within_tolerance(
            CLOSE_SHARE * (self._tol or 0), trial.error, lambda: trial.excess
        )

    def iterates(self, trial: Trial) -> bool:
        return self._tol is not None or trial.problem.iterative

    def _warned(self, trial: Trial) -> bool:
        return bool(_warnings(trial.outcome.warnings) - self._habitual.keys())

    def _miss(self, trial: Trial) -> Fault:
        failure, ordinary = trial.outcome.failure, trial.class_ is Class.ORDINARY
        if failure == "timeout":
            return Fault("slow", "wrong" if ordinary and trial.problem.exam.gentle else "fragile")
        if (
            failure == "died"
            or exception(trial) in ACCIDENTS
            or (exception(trial) and trial.problem.exam.must_answer)
        ):
            return Fault("crash", "wrong" if ordinary else "fragile")
        if trial.class_ is Class.DEGENERATE:
            return Fault("singular", "fragile")
        iterates = self.iterates(trial) and failure != "nonsense"
        if iterates and not (ordinary and self._beyond_stopping(trial)):
            return Fault("not-converged", "fragile")
        if not ordinary:
            return UNSTABLE
        return Fault("crash", "wrong") if failure == "raised" else WRONG_ANSWER

    def _beyond_stopping(self, trial: Trial) -> bool:
        exam = trial.problem.exam
        if trial.answer is None:
            return exam.gentle or exam.orthogonal
        # An iteration that reaches its cap may be right all the same, and warns either way.
        if any(
            2 * self._habitual[text] <= self._solved for text in _warnings(trial.outcome.warnings)
        ):
            return False
        return (exam.gentle and not self.unlucky and trial.excess > GENTLE_EXCESS) or (
            exam.orthogonal and trial.error > ORTHOGONAL_ERROR
        )


def within_tolerance(tol: float | None, error: float, excess: Callable[[], float]) -> bool:
    """Whether a result keeps a declared tolerance, by its error or else by its objective."""
    return tol is not None and (error <= tol or excess() <= tol)


def exception(trial: Trial) -> str:
    """Return the type of the exception that it raised, if any."""
    return trial.outcome.detail.partition(":")[0] if trial.outcome.failure == "raised" else ""


def _warnings(texts: Iterable[str]) -> set[str]:
    """Two warnings that differ only in their figures are the same warning."""
    return {re.sub(r"[-+]?\d[\d.e+-]*", "#", text) for text in texts}


def is_rounding_noise(trial: Trial, session: Session) -> bool:
    """Whether a miss is the noise of an unstable algorithm, and not a wrong formula.

    The subject must repeat itself, yet scatter when its first argument moves by a relative ``δ``.
    """
    problem, exam = trial.problem, trial.problem.exam
    if trial.answer is None:
        return False
    again = session.attempt(problem).answer
    if again is None or exam.distance(again, trial.answer) > NOISE_SHARE * trial.error:
        return False
    name, values = next(iter(problem.args.items()))
    noise = np.random.default_rng(0).standard_normal((3, *values.shape))
    copies = (problem.replace(**{name: values * (1 + exam.precision.delta * z)}) for z in noise)
    attempts = [session.attempt(copy).answer for copy in copies if copy.examinable]
    answers = list(filter(None, attempts))
    if len(answers) < len(noise):  # to answer some copies and not others is scatter too
        return 0 < len(answers) < len(attempts)
    gaps = [exam.distance(a, b) for a, b in itertools.combinations(answers, 2)]
    return bool(np.median(gaps) > NOISE_SHARE * trial.error)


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
