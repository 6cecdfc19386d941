"""Deals more problems where a subject came close to a worse verdict.

A fault that shows once in a thousand problems would otherwise come and go with the seed. Code
with the margin that the limits were calibrated for is never close, and so is never pursued.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice

from ..properties import Method, Problem
from ..properties.core.recipe import Recipe
from ..properties.generate import deck
from ..reports.model import Verdict
from .rules import Rules
from .session import Trial

SHARE = 0.5
"""The most problems to add, as a share of the deck."""
SECONDS = 10
"""The most to spend in long calls."""
HAND = 5
"""How many each family is dealt in its turn."""
WITNESSES = 4
"""This many misses settle it, and are enough for a diagnosis."""


def problems(
    trials: Sequence[Trial], rules: Rules, verdict: Verdict, seed: int, scale: float
) -> Iterator[Problem]:
    """Yield fresh problems from the families in which it nearly lost its verdict so far."""
    close = {t.problem.origin for t in trials if t.decisive and rules.close_call(t, verdict)}
    if not close:
        return
    method, options = Method.of(trials[0].problem), trials[0].problem.options
    families = deck.recipes_for(method, options)
    most = SHARE * scale * sum(family.quota for family in families)
    for family in islice(_hands([f for f in families if f.name in close]), math.ceil(most / HAND)):
        yield from deck.deal(method, options, family, seed, 1)


def _hands(families: Sequence[Recipe]) -> Iterator[Recipe]:
    """Each has a new name, and so a random stream of its own."""
    for turn in count() if families else ():
        for family in families:
            yield replace(family, name=f"{family.name}, hand {turn}", quota=HAND)
