"""Tells an iteration that was unlucky in where it stopped from one that solves another problem.

A rule that stops on slow progress, or that samples rows, now and then stops far too soon. A wrong
formula misses however the problem is stated.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import numpy as np

from ..properties import Problem
from ..properties.generate.shrink import take
from .rules import CLOSE_EXCESS
from .session import Session, Trial

MOST_MISSES = 6
"""More than this in one run is no longer luck."""
UNITS = (4, 1 / 4, 2, 1 / 2, 8, 1 / 8)
"""Powers of two, so that each restatement keeps every tie."""
FEW_ROWS, REPEATS = 4, (4, 8)


def unlucky_stops(misses: Sequence[Trial], session: Session) -> bool:
    """Whether these misses are few, and each is solved when its problem is restated."""
    return 0 < len(misses) <= MOST_MISSES and all(_unlucky(trial, session) for trial in misses)


def _unlucky(trial: Trial, session: Session) -> bool:
    if trial.answer is None or trial.problem.exam.orthogonal:  # there, one step is exact
        return False
    attempts = map(session.attempt, _restated(trial.problem))
    return any(trial.excess <= CLOSE_EXCESS for trial in attempts)


def _restated(problem: Problem) -> Iterator[Problem]:
    """Yield the problem with its rows shuffled, and with ``y`` in other units where that can be.

    A few rows have too few orders to change a sampler's luck, so they are then repeated as well.
    """
    rng, rows = np.random.default_rng(0), list(range(problem.extents["n"]))
    for unit in UNITS:
        rescaled = problem.replace(y=unit * problem["y"]) if "y" in problem.args else problem
        copy = next(_equivalents(problem, rescaled, unit, unit), problem)
        if (copy := take(copy, "n", rng.permutation(rows).tolist())).examinable:
            yield copy
    for times in REPEATS if len(rows) <= FEW_ROWS else ():
        yield from islice(_equivalents(problem, take(problem, "n", times * rows), times, 1), 1)


def _equivalents(problem: Problem, other: Problem, factor: float, unit: float) -> Iterator[Problem]:
    """Yield ``other`` with those penalties times ``factor`` that give the answer times ``unit``."""
    penalties, expected = problem.penalties, problem.exam.expected
    for count in range(len(penalties) + 1):
        for names in combinations(penalties, count):
            copy = other.replace(**{name: factor * problem[name] for name in names})
            if copy.examinable and all(
                np.array_equal(part, unit * expected[name])
                for name, part in copy.exam.expected.items()
            ):
                yield copy
