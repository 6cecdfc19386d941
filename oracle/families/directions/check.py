"""Audits of the derived directions. ``G`` is ``XᵀX``, ``S`` is ``XᵀY`` and ``B`` least squares.

An enclosure was proved by the checkers in ``spectrum``. The audit sees that the record holds it,
for the caller's problem.
"""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from flint import ctx, fmpq, fmpq_mat

from ...checks import require, same
from ...checks.audit import PRECISIONS, Audit
from ...checks.matrices import as_array, rank, same_product, times
from ...checks.pencil import Pencil
from ...checks.roots import indefinite, positive_definite
from ...exact.numbers import Array, matrix
from ...exact.values import Rational
from ..least_squares.check import LeastSquares


class Centred(Audit):
    default_intercept = "first"

    def source(self) -> Any:
        return self.raw("ols")

    def check_ols(self, ols: Any) -> None:
        self.adopt(ols, LeastSquares)

    @cached_property
    def k(self) -> int:
        return int(self.given["k"])

    @cached_property
    def B(self) -> Array:
        return self.outputs(self.get("ols").coef.entries(), self.q)[self.slopes]

    def require_complete(self, coef: Array) -> None:
        same(coef, self.get("ols").coef.entries(), "with every direction the fit is least squares")


class Truncated(Centred):
    """Rows of least-squares slopes, projected on the first ``k`` eigenvectors of a pencil."""

    pencil: Pencil
    most: int
    """The number of eigenvalues that are not zero."""

    @property
    def tie(self) -> range:
        return self.pencil.tie(self.k) if self.k < self.most else range(0)

    def check_components(self, components: int) -> None:
        same(components, min(self.k, self.most), "k directions are used, unless they run out")

    def check_tie(self, tie: range) -> None:
        require(tie == self.tie, "tie spans the eigenspace that k splits")

    def check_vectors(self, V: Array) -> None:
        self.pencil.check_vectors(V, 0, max(min(self.k, self.most), self.tie.stop))

    def require_projection(self, whole: Array, part: Array, vectors: str) -> None:
        if self.tie:
            V = self.get(vectors)[:, : self.k]
            same(part, times(times(whole, V), times(V.T, self.pencil.B)), "the fit is projected")
        else:
            self.pencil.check_projection(whole, part, self.k)


class PrincipalComponents(Truncated):
    @cached_property
    def pencil(self) -> Pencil:  # type: ignore[override]
        return Pencil(self.centred[0], np.eye(self.p, dtype=object))

    @property
    def most(self) -> int:  # type: ignore[override]
        return self.design_rank - 1

    check_directions = Truncated.check_vectors

    def check_coef(self, coef: Array) -> None:
        if self.k >= self.most:
            return self.require_complete(coef)
        return self.require_projection(self.B.T, self.slopes_of(coef).T, "directions")

    def check_unique(self, unique: bool) -> None:
        due = not (self.tie and self.pencil.has_part(self.B.T, self.k - 1))
        same(unique, due, "unique says whether a tie bears on the fit")


class ReducedRank(Truncated):
    @cached_property
    def pencil(self) -> Pencil:  # type: ignore[override]
        _, S, YY = self.centred
        return Pencil(times(S.T, self.B), self.given.get("Sigma", YY))

    @cached_property
    def most(self) -> int:  # type: ignore[override]
        return rank(self.B)

    check_U = Truncated.check_vectors

    def check_coef(self, coef: Array) -> None:
        if self.k >= self.most:
            return self.require_complete(coef)
        return self.require_projection(self.B, self.slopes_of(coef), "U")

    def check_unique(self, unique: bool) -> None:
        same(unique, not self.tie, "unique says whether k splits an eigenspace")


class Canonical(Centred):
    @cached_property
    def pencils(self) -> tuple[Pencil, Pencil]:
        """Those of ``V`` and of ``U``. Their eigenvalues are the squared correlations."""
        G, S, YY = self.centred
        back = as_array(matrix(YY).solve(matrix(S.T)))
        return Pencil(times(S, back), G), Pencil(times(S.T, self.B), YY)

    def check_corr(self, corr: Array) -> None:
        require(not (corr < 0).any(), "no correlation is negative")
        same(corr * corr, self.pencils[1].values()[: self.k], "c² is an eigenvalue")

    def check_U(self, U: Array) -> None:
        self.pencils[1].check_vectors(U, 0, self.k)

    def check_V(self, V: Array) -> None:
        (G, S, _), U = self.centred, self.get("U")
        require(V.shape == (self.p, self.k), "V has k columns")
        GV = times(G, V)
        same_product(V.T, GV, np.eye(self.k, dtype=object), "the variates are orthonormal")
        same_product(S, U, GV * self.get("corr"), "XᵀYu = c·XᵀXv")
        same_product(S.T, V, times(self.centred[2], U) * self.get("corr"), "YᵀXv = c·YᵀYu")

    def check_spaces(self, spaces: tuple[Any, ...]) -> tuple[Any, ...]:
        def check(basis: Array, pencil: Pencil, m: int) -> None:
            pencil.check_vectors(basis, pencil.span(m).start, pencil.span(m).stop)

        require([*map(len, spaces)] == [2] * self.k, "each pair has its two spaces")
        return tuple(
            tuple(self.admit(V, check, side, m) for V, side in zip(pair, self.pencils, strict=True))
            for m, pair in enumerate(spaces)
        )

    def check_unique(self, unique: bool) -> None:
        """The other pencil differs only in the number of its zeros."""
        spans = [self.pencils[1].span(m) for m in range(self.k)]
        zeros = self.p - rank(self.B) if self.k > rank(self.B) else 0
        due = all(len(span) == 1 for span in spans) and zeros <= 1
        same(unique, due, "unique says whether a correlation is repeated")


class CurdsWhey(Centred):
    """With ``M = (YᵀY)⁻¹SᵀB``, the shrinkage is ``M((1 − p/n)M + (p/n)I)⁻¹``."""

    defaults: ClassVar[dict[str, Any]] = {"lam": fmpq(0)}

    def check_shrinkage(self, shrinkage: Array) -> None:
        (_, S, YY), share = self.centred, fmpq(self.p, self.n)
        explained = times(S.T, self.B)
        require(shrinkage.shape == YY.shape, "the shrinkage is K×K")
        same(times(explained * (1 - share) + YY * share, shrinkage), explained, "Λ is ESL's")

    def check_coef(self, coef: Array) -> None:
        (G, S, _), b = self.centred, self.slopes_of(coef)
        due = times(S, self.get("shrinkage"))
        same(times(G, b) + self.given["lam"] * b, due, "(XᵀX + λI)b = XᵀY·UΛU⁻¹")

    def check_unique(self, unique: bool) -> None:
        same(unique, True, "the shrunken fit is unique")


class PartialLeastSquares(Centred):
    """The record's witness is the weights, or if ``S`` has rank 1 the steps along its powers."""

    @cached_property
    def dimension(self) -> int:
        """That of the span of ``S, GS, G²S, …``, or ``k + 1`` if that is less."""
        G, S = (matrix(part).numer_denom()[0] for part in self.centred[:2])
        most, rows = min(self.k + 1, self.design_rank - 1), list[Any]()
        for _ in range(most):
            rows, S = rows + S.transpose().tolist(), G * S
        return rank(fmpq_mat(rows), most)

    def check_components(self, components: int) -> None:
        same(components, min(self.k, self.dimension), "k steps are taken, unless they run out")

    def check_coef(self, coef: Array) -> None:
        if self.dimension <= self.k:
            return self.require_complete(coef)
        (G, S, _), b = self.centred, self.slopes_of(coef)
        if rank(S) == 1:
            require(isinstance(self.raw("coef"), Rational), "the fit is rational")
            return check_krylov(G, S, self.k, self.raw("_witness").entries(), b)
        same(S - times(G, b), self._nipals()[1], "the residual is that of the scores")
        overlaps = times(self.get("ols").kernel.entries()[self.slopes].T, b)
        return same(overlaps, 0 * overlaps, "b lies in the span of the weights")

    def check_unique(self, unique: bool) -> None:
        proved = self.dimension <= self.k or rank(self.centred[1]) == 1
        for bits in () if proved else PRECISIONS if unique else PRECISIONS[1:2]:
            with ctx.workprec(bits):
                if proved := self._nipals()[0]:
                    break
        same(unique, proved, "unique says whether each top eigenvalue is simple")

    def _nipals(self) -> tuple[bool, Array]:
        """Accept each weight as a top eigenvector. Say if all are simple, and return ``EᵀF``."""
        (G, S, _), weights, simple = self.centred, self.raw("_witness").entries(ctx.prec), True
        require(weights.shape == (self.p, self.k), "each step has a weight")
        with ctx.workprec(ctx.prec + 32 * self.k):
            for w in weights.T:
                v, g = w @ S, G @ w
                top = v @ v / (w @ w)
                same(S @ v, w * top, "a weight is an eigenvector of EᵀFFᵀE")
                gaps = np.diag([top] * len(v)) - times(S.T, S) + np.outer(v, v / (w @ w))
                require(not indefinite(gaps), "no eigenvalue is larger")
                simple = simple and positive_definite(gaps)
                loading = g / (w @ g)
                G, S = G - np.outer(loading, g), S - np.outer(loading, v)
        return simple, S


def check_krylov(G: Array, S: Array, k: int, steps: Array, slopes: Array) -> None:
    """Accept ``slopes`` as least squares in the span of ``s, Gs, …``, where ``S`` has rank 1.

    ``s`` is its first column that is not zero, and ``steps`` has a row for each power of ``G``.
    """
    require(len(steps) == k, "there are k steps")
    gram, power, rest = matrix(G), matrix(S[:, S.any(axis=0)][:, :1]), matrix(slopes)
    gradient = (matrix(S) - gram * rest).transpose()
    for row in steps:
        require(not any((gradient * power).entries()), "the residual is orthogonal to the scores")
        rest -= power * matrix(row[None])
        power = gram * power
    require(not any(rest.entries()), "b lies in the span of s, Gs, …")
