"""Carries a lasso solution over to penalties that are known only as balls."""

import numpy as np
from flint import arb, arb_mat, fmpq

from ..numbers import Array, matrix


def enclose(G: Array, c: Array, penalties: Array, positive: bool, near: Array) -> Array:
    """Enclose the minimiser for any penalties in the balls, given the one at their midpoints.

    The optimality conditions of the two give ``dᵀGd ≤ ‖Δpenalties‖·‖d‖`` for their difference
    ``d``, so ``‖d‖ ≤ tr G⁻¹·‖Δpenalties‖₁``. A slope is exactly zero if its pull is below its
    penalty all over that enclosure. ``G`` is positive definite, and each column is one output.
    """
    p = len(G)
    inverse = arb_mat(G.tolist()).solve(arb_mat(matrix(np.eye(p))), nonstop=True)
    radii = [inverse.trace() * sum(ball.rad() for ball in column) for column in penalties.T]
    balls: Array = near + np.array([arb(0, 1) * radius for radius in radii])
    pulls = c - G @ balls
    balls[(pulls if positive else abs(pulls)) < penalties] = fmpq(0)
    return balls
