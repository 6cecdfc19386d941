"""The problems for the Dantzig selector."""

import numpy as np

from ...core.numerics import least_squares
from ...core.recipe import Draw, Drawn
from ...generate.penalties import reduced


def with_bound(draw: Draw, args: Drawn) -> Drawn:
    """Zero, tiny, binding, just enough for least squares, or slack."""
    enough = abs(least_squares(*reduced(draw, args))).sum() or 1.0
    t = enough * draw.pick(0, 1e-4, 1, 1.5, 100, *draw.rng.uniform(0.05, 1, 10))
    if not np.any(args["X"] % 1) and draw.between(0, 1):  # so that it may fall on a vertex
        t = np.ceil(2 * t) / 2
    return {"t": t}
