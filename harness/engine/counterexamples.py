"""From many failing trials to one counterexample, confirmed in a fresh process and shrunk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..judge import CHANGES_INPUT, UNSTABLE, WRONG_ANSWER, Fault, Judge, Trial, is_rounding_noise
from ..properties import Problem
from ..properties.core.thresholds import Class
from ..properties.generate.shrink import shrink, without_a_piece
from .retries import perturbed
from .session import Session

TRIES = 250
"""The most candidates that one shrink may judge."""
SLOW_TRIES = 40
"""The same, where each needs a fresh process."""
SECONDS = 10
"""The most that one shrink may spend in slow calls."""


@dataclass(frozen=True)
class Counterexample:
    """The trial that stands for a fault."""

    trial: Trial
    history: Sequence[Problem] = ()
    """The earlier calls without which it passes."""
    recurs: bool = True


def simplest(fault: Fault, trials: Sequence[Trial]) -> Trial:
    """Choose the trial to start from."""
    floor = _floor(fault, trials)
    return min((trial for trial in trials if trial.error >= floor), key=_preference)


def is_noise(miss: Trial, session: Session) -> bool:
    return is_rounding_noise(miss, perturbed(miss, session))


def _floor(fault: Fault, trials: Sequence[Trial]) -> float:
    """A counterexample should be plainly off, not just over its limit."""
    return 0.0 if fault is CHANGES_INPUT else min(max(trial.error for trial in trials), 0.1) / 10


def counterexample(
    fault: Fault, trials: Sequence[Trial], session: Session, judge: Judge
) -> Counterexample:
    """Confirm one of the trials in a fresh process, and shrink it."""
    if fault.kind == "slow":  # each try would cost the whole time limit
        return Counterexample(min(trials, key=lambda trial: trial.problem.size))

    first, floor = simplest(fault, trials), _floor(fault, trials)
    timeouts, deadline = session.timeouts, session.seconds_in_slow_calls + SECONDS

    def shows(trial: Trial, floor: float = 0.0) -> bool:
        if not _alike(trial.problem, first.problem) or trial.error < floor:
            return False
        if fault is not CHANGES_INPUT and trial.exception != first.exception:
            return False
        if trial.class_ is Class.ORDINARY and fault in (WRONG_ANSWER, UNSTABLE):
            missed = WRONG_ANSWER in judge.faults(trial)
            return missed and is_noise(trial, session) == (fault == UNSTABLE)
        return fault in judge.faults(trial)

    def shrunk(attempt: Callable[[Problem], Trial], tries: int) -> Trial:
        def fails(problem: Problem) -> bool:
            late = session.timeouts > timeouts or session.seconds_in_slow_calls > deadline
            if late or not session.admits(problem):
                return False
            return _alike(problem, first.problem) and shows(attempt(problem), floor)

        return session.afresh(shrink(first.problem, fails, tries))

    if shows(alone := session.afresh(first.problem)):
        quick = TRIES if first.outcome.failure != "died" else SLOW_TRIES
        # If state that built up while shrinking misled it, give each try a process of its own.
        for attempt, tries in ((session.attempt, quick), (session.afresh, SLOW_TRIES)):
            if shows(smallest := shrunk(attempt, tries)):
                return Counterexample(smallest)
        return Counterexample(alone)
    history = session.history(first)
    if history and shows(replayed := session.afresh(first.problem, history)):
        return _shortest_history(replayed, shows, session)
    return Counterexample(first, recurs=False)


def _shortest_history(
    trial: Trial, shows: Callable[[Trial], bool], session: Session
) -> Counterexample:
    tries = iter(range(2 * SLOW_TRIES))
    while True:
        histories = zip(without_a_piece(session.history(trial)), tries, strict=False)
        replays = (session.afresh(trial.problem, history) for history, _ in histories)
        if (shorter := next(filter(shows, replays), None)) is None:
            return Counterexample(trial, session.history(trial))
        trial = shorter


def _alike(problem: Problem, original: Problem) -> bool:
    """Whether a problem is valid, and counts for what the original does."""
    if not problem.examinable:
        return False
    new, old = problem.exam.standard, original.exam.standard
    return (new.class_, new.decisive) == (old.class_, old.decisive)


def _preference(trial: Trial) -> tuple[bool, int]:
    """A problem that is hard only through its units is the easiest to check by hand."""
    exam = trial.problem.exam
    only_units = exam.scaled_condition <= exam.precision.ordinary_condition
    return not only_units, trial.problem.size
