"""Writes a finding for each group of failing trials."""

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..judge import CHANGES_INPUT, OVERWRITES_RESULT, SIDE_EFFECTS, Failures, Fault, Judge, Trial
from ..oracle import Rational
from ..properties import Problem
from ..reports.model import Finding
from ..subjects.subject import Subject
from . import diagnose
from .counterexamples import TRIES, Counterexample, Shrinker
from .script import script
from .session import Session

LONGEST_FRACTION = 14
"""An exact answer is written as fractions if none needs more characters."""
_NO_RECURRENCE = " It did not do so again in a fresh process."
_FORMS = {
    "integers": "the arrays hold integers",
    "booleans": "the design holds booleans",
    "strided": "the arrays are strided views",
    "read-only": "the arrays are read-only",
}


class Investigation:
    """Explains the failures of one run by all of its trials."""

    def __init__(
        self, subject: Subject, trials: Sequence[Trial], session: Session, judge: Judge
    ) -> None:
        self._subject, self._trials, self._session, self._judge = subject, trials, session, judge
        self._shrinker = Shrinker(session, judge)
        self._symptoms = {t: {fault.symptom for fault in judge.faults(t)} for t in trials}
        self._pervasive: dict[str, Finding] = {}
        """The finding of each symptom that most textbook problems show, wherever else it recurs."""

    def finding(self, group: Failures) -> Finding:
        fault, convention = group.fault, self._subject.convention
        same = self._pervasive.get(fault.symptom)
        example = self._shrinker.counterexample(group, 0 if same else TRIES)
        shown, problem = example.trial, example.trial.problem
        answered = fault not in SIDE_EFFECTS and shown.result is not None
        diagnosis = same.diagnosis if same else self._diagnosis(group, example, answered)
        calls = [convention.theirs(call) for call in (*example.history, problem)]
        why = " ".join(filter(None, (diagnosis, describe(fault, shown))))
        *earlier, last = ({name: a.tolist() for name, a in call.args.items()} for call in calls)
        got = {name: a.tolist() for name, a in (shown.result or {}).items()}
        finding = Finding(
            kind="depends-on-history" if example.history else fault.kind,
            verdict=fault.verdict,
            input_class=shown.class_.value,
            regime=group.regime.value,
            symptom=fault.symptom,
            message=describe(fault, shown) + _NO_RECURRENCE * (not example.recurs),
            diagnosis=diagnosis,
            counterexample={**last, "history": earlier} if earlier else last,
            order=problem.order,
            form=problem.form,
            exact=_exact(problem, shown.result or problem.exam.expected),
            got=got if answered else None,
            error=shown.error if answered else None,
            allowed=problem.exam.standard.limit,
            condition=problem.exam.standard.condition,
            broken_law=diagnose.broken_law(shown) if answered else None,
            failures=len(group.trials),
            warnings=shown.outcome.warnings,
            script=script(self._subject, shown, calls, fault, why, self._session.wraps_estimator),
        )
        regime = [self._symptoms[trial] for trial in self._trials if trial.regime is group.regime]
        common = 2 * sum(fault.symptom in each for each in regime) > len(regime)
        if common and group.regime == "textbook":
            self._pervasive.setdefault(fault.symptom, finding)
        return finding

    def _diagnosis(self, group: Failures, example: Counterexample, answered: bool) -> str | None:
        """Seek one cause of the symptom on all problems of the class, and then in the regime."""
        shown, symptom = example.trial, group.fault.symptom
        if example.history:
            return "It keeps state between calls: alone, this input passes."
        form = shown.problem.form
        if form in _FORMS and not self._fails_as_floats(shown, symptom):
            return f"This happens because {_FORMS[form]}: the same numbers otherwise pass."
        peers = [t for t in self._trials if t.class_ is shown.class_ and not t.problem.form]
        pooled = [trial for trial in peers if symptom in self._symptoms[trial]]
        alike = [t for t in pooled if group.fault in self._judge.faults(t)]
        own = [trial for trial in group.trials if trial.class_ is shown.class_]
        candidates = [list(each) for each in dict.fromkeys(map(tuple, (alike, own))) if each]
        right = [trial for trial in peers if trial.accurate]
        for failures in candidates if answered else ():
            if mistake := diagnose.known_mistake(shown, failures, right):
                scale = self._subject.convention.penalty_scale
                on_top = "--penalty-scale" in mistake and scale != "1"
                return mistake + f" That is on top of the scale {scale} that was given." * on_top
        passes = [trial for trial in peers if symptom not in self._symptoms[trial]]
        sets = (list(each) for each in dict.fromkeys(map(tuple, (pooled, alike, own))) if each)
        return next(filter(None, (diagnose.separating_trait(shown, s, passes) for s in sets)), None)

    def _fails_as_floats(self, trial: Trial, symptom: str) -> bool:
        plain = self._session.attempt(replace(trial.problem, form=""))
        return any(fault.symptom == symptom for fault in self._judge.faults(plain))


def describe(fault: Fault, trial: Trial) -> str:
    """Say what went amiss in one trial."""
    outcome, exam = trial.outcome, trial.problem.exam
    if fault is CHANGES_INPUT:
        names = [name for i, name in enumerate(trial.problem.args) if i in outcome.changed]
        text = f"It writes to the caller's {' and '.join(names)}."
    elif fault is OVERWRITES_RESULT:
        text = "It overwrites the result that it returned from the call before."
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
        unstable = fault.kind == "unstable"
        allows = f"κ = {standard.condition:.2g} explains" if unstable else "the limit is"
        allowed = standard.budget if unstable else standard.limit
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
