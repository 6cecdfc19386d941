"""Tries doubtful misses again, for the judge to tell their cause.

A rule that stops on slow progress, or that samples rows, now and then stops far too soon. An
unstable algorithm scatters when its data move by a rounding error. A wrong formula does neither.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import numpy as np

from ..judge import Judge, Retrials, Trial, converged, is_rounding_noise
from ..properties import Problem
from ..properties.generate.shrink import take
from .session import Session

UNITS = (4, 1 / 4, 2, 1 / 2, 8, 1 / 8)
"""Powers of two, so that each restatement keeps every tie."""
FEW_ROWS, REPEATS = 4, (4, 8)


def retry(trials: Sequence[Trial], judge: Judge, session: Session) -> Retrials:
    """An excuse must hold for every miss, so each kind of retrial ends at the first that fails."""
    misses = judge.wrong_answers(trials)
    restatements, perturbations, excused = {}, {}, False
    for miss in misses if judge.may_be_chance_stops(misses) else ():
        restatements[miss] = list(_until_converged(miss.problem, session))
        if not (excused := any(map(converged, restatements[miss]))):
            break
    for miss in () if excused else sorted(misses, key=lambda trial: -trial.error):
        perturbations[miss] = perturbed(miss, session)
        if not is_rounding_noise(miss, perturbations[miss]):
            break
    slow = [members for fault, members in judge.failures(trials) if fault.kind == "slow"]
    repeats = {only: session.afresh(only.problem) for only, *others in slow if not others}
    return Retrials(restatements, perturbations, repeats)


def perturbed(miss: Trial, session: Session) -> list[Trial]:
    """Attempt the same problem, then three with the first argument moved by a relative ``δ``."""
    if miss.answer is None:
        return []
    problem = miss.problem
    name, values = next(iter(problem.args.items()))
    noise = problem.exam.precision.delta * np.random.default_rng(0).standard_normal(
        (3, *values.shape)
    )
    copies = (problem.replace(**{name: values * (1 + z)}) for z in noise)
    return [session.attempt(each) for each in (problem, *copies) if each.examinable]


def _until_converged(problem: Problem, session: Session) -> Iterator[Trial]:
    for trial in map(session.attempt, _restated(problem)):
        yield trial
        if converged(trial):
            return


def _restated(problem: Problem) -> Iterator[Problem]:
    """Yield the problem with its rows shuffled, and with ``y`` in other units where that can be.

    A few rows have too few orders to change what a sampler draws, so they are repeated as well.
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
