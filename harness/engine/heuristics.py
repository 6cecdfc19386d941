"""A heuristic seeks the least residual sum of squares, and does not promise to find it.

To miss the optimum is then to stop short, and the report measures how often and by how much.
"""

from collections.abc import Iterable

import numpy as np

from ..judge import Fault, Judge, Trial

STOPS_SHORT = Fault("not-converged", "fragile", "wrong-numbers")


class HeuristicJudge(Judge):
    """Any other fault, such as a crash or a broken constraint, counts as it does for all code."""

    def faults(self, trial: Trial) -> list[Fault]:
        faults = super().faults(trial)
        return [STOPS_SHORT if fault.symptom == STOPS_SHORT.symptom else fault for fault in faults]


def gap(trials: Iterable[Trial], judge: Judge) -> str:
    """Say how far it falls short on the well-conditioned problems that it answers."""
    answered = [trial for trial in trials if trial.well_conditioned and trial.answer]
    losses = [_lost_r2(trial) for trial in answered if STOPS_SHORT in judge.faults(trial)]
    text = (
        f"It is a heuristic, and missed the optimum on {len(losses)} of {len(answered)} "
        "well-conditioned problems."
    )
    if not losses:
        return text
    usual, most = np.median(losses), max(losses)
    return f"{text} Those misses lower R² by {usual:.2g} at the median, and by {most:.2g} at most."


def _lost_r2(trial: Trial) -> float:
    """The worst output counts."""
    exam = trial.problem.exam
    found, least = (
        np.square(exam.Y - exam.A @ result["coef"].reshape(exam.A.shape[1], -1)).sum(axis=0)
        for result in (trial.answer or {}, exam.expected)
    )
    totals = np.square(exam.frame.spread)
    return float(np.max((found - least) / np.where(totals > 0, totals, 1)))
