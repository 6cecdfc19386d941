"""The checker for the Dantzig selector: a feasible point, and a dual point of equal value."""

import numpy as np
from flint import fmpq

from ..numbers import Array
from . import require


def check_dantzig(
    gram: Array, slopes: slice, t: fmpq, positive: bool, coef: Array, objective: fmpq, dual: Array
) -> None:
    """Accept ``objective`` as the least ``‖XᵀWr‖∞``, and ``coef`` as reaching it.

    ``gram`` is that of the design ``A`` and then one output. Let the slopes of ``u = dual`` have
    a 1-norm of at most 1, and ``Au`` a weighted mean of 0 if there is an intercept. Then every
    feasible ``b`` has ``‖XᵀWr‖∞ ≥ uᵀAᵀWr ≥ uᵀAᵀWy − t·‖XᵀWAu‖∞``.
    """
    q = len(coef)
    G, products = gram[:q, :q], gram[:q, q]
    gradient, image, b = products - G @ coef, G @ dual, coef[slopes]
    require(abs(b).sum() <= t and (not positive or all(b >= 0)), "the slopes are feasible")
    require(not any(np.delete(gradient, slopes)), "the intercept makes Σwr = 0")
    require(max([0, *abs(gradient)]) == objective, "the objective is ‖XᵀWr‖∞")
    require(abs(dual[slopes]).sum() <= 1 and not any(np.delete(image, slopes)), "u is feasible")
    reach = max([0, *(image if positive else abs(image))])
    require(dual @ products - t * reach == objective, "there is no duality gap")
