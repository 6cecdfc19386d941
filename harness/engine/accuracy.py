"""Sums up a subject's accuracy, for a later run to be compared with."""

from collections.abc import Sequence

import numpy as np

from ..judge import Trial
from ..properties.core.regimes import Regime
from ..properties.core.thresholds import Class
from ..reports.model import Accuracy

QUANTILES = {"median": 0.5, "upper decile": 0.9}
FEWEST = 20
"""A class with fewer problems, or fewer answers, is too thin to compare."""
MOST_MISSED = 0.1
"""If more of a class is missed, the errors that pass run up to the limit, so only their median
is steady."""


def accuracy(trials: Sequence[Trial]) -> dict[str, Accuracy]:
    """Each error is taken over its own budget, so another deck gives nearly the same figures.

    An error below one unit of roundoff counts as one: whether it is zero is chance.
    """
    summary = {}
    for name in (Class.ORDINARY, Class.HARD, Class.DEGENERATE, Regime.REAL_UNITS):
        own = [trial for trial in trials if _group(trial) is name and not trial.problem.form]
        shares = [
            max(trial.error, trial.problem.exam.precision.unit) / budget
            for trial in own
            if trial.accurate and 0 < (budget := trial.problem.exam.standard.budget) < np.inf
        ]
        levels = QUANTILES if len(shares) >= FEWEST else {}
        if levels and sum(not t.accurate for t in own) > MOST_MISSED * len(own):
            levels = {"median": QUANTILES["median"]}
        quantiles = {word: float(np.quantile(shares, level)) for word, level in levels.items()}
        if len(own) >= FEWEST:
            summary[name.value] = Accuracy(sum(t.accurate for t in own) / len(own), quantiles)
    return summary


def _group(trial: Trial) -> Class | Regime:
    """Real units stand apart, so the classes hold what they held in a baseline of version 0.1.0."""
    return trial.regime if trial.regime is Regime.REAL_UNITS else trial.class_
