"""Searches further where a subject came close to a worse verdict.

A fault that shows once in a thousand problems would otherwise come and go with the seed. Code
with the margin that the limits were calibrated for is never close, and so costs no more.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice

from ..judge import Judge, Trial
from ..properties import Method, Problem
from ..properties.core.recipe import Recipe
from ..properties.generate import deck
from ..reports.model import Verdict

SHARE = 0.5
"""The most problems to add, as a share of the deck."""
SECONDS = 10
"""The most to spend in slow calls."""
BATCH = 5
"""How many each recipe is dealt in its turn."""
ENOUGH_MISSES = 4
"""This many misses settle it, and are enough for a diagnosis."""


def problems(
    trials: Sequence[Trial], judge: Judge, verdict: Verdict, seed: int, scale: float
) -> Iterator[Problem]:
    """Yield fresh problems from the recipes in which it nearly lost its verdict so far."""
    close = {t.problem.origin for t in trials if judge.near_miss(t, verdict)}
    if not close:
        return
    method, options = Method.of(trials[0].problem), trials[0].problem.options
    recipes = deck.recipes_for(method, options)
    most = SHARE * scale * sum(recipe.quota for recipe in recipes)
    for recipe in islice(
        _batches([f for f in recipes if f.name in close]), math.ceil(most / BATCH)
    ):
        yield from deck.deal(method, options, recipe, seed, 1)


def _batches(recipes: Sequence[Recipe]) -> Iterator[Recipe]:
    """Each has a new name, and so a random stream of its own."""
    for turn in count() if recipes else ():
        for recipe in recipes:
            yield replace(recipe, name=f"{recipe.name}, hand {turn}", quota=BATCH)
