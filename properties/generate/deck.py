"""The deck: seeded problems with a quota for every edge, solved once for all subjects."""

import math
import zlib
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..core.definition import Options
from ..core.method import Method
from ..core.problem import Problem
from ..core.recipe import Draw, Recipe

TRIES = 8
"""Draws allowed for each place in a quota. Some options leave a recipe short, or empty."""


def recipes_for(method: Method, options: Options) -> list[Recipe]:
    return [recipe for recipe in method.recipes if recipe.when(options)]


def deal(
    method: Method, options: Options, recipe: Recipe, seed: int, scale: float
) -> list[Problem]:
    """Return ``scale`` times a recipe's quota. Each recipe has a random stream of its own."""
    quota = math.ceil(recipe.quota * scale)
    rng = np.random.default_rng([seed, zlib.crc32(recipe.name.encode())])
    return list(islice(_kept(method, recipe, Draw(rng, options), quota * TRIES), quota))


def _kept(method: Method, recipe: Recipe, draw: Draw, tries: int) -> Iterator[Problem]:
    for _ in range(tries):
        X = recipe.design(draw)
        if draw.options.outputs == "many":
            outputs = draw.pick(1, 2, 2, 3, min(X.shape[1] + draw.ones, 6))
            y = np.column_stack([recipe.response(draw, X) for _ in range(outputs)])
        else:
            y = recipe.response(draw, X)
        args = {"X": X, "y": y, "w": recipe.weights(draw, X)}
        problem = method.drawn(draw, args, recipe.name)
        if recipe.damping:
            factor = recipe.damping(draw, X)
            problem = problem.replace(
                **{name: problem[name] / factor for name in problem.penalties}
            )
        if problem.examinable and problem.exam.standard.class_ is recipe.target:
            yield problem
