"""Known mistakes. One is named only when it predicts what the subject returned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from .exam import Exam, Result
from .standards import Class

WITNESSES = 4
"""The fewest failures that a mistake must explain."""
SAMPLE = 16
"""The most failures, and the most passes, on which it is tried."""


@dataclass(frozen=True)
class Observation:
    exam: Exam
    result: Result


@dataclass(frozen=True)
class Evidence:
    """What a subject returned on the problems of one class. The counterexample comes first."""

    class_: Class
    failures: Sequence[Observation]
    passes: Sequence[Observation]


Mistake: TypeAlias = Callable[[Evidence], str | None]
"""Returns a sentence that names the mistake, if the evidence shows it."""


def another_answer(text: str, predict: Callable[[Exam], Result | None]) -> Mistake:
    """Build a mistake that is the right answer to another problem.

    ``predict`` gives what such code returns, or None where that is not determined. It must
    match on every problem tried: those that the subject failed, and those that it passed.
    """

    def matches(seen: Observation) -> bool | None:
        predicted = predict(seen.exam)
        if predicted is None:
            return None
        return seen.exam.distance(seen.result, predicted) <= seen.exam.standard.limit

    def mistake(evidence: Evidence) -> str | None:
        if evidence.class_ is not Class.ORDINARY:
            return None
        explained = 0
        for seen in spread(evidence.failures):
            if (match := matches(seen)) is False:
                return None
            explained += bool(match)
        if explained < WITNESSES or False in map(matches, spread(evidence.passes)):
            return None
        return text

    return mistake


def refit(exam: Exam, **changes: Any) -> Result | None:
    """Solve the problem with some arguments changed, if it is then valid and ordinary."""
    other = exam.problem.replace(**changes)
    ordinary = other.examinable and other.exam.standard.class_ is Class.ORDINARY
    return other.exam.expected if ordinary else None


def squared_condition(evidence: Evidence) -> str | None:
    """Recognise errors that follow ``κ²u`` while ``κ`` ranges over a factor of 30 or more."""
    if evidence.class_ is not Class.HARD:
        return None
    pairs = [
        (seen.exam.error(seen.result), seen.exam.scaled_condition**2 * seen.exam.precision.unit)
        for seen in evidence.failures
    ]
    errors, predicted = np.array([pair for pair in pairs if pair[1] < 1]).reshape(-1, 2).T
    if len(errors) < WITNESSES or predicted.max() < 30**2 * predicted.min():
        return None
    ratios = errors / predicted
    if ratios.max() > 100 or np.median(ratios) < 1e-3:
        return None
    return "The error grows as κ², not κ: the mark of forming XᵀX, or of classical Gram–Schmidt."


def spread(observations: Sequence[Observation]) -> Sequence[Observation]:
    """Sample evenly, starting with the first."""
    return observations[:: len(observations) // SAMPLE + 1]
