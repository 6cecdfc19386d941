"""The problems of a task, and the line of the rubric that each counts for."""

import os
from collections import Counter
from functools import cache
from pathlib import Path

from ..engine import plan
from ..engine.settings import EFFORTS
from ..oracle.errors import InputError
from ..properties import Method, Options, Problem
from ..properties.core.features import FEATURES
from ..properties.core.regimes import counts
from ..properties.core.thresholds import Class
from ..properties.generate import deck
from .assignment import Task

MOST_ROWS = 600
"""Students rightly multiply n×n matrices. So only one taller problem is posed, the shortest."""

_EDGES = (
    *("one-column", "square", "wide", "repeated-rows", "constant-column", "zero-entries"),
    *("constant-response", "zero-weights"),
)


def problems(task: Task, seed: int) -> dict[Problem, str]:
    """Return each problem with its line, in the order of asking. They are solved once."""
    return _problems(task.record, task.options, seed, task.effort, tuple(task.exclude))


@cache
def _problems(
    method: Method, options: Options, seed: int, effort: str, exclude: tuple[str, ...]
) -> dict[Problem, str]:
    # No data files: a grade must not depend on which of them a machine has.
    examples = plan.corpus(method, options, Path(os.devnull)).problems.values()
    families = deck.recipes_for(method, options)
    dealt = [p for f in families for p in plan.dealt(method, options, f, seed, EFFORTS[effort])]
    tall = [p for p in dealt if _rows(p) > MOST_ROWS and p.exam.standard.class_ is Class.ORDINARY]
    shortest = min(tall, key=_rows, default=None)
    seen, turns = Counter[str](), {}
    for problem in (*examples, *dealt):
        standard = problem.exam.standard
        judged = counts(problem) and standard.class_ is not Class.SKIPPED
        excluded = any(FEATURES[name].of(problem) for name in exclude)
        if judged and not excluded and (_rows(problem) <= MOST_ROWS or problem is shortest):
            # The families take turns, so that a run that ends early has met them all.
            seen[problem.origin] += 1
            turns[problem] = standard.class_.turn, not problem.exam.easy, seen[problem.origin]
    if not any(problem.exam.standard.class_ is Class.ORDINARY for problem in turns):
        raise InputError(f"the exclusions leave {method.name} no ordinary problem to judge by")
    worked = set(examples)
    return {p: _line(p, p in worked) for p in sorted(turns, key=turns.__getitem__)}


def _rows(problem: Problem) -> int:
    return problem.extents.get("n", 0)


def _line(problem: Problem, worked: bool) -> str:
    class_ = problem.exam.standard.class_
    if class_ is not Class.ORDINARY:
        return "singular" if class_ is Class.DEGENERATE else "stability"
    if worked:
        return "examples"
    edge = any(FEATURES[name].of(problem) for name in _EDGES)
    zero = not all(values.any() for values in problem.args.values())
    return "general" if problem.exam.easy and not (edge or zero) else "edges"
