"""How far rounding errors can move each least-squares coefficient, from the Gram matrix alone.

If each column ``aₖ`` of the design moves by at most ``δ·sₖ`` in norm, and ``y`` by ``δ‖y‖``,
then to first order, with ``C = (AᵀA)⁻¹``,

    |Δbⱼ| ≤ δ·(√Cⱼⱼ·(‖y‖ + Σ sₖ|bₖ|) + ‖r‖·Σ |Cⱼₖ|sₖ).

Householder QR has ``sₖ = ‖aₖ‖``, and the SVD drivers have the largest norm for every ``k``.
Forming ``AᵀA`` puts ``‖y‖ + Σ sₖ|bₖ|`` in the place of ``‖r‖``.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from ..oracle.exact.linalg import entries, product, zeros
from ..oracle.exact.numbers import Array, matrix, rationals
from ..oracle.exact.values import dyadic, elementwise
from ..properties.core.thresholds import Precision

STEADY_ROWS = 4096
"""Past this many rows ``δ`` grows as their square root, as the error of a long sum does."""


@dataclass(frozen=True, eq=False)
class Allowance:
    """Rational bounds on each coefficient's error."""

    stable: Array
    """What the most stable methods may lose."""
    usual: Array
    """What other right code may lose, without being wrong by the standard of ``certify``."""
    squared: Array
    """What the normal equations may lose."""
    condition: float
    """``κ`` of the design, with its columns scaled to one length."""


def allowance(fit: Any, rows: int, precision: Precision) -> Allowance:
    """Bound the coefficients of the independent columns, the others being held fixed."""
    gram, basis, q = fit.data.gram, list(fit.basis), len(fit.coef)
    bounds = zeros(3, q)
    if not basis:
        return from_radii(np.zeros(q), 1, 1.0)
    square = gram[np.ix_(basis, basis)]
    C = _inverse(square)
    delta = precision.delta * max(1.0, math.sqrt(rows / STEADY_ROWS))
    norms, y, r = _roots(square.diagonal()), arb(gram[q, q]).sqrt(), _roots(fit.rss.entries())
    coef, free = fit.coef.entries(), [j for j in range(q) if j not in basis]
    basic = coef - product(fit.kernel.entries(), coef[free, None])[:, 0]
    b, spread = elementwise(arb, abs(basic[basis])), _roots(C.diagonal())

    def bound(sizes: Array, squared: bool = False) -> Array:
        reach = y + sizes @ b
        moved = spread * reach + (abs(C) @ sizes) * (reach if squared else r.item())
        return _rational(moved * delta)

    widest = max(norms, key=arb.mid)
    stable, normwise = bound(norms), bound(np.full(len(basis), widest, object))
    squared = bound(norms, squared=True)
    scale = y.max(((norms * b) @ (norms * b)).sqrt())
    right = _rational(scale * precision.tolerance / norms)
    if _condition(square / widest**2, C * widest**2) > precision.hard_condition:
        normwise = np.minimum(normwise, right)
    usual = np.maximum(np.maximum(stable, normwise), np.minimum(squared, right))
    bounds[:, basis] = stable, usual, squared
    units = np.outer(norms, norms)
    return Allowance(bounds[0], bounds[1], bounds[2], _condition(square / units, C * units))


def _inverse(square: Array) -> Array:
    """Return balls that are tight beside the diagonal. The matrix is positive definite."""
    bits = 128
    while True:
        with ctx.workprec(bits):
            C = entries(arb_mat(matrix(square)).inv(nonstop=True))
            if all(entry > 0 and entry.rel_accuracy_bits() > 30 for entry in C.diagonal()):
                return C
        bits *= 4


def _condition(square: Array, inverse: Array) -> float:
    sizes = [elementwise(float, each).astype(float) for each in (square, inverse)]
    if not np.isfinite(sizes).all():
        return math.inf
    return math.prod(math.sqrt(np.linalg.norm(each, 2)) for each in sizes)


def _roots(values: Array) -> Array:
    return elementwise(lambda value: arb(value).sqrt(), values)


def _rational(balls: Array) -> Array:
    return elementwise(lambda ball: dyadic(ball.upper()), balls)


def from_radii(radii: Array, share: float, condition: float) -> Allowance:
    """Allow these errors, of which the data explain a share."""
    return Allowance(rationals(radii * share), rationals(radii), rationals(radii), condition)
