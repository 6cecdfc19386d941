"""Sorts the failing trials by kind and class, and writes a finding for each."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..oracle import Rational
from ..properties import Problem
from ..properties.standards import Class
from ..reports.model import Finding
from . import diagnose
from .investigate import Exhibit, investigate
from .rules import CHANGES_INPUT, UNSTABLE, WRONG_ANSWER, Fault, Rules, is_rounding_noise
from .session import Session, Trial

LONGEST_FRACTION = 14
"""An exact answer is written as fractions if none needs more characters."""

Groups = dict[tuple[Class, Fault], list[Trial]]


def group(trials: Sequence[Trial], session: Session, rules: Rules) -> Groups:
    """Return the failing trials for each class and fault, the gravest first."""
    groups: Groups = defaultdict(list)
    for trial in trials:
        for fault in rules.faults(trial):
            groups[trial.class_, fault].append(trial)
    # One miss that is not noise settles the verdict, so the rest need not be put to that test.
    misses = groups[Class.ORDINARY, WRONG_ANSWER]
    misses.sort(key=lambda trial: trial.error)
    while misses and is_rounding_noise(misses[-1], session):
        groups[Class.ORDINARY, UNSTABLE].append(misses.pop())

    ranked: Groups = {}
    for class_, fault in sorted(
        groups, key=lambda k: (k[1].verdict != "wrong", [*Class].index(k[0]))
    ):
        if groups[class_, fault] and (class_, fault.kind) not in {(c, f.kind) for c, f in ranked}:
            ranked[class_, fault] = groups[class_, fault]
    return ranked


def finding(
    fault: Fault, failures: Sequence[Trial], trials: Sequence[Trial], session: Session, rules: Rules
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
        passes = [trial for trial in peers if fault not in rules.faults(trial)]
        if answered:
            right = [trial for trial in passes if trial.accurate]
            diagnosis = diagnose.known_mistake(shown, failures, right)
        diagnosis = diagnosis or diagnose.separating_trait(shown, failures, passes)
    if answered:
        law = diagnose.broken_law(shown)
    history = {"history": [_arguments(p) for p in exhibit.history]} if exhibit.history else {}
    return Finding(
        kind="depends-on-history" if exhibit.history else fault.kind,
        verdict="certified" if shown.class_ is Class.SCALED else fault.verdict,
        input_class=shown.class_.value,
        message=_message(fault, exhibit),
        diagnosis=diagnosis,
        counterexample={**_arguments(problem), **history},
        order=problem.order,
        exact=_exact(problem),
        got={name: a.tolist() for name, a in (shown.result or {}).items()} if answered else None,
        error=shown.error if answered else None,
        allowed=standard.limit,
        condition=standard.condition,
        broken_law=law,
        failures=len(failures),
    )


def _message(fault: Fault, exhibit: Exhibit) -> str:
    trial = exhibit.trial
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
        text = (
            f"{exam.complaint(trial.answer)} by {trial.error:.2g}, "
            f"where κ = {exam.standard.condition:.2g} allows {exam.standard.limit:.2g}."
        )
    return text if exhibit.recurs else f"{text} It did not do so again in a fresh process."


def _arguments(problem: Problem) -> dict[str, Any]:
    return {name: values.tolist() for name, values in problem.args.items()}


def _exact(problem: Problem) -> dict[str, Any]:
    exact = {}
    for name, rounded in problem.exam.expected.items():
        exact[name] = rounded.tolist()
        if rounded.size <= 100 and isinstance(
            value := getattr(problem.exam.answer, name), Rational
        ):
            fractions = [str(entry) for entry in value.entries().flat]
            if max(map(len, fractions), default=0) <= LONGEST_FRACTION:
                exact[name] = np.reshape(fractions, rounded.shape).tolist()
    return exact
