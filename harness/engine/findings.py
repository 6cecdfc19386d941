"""Writes a finding for a group of failing trials."""

from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from ..judge import CHANGES_INPUT, UNSTABLE, WRONG_ANSWER, Failures, Fault, Judge, Trial
from ..oracle import Rational
from ..properties import Problem
from ..reports.model import Finding
from ..subjects.subject import Subject
from . import diagnose
from .counterexamples import counterexample, is_noise, simplest
from .script import script
from .session import Session

LONGEST_FRACTION = 14
"""An exact answer is written as fractions if none needs more characters."""
_NO_RECURRENCE = " It did not do so again in a fresh process."


def _trigger(
    fault: Fault, shown: Trial, failures: Sequence[Trial], peers: Sequence[Trial], judge: Judge
) -> str | None:
    """Name what sets off a fault. That of an iterating subject shows as two kinds of miss.

    A wrong answer may also stand apart from an early stop, but it is never a pass.
    """
    kinds = {"wrong-answer", "not-converged"}
    if fault.kind in kinds:
        misses = dict.fromkeys(t for t in peers if any(f.kind in kinds for f in judge.faults(t)))
        passes = [trial for trial in peers if trial not in misses]
        trait = diagnose.separating_trait(shown, list(misses), passes)
        if trait or fault != WRONG_ANSWER or len(misses) == len(failures):
            return trait
    passes = [trial for trial in peers if fault not in judge.faults(trial)]
    return diagnose.separating_trait(shown, failures, passes)


def finding(
    subject: Subject, group: Failures, trials: Sequence[Trial], session: Session, judge: Judge
) -> Finding:
    """Find a counterexample for one group of failures, and explain it by the other ``trials``."""
    fault, failures, convention = group.fault, list(group.trials), subject.convention
    if fault == WRONG_ANSWER:  # the counterexample must be one that is not rounding noise
        while is_noise(first := simplest(fault, failures), session) and failures[1:]:
            failures.remove(first)
    example = counterexample(fault, failures, session, judge)
    shown, problem = example.trial, example.trial.problem
    standard = problem.exam.standard
    peers = [trial for trial in trials if trial.class_ is shown.class_]
    diagnosis = law = None
    answered = fault is not CHANGES_INPUT and shown.result is not None
    if example.history:
        diagnosis = "It keeps state between calls: alone, this input passes."
    else:
        if answered:
            right = [trial for trial in peers if trial.accurate]
            diagnosis = diagnose.known_mistake(shown, failures, right)
        diagnosis = diagnosis or _trigger(fault, shown, failures, peers, judge)
    if diagnosis and "--penalty-scale" in diagnosis and convention.penalty_scale != "1":
        diagnosis += f" That is on top of the scale {convention.penalty_scale} that was given."
    if answered:
        law = diagnose.broken_law(shown)
    calls = [convention.theirs(call) for call in (*example.history, problem)]
    why = " ".join(filter(None, (diagnosis, describe(fault, shown))))
    *earlier, last = ({name: a.tolist() for name, a in call.args.items()} for call in calls)
    return Finding(
        kind="depends-on-history" if example.history else fault.kind,
        verdict=fault.verdict if fault.counts(shown) else "certified",
        input_class=shown.class_.value,
        message=describe(fault, shown) + _NO_RECURRENCE * (not example.recurs),
        diagnosis=diagnosis,
        counterexample={**last, "history": earlier} if earlier else last,
        order=problem.order,
        exact=_exact(problem, shown.result or problem.exam.expected),
        got={name: a.tolist() for name, a in (shown.result or {}).items()} if answered else None,
        error=shown.error if answered else None,
        allowed=standard.limit,
        condition=standard.condition,
        broken_law=law,
        failures=len(failures),
        warnings=shown.outcome.warnings,
        script=script(subject, shown, calls, fault is CHANGES_INPUT, why, session.wraps_estimator),
    )


def describe(fault: Fault, trial: Trial) -> str:
    """Say what went amiss in one trial."""
    outcome, exam = trial.outcome, trial.problem.exam
    if fault is CHANGES_INPUT:
        names = [name for i, name in enumerate(trial.problem.args) if i in outcome.changed]
        text = f"It writes to the caller's {' and '.join(names)}."
    elif outcome.failure:
        text = {
            "timeout": "It did not return within the time limit, which --timeout sets.",
            "died": f"It never returned: {outcome.detail}.",
            "raised": f"It raised {outcome.detail.rstrip('.: ')}.",
            "nonsense": f"It returned {outcome.detail}.",
        }[outcome.failure]
    elif trial.answer is None:
        text = "It returned values that are not finite."
    else:
        standard = exam.standard
        allows = f"κ = {standard.condition:.2g} explains" if fault == UNSTABLE else "the limit is"
        allowed = standard.budget if fault == UNSTABLE else standard.limit
        text = f"{exam.complaint(trial.answer)} by {trial.error:.2g}, where {allows} {allowed:.2g}."
    return text


def _exact(problem: Problem, names: Container[str]) -> dict[str, Any]:
    exact = {}
    for name, rounded in problem.exam.expected.items():
        if name not in names:
            continue
        exact[name] = rounded.tolist()
        if rounded.size <= 100 and isinstance(
            value := getattr(problem.exam.answer, name, None), Rational
        ):
            fractions = [str(entry) for entry in value.entries().flat]
            if max(map(len, fractions), default=0) <= LONGEST_FRACTION:
                exact[name] = np.reshape(fractions, rounded.shape).tolist()
    return exact
