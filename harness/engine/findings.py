"""Sorts the failing trials by kind and class, and writes a finding for each."""

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from ..oracle import Rational
from ..properties import Problem
from ..properties.core.thresholds import Class
from ..reports.model import Finding, Kind
from ..subjects.subject import Subject
from . import diagnose
from .investigate import exemplar, investigate
from .luck import unlucky_stops
from .rules import CHANGES_INPUT, UNSTABLE, WRONG_ANSWER, Fault, Rules, is_rounding_noise
from .script import script
from .session import Session, Trial

LONGEST_FRACTION = 14
"""An exact answer is written as fractions if none needs more characters."""
_NO_RECURRENCE = " It did not do so again in a fresh process."


def group(
    trials: Sequence[Trial], session: Session, rules: Rules, decisive: bool
) -> list[tuple[Fault, list[Trial]]]:
    """Return the failing trials for each kind of fault and class of input, the gravest first."""
    if decisive:
        rules.unlucky = False
        stops = [trial for trial in trials if WRONG_ANSWER in rules.faults(trial)]
        rules.unlucky = all(map(rules.iterates, stops)) and unlucky_stops(stops, session)
    groups: dict[tuple[Class, Fault], list[Trial]] = defaultdict(list)
    for trial in trials:
        for fault in rules.faults(trial):
            if fault.counts(trial) == decisive and (decisive or fault.kind != "slow"):
                groups[trial.class_, fault].append(trial)
    misses = sorted(groups.get((Class.ORDINARY, WRONG_ANSWER), ()), key=lambda trial: -trial.error)
    if misses and all(is_rounding_noise(trial, session) for trial in misses):
        groups[Class.ORDINARY, UNSTABLE] = groups.pop((Class.ORDINARY, WRONG_ANSWER))
    elif misses:  # the counterexample must be one of those that are not noise
        while is_rounding_noise(first := exemplar(WRONG_ANSWER, misses), session) and misses[1:]:
            misses.remove(first)
        groups[Class.ORDINARY, WRONG_ANSWER] = misses

    gravest: dict[tuple[Class, Kind], tuple[Fault, list[Trial]]] = {}
    for class_, fault in sorted(groups, key=lambda key: (key[1].verdict != "wrong", key[0].turn)):
        gravest.setdefault((class_, fault.kind), (fault, groups[class_, fault]))
    return list(gravest.values())


def _trigger(
    fault: Fault, shown: Trial, failures: Sequence[Trial], peers: Sequence[Trial], rules: Rules
) -> str | None:
    """Name what sets off a fault. That of an iterating subject shows as two kinds of miss.

    A wrong answer may also stand apart from an early stop, but it is never a pass.
    """
    kinds = {"wrong-answer", "not-converged"}
    if fault.kind in kinds:
        misses = dict.fromkeys(t for t in peers if any(f.kind in kinds for f in rules.faults(t)))
        passes = [trial for trial in peers if trial not in misses]
        trait = diagnose.separating_trait(shown, list(misses), passes)
        if trait or fault != WRONG_ANSWER or len(misses) == len(failures):
            return trait
    passes = [trial for trial in peers if fault not in rules.faults(trial)]
    return diagnose.separating_trait(shown, failures, passes)


def finding(
    subject: Subject,
    fault: Fault,
    failures: Sequence[Trial],
    trials: Sequence[Trial],
    session: Session,
    rules: Rules,
) -> Finding | None:
    """Investigate one group. A single timeout that does not recur is no finding."""
    exhibit = investigate(fault, failures, session, rules)
    if fault.kind == "slow" and not exhibit.recurs:
        return None
    shown, problem = exhibit.trial, exhibit.trial.problem
    standard = problem.exam.standard
    peers = [trial for trial in trials if trial.class_ is shown.class_]
    diagnosis = law = None
    answered = fault is not CHANGES_INPUT and shown.result is not None
    if exhibit.history:
        diagnosis = "It keeps state between calls: alone, this input passes."
    else:
        if answered:
            right = [trial for trial in peers if trial.accurate]
            diagnosis = diagnose.known_mistake(shown, failures, right)
        diagnosis = diagnosis or _trigger(fault, shown, failures, peers, rules)
    if diagnosis and "--penalty-scale" in diagnosis and session.scale.text != "1":
        diagnosis += f" That is on top of the scale {session.scale.text} that was given."
    if answered:
        law = diagnose.broken_law(shown)
    calls = [session.scale.theirs(call) for call in (*exhibit.history, problem)]
    why = " ".join(filter(None, (diagnosis, describe(fault, shown))))
    history = (
        {"history": [_arguments(p, session) for p in exhibit.history]} if exhibit.history else {}
    )
    return Finding(
        kind="depends-on-history" if exhibit.history else fault.kind,
        verdict=fault.verdict if fault.counts(shown) else "certified",
        input_class=shown.class_.value,
        message=describe(fault, shown) + _NO_RECURRENCE * (not exhibit.recurs),
        diagnosis=diagnosis,
        counterexample={**_arguments(problem, session), **history},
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


def _arguments(problem: Problem, session: Session) -> dict[str, Any]:
    return {name: values.tolist() for name, values in session.scale.theirs(problem).args.items()}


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
