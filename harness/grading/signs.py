"""Marks that an iteration's faults leave on its trials, which no known formula predicts."""

from collections.abc import Sequence

import numpy as np

from ..judge import Trial

BLOWN_UP = 1e30
"""A relative error that no wrong formula, nor a singular system, gives on a small problem."""
FEWEST_SIGNS = 3
MOST_COLUMNS = 6
_UNDEFINED = {
    "overflow encountered": "",
    "divide by zero encountered": "On this input it divides by zero",
    "invalid value encountered": "On this input it computes 0/0, or something else undefined",
}
"""Each may lead to the next."""


def zeroes_small_slopes(trial: Trial) -> bool:
    """Whether its larger slopes are right and its smaller ones exactly zero, which they are not.

    An iteration that stopped before a slope came in would have the others wrong too.
    """
    if not trial.answer or trial.answer.keys() != {"coef"} or trial.error < 1e-3:
        return False
    slopes = trial.problem.options.slopes
    got, exact = (each["coef"][slopes] for each in (trial.answer, trial.problem.exam.expected))
    if got.shape != exact.shape or not (kept := got != 0).any() or not exact[~kept].any():
        return False
    smaller = abs(exact[~kept]).max() < min(abs(exact[kept]).min(), 0.1)
    return bool(smaller and np.allclose(got[kept], exact[kept], rtol=1e-5, atol=0))


def _blows_up(trial: Trial) -> bool:
    if trial.problem.extents.get("p", 1) > MOST_COLUMNS:
        return False
    if trial.answer:
        return trial.error > BLOWN_UP
    return any("overflow" in text for text in trial.outcome.warnings)


def undefined(warnings: Sequence[str]) -> str | None:
    """Say where numbers that are not finite came from, if NumPy warned of one such place."""
    for kind, text in _UNDEFINED.items():
        if found := [each for each in warnings if kind in each]:
            place = found[0].partition(" in its arithmetic")[2]
            return f"{text}{place}." if text and place and len(found) == 1 else None
    return None


def diagnosis(misses: Sequence[Trial]) -> str | None:
    """Name the fault that several of the misses show."""
    if sum(map(zeroes_small_slopes, misses)) >= FEWEST_SIGNS:
        return "Small coefficients are set to exactly zero, though the right ones are not zero."
    problem = misses[0].problem
    may_descend = "step" in problem.args or tuple(problem.method.returns) == ("coef",)
    if may_descend and sum(map(_blows_up, misses)) >= FEWEST_SIGNS:
        return (
            "It diverges: on some inputs its numbers grow without bound, as they do when an "
            "iteration's step is too long or goes the wrong way."
        )
    return None
