"""Says what the mistake is, or else where the subject fails. It never guesses."""

import math
from collections.abc import Sequence

import numpy as np

from ..properties import BrokenLawError
from ..properties.common_mistakes import COMMON
from ..properties.features import FEATURES
from ..properties.mistakes import Evidence, Observation
from .session import Trial

LARGEST_EXPLAINED = 60
"""The laws are tried on a counterexample of up to this many numbers."""
CHANCE = 1e-6
"""A trait is named if chance would put it in every failure less often than this."""


def known_mistake(shown: Trial, failures: Sequence[Trial], passes: Sequence[Trial]) -> str | None:
    if shown.answer is None:
        return None
    others = [trial for trial in failures if trial.problem != shown.problem]
    evidence = Evidence(shown.class_, _observed([shown, *others]), _observed(passes))
    mistakes = *shown.problem.method.mistakes, *COMMON
    with np.errstate(all="ignore"):  # its answers may be of any size
        return next(filter(None, (mistake(evidence) for mistake in mistakes)), None)


def _observed(trials: Sequence[Trial]) -> list[Observation]:
    return [Observation(trial.problem.exam, trial.answer) for trial in trials if trial.answer]


def separating_trait(
    shown: Trial, failures: Sequence[Trial], passes: Sequence[Trial]
) -> str | None:
    """Name the rarest trait that every failure has, with the counts that show it."""
    counts = {
        feature: sum(feature.of(trial.problem) for trial in passes)
        for feature in FEATURES.values()
        if all(feature.of(trial.problem) for trial in (shown, *failures))
    }
    if not counts:
        return None
    feature = min(counts, key=counts.__getitem__)
    having, total = counts[feature] + len(failures), len(passes) + len(failures)
    if len(failures) * math.log(having / total) > math.log(CHANCE):
        return None
    return (
        f"This happens only when {feature.phrase}: on {len(failures)} of {having} such problems, "
        f"and on none of the {total - having} others."
    )


def broken_law(shown: Trial) -> str | None:
    """Return how the counterexample breaks the first law that it does break."""
    problem = shown.problem
    if shown.answer is None or problem.size > LARGEST_EXPLAINED:
        return None
    for law in problem.method.laws:
        if law.applies(problem.options):
            try:  # a law that needs other calls would not be checkable from the report
                law.check(problem, lambda other: shown.answer if other == problem else None)
            except BrokenLawError as error:
                return str(error)
    return None
