"""Principal components regression and partial least squares."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq, nmod_mat

from ...algorithms.spectrum import Spectrum, decided, side_by_side, top_eigenvector
from ...errors import UndecidedError
from ...exact.linalg import entries, identity, product, solve, zeros
from ...exact.numbers import Array, matrix
from ...exact.values import Enclosed, Rational, Value
from ...gate import Answer, proved
from ...rows.counts import read_count
from ...rows.data import Intercept
from ..least_squares.solve import LeastSquares
from . import check as proofs
from .solve_centred import centred_fit, completed, slopes_of


@dataclass(frozen=True, eq=False)
class Components(Answer):
    """A fit on a few directions. ``rank`` is that of the design, with its ones."""

    coef: Value
    components: int
    """The number of directions used: ``k``, unless they ran out."""
    rank: int
    unique: bool
    """False if an exact tie left a choice that bears on the fit. ``coef`` follows one choice."""
    ols: LeastSquares = field(repr=False)
    _witness: Value | None = field(default=None, repr=False, kw_only=True)
    """What the audit needs to prove partial least squares."""


@dataclass(frozen=True, eq=False)
class PrincipalComponents(Components):
    spectrum: Callable[[], Spectrum] = field(repr=False)

    @property
    def tie(self) -> range:
        """The components whose variance equals that of the last one used, if some are left out."""
        return (
            self.spectrum().tie(self.components)
            if 0 < self.components < self.rank - 1
            else range(0)
        )

    @property
    def directions(self) -> Value:
        """The principal directions used, and those that tie with the last, as unit columns."""
        spectrum = self.spectrum()
        if not self.components:
            return Rational(zeros(spectrum.size, 0))
        return side_by_side([spectrum.basis(space) for space in spectrum.first(self.components)])


@proved(proofs.PrincipalComponents)
def pcr(
    X: Any, y: Any, k: int, *, weights: Any = None, intercept: Intercept = "first"
) -> PrincipalComponents:
    """Regress ``y`` on the first ``k`` principal components of the centred ``X``.

    >>> X = [[2, 0], [-2, 0], [0, 1], [0, -1]]
    >>> pcr(X, [5, 1, 4, 2], 1).coef, pcr(X, [5, 1, 4, 2], 2).coef
    ([3, 1, 0], [3, 1, 1])
    """
    k, fit = read_count("k", k, least=1), centred_fit(X, y, weights, intercept)
    data, rank = fit.data, fit.rank - 1
    spectrum = cache(lambda: Spectrum(data.moments.xx))
    if k >= rank:
        return PrincipalComponents(fit.coef, rank, fit.rank, True, fit, spectrum)
    slopes = slopes_of(fit)
    coef = spectrum().leading(k, data.directions(identity(len(slopes))), slopes)
    unique = not spectrum().splits(k, identity(len(slopes)), slopes)
    return PrincipalComponents(completed(data, coef), k, fit.rank, unique, fit, spectrum)


@proved(proofs.PartialLeastSquares)
def pls(
    X: Any, y: Any, k: int, *, weights: Any = None, intercept: Intercept = "first"
) -> Components:
    """Fit ``k`` steps of partial least squares to the centred data, or as many as there are.

    One output has a rational answer. With several, UndecidedError means a tie that is too close
    to call, at a step after an irrational one.

    >>> pls([[2, 0], [-2, 0], [0, 1], [0, -1]], [5, 1, 4, 2], 1).coef
    [3, 68/65, 17/65]
    """
    k, fit = read_count("k", k, least=1), centred_fit(X, y, weights, intercept)
    data = fit.data
    G, S = data.moments.xx, data.moments.xy
    # The steps run out just when they have spanned S, GS, G²S, …, and then the fit is complete.
    if (steps := _dimension(G, S, min(k + 1, fit.rank - 1))) <= k:
        return Components(fit.coef, steps, fit.rank, True, fit)
    if matrix(S).rank() == 1:
        span = _powers(G, S[:, S.any(axis=0)][:, :1], k)
        along = solve(product(span.T, product(G, span)), product(span.T, S))
        coef = Rational(data.per_output(data.coefficients(product(span, along))))
        return Components(coef, k, fit.rank, True, fit, _witness=Rational(along))

    @cache
    def run(bits: int) -> tuple[Array, Array, bool]:
        with ctx.workprec(bits + 32 * k):
            slopes, directions, unique = _nipals(G, S, k)
            return data.directions(identity(len(G))) @ slopes, directions, unique

    *parts, unique = decided(lambda: run(ctx.prec))

    def value(i: int) -> Value:
        def enclose() -> Any:
            try:
                return run(ctx.prec)[i]
            except UndecidedError:
                return np.full(parts[i].shape, arb.nan(), object)

        exact = all(isinstance(entry, fmpq) for entry in parts[i].flat)
        return Rational(parts[i]) if exact else Enclosed(parts[i].shape, enclose)

    return Components(completed(data, value(0)), k, fit.rank, unique, fit, _witness=value(1))


def _powers(G: Array, S: Array, count: int) -> Array:
    """Return ``S, GS, G²S, …`` side by side."""
    gram, blocks = matrix(G), [matrix(S)]
    while len(blocks) < count:
        blocks.append(gram * blocks[-1])
    return np.hstack([entries(block) for block in blocks])


def _dimension(G: Array, S: Array, most: int) -> int:
    """Return the dimension of the span of ``S, GS, G²S, …``, or ``most`` if that is less."""
    powers, _ = matrix(_powers(G, S, most)).numer_denom()
    if nmod_mat(powers, 2**61 - 1).rank() >= most:  # quick, and never above the true rank
        return most
    return min(int(powers.rank()), most)


def _nipals(G: Array, S: Array, k: int) -> tuple[Array, Array, bool]:
    """Run NIPALS on ``XᵀX`` and ``XᵀY``: in fractions while it can be, and then in balls.

    Return the slopes, the weights, and whether each top eigenvalue was simple.
    ``left`` is ``EᵀF``, and a score of the deflated ``E`` is ``Xr``.
    """
    slopes, left, unique = zeros(*S.shape), S, True
    weights: list[Array] = []
    earlier: list[tuple[Array, Array]] = []
    for _ in range(k):
        mix, simple = top_eigenvector(left.T @ left)
        unique &= simple
        weights.append(w := left @ mix)
        r = w - sum(before * (loading @ w) for before, loading in earlier)
        loading = G @ r
        loading = loading / (r @ loading)
        earlier.append((r, loading))
        overlap = r @ left
        slopes = slopes + np.outer(r / (r @ G @ r), overlap)
        left = left - np.outer(loading, overlap)
    return slopes, np.column_stack(weights), unique
