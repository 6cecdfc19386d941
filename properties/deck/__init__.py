"""The deck: seeded problems with a quota for every edge, solved once for all subjects."""

import math
import zlib
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..method import Method
from ..problem import Options, Problem
from .family import Draw, Family

TRIES = 8
"""Draws allowed for each place in a quota. Some options leave a family short, or empty."""


def families_for(method: Method, options: Options) -> list[Family]:
    return [family for family in method.families if family.when(options)]


def deal(
    method: Method, options: Options, family: Family, seed: int, scale: float
) -> list[Problem]:
    """Return ``scale`` times a family's quota. Each family has a random stream of its own."""
    quota = math.ceil(family.quota * scale)
    rng = np.random.default_rng([seed, zlib.crc32(family.name.encode())])
    return list(islice(_kept(method, family, Draw(rng, options), quota * TRIES), quota))


def _kept(method: Method, family: Family, draw: Draw, tries: int) -> Iterator[Problem]:
    for _ in range(tries):
        X = family.design(draw)
        if draw.options.outputs == "many":
            outputs = draw.pick(1, 2, 2, 3, min(X.shape[1] + draw.ones, 6))
            y = np.column_stack([family.response(draw, X) for _ in range(outputs)])
        else:
            y = family.response(draw, X)
        args = {"X": X, "y": y, "w": family.weights(draw, X)}
        problem = method.drawn(draw, args, family.name)
        if family.damping:
            factor = family.damping(draw, X)
            problem = problem.replace(
                **{name: problem[name] / factor for name in problem.penalties}
            )
        if problem.examinable and problem.exam.standard.class_ is family.target:
            yield problem
