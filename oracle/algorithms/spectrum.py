"""The eigenspaces of ``Av = λBv``, for rational ``A`` and ``B``: symmetric, and ``B`` definite.

Factoring the characteristic polynomial shows exactly which eigenvalues are repeated and which are
rational. If ``m`` has each eigenvalue as a simple root, ``(xB − A)⁻¹BS`` is ``N(x)/m(x)`` for a
matrix ``N`` of rational polynomials, and the part of ``S`` in the eigenspace of ``λ`` is
``N(λ)/m′(λ)``. So the eigenvalues are all that is approximated, and no eigenvector is iterated for.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb, arb_poly, ctx, fmpq, fmpq_mat, fmpq_poly

from ..enclosures.spectrum import check_brackets, check_factors, check_resolvent
from ..errors import UndecidedError
from ..exact.derived import derived, square_root
from ..exact.linalg import entries, identity, zeros
from ..exact.numbers import Array, matrix, objects
from ..exact.values import Enclosed, Rational, Value, decided, dyadic, elementwise, symbolic


@dataclass(frozen=True)
class Eigenspace:
    """The eigenspace of the root that has ``place`` smaller ones in a factor."""

    factor: int
    place: int
    span: range
    """Where it stands among the eigenvectors, by falling eigenvalue."""


class Spectrum:
    """``spaces`` lists the eigenspaces by falling eigenvalue. ``B`` is ``I`` unless given.

    >>> spectrum = Spectrum(np.array([[2.0, 1, 1], [1, 2, 1], [1, 1, 2]]))
    >>> [(spectrum.value(space), len(space.span)) for space in spectrum.spaces]
    [(4, 1), (1, 2)]
    >>> spectrum.leading(1, identity(3), identity(3))[0]
    [1/3, 1/3, 1/3]
    """

    def __init__(self, A: Array, B: Array | None = None) -> None:
        self.size = len(A)
        self._A, self._B = matrix(A), matrix(identity(len(A)) if B is None else B)
        self._M = self._B.solve(self._A)
        factors = [(f / f[f.degree()], power) for f, power in self._M.charpoly().factor()[1]]
        check_factors(self._A, self._B, factors)
        self._factors = [factor for factor, _ in factors]
        self._m = math.prod(self._factors, start=fmpq_poly([1]))
        self._guard = 16 * self._m.degree()
        self._known: dict[int, dict[tuple[int, int], arb]] = {}
        self.spaces: list[Eigenspace] = []
        for factor, place in self._roots(128 + self._guard):
            start = self.spaces[-1].span.stop if self.spaces else 0
            self.spaces.append(Eigenspace(factor, place, range(start, start + factors[factor][1])))

    def first(self, k: int) -> list[Eigenspace]:
        """Return the eigenspaces that hold the first ``k`` eigenvectors."""
        return [space for space in self.spaces if space.span.start < k]

    def tie(self, k: int) -> range:
        """Return the span of the eigenspace that the first ``k`` eigenvectors split, if any."""
        span = self.first(k)[-1].span
        return span if k < span.stop else range(0)

    def value(self, space: Eigenspace) -> Value:
        """Return the eigenvalue."""
        return self._residues(objects([self._m.derivative().left_shift(1)], ()), [space])

    def projector(self, space: Eigenspace) -> Value:
        """Return ``VVᵀ``, for any basis ``V`` of the eigenspace with ``VᵀBV = I``."""
        return self._residues(self._inverse_numerators, [space])

    def vectors(self, space: Eigenspace) -> tuple[Value, Value]:
        """Return a basis ``Z`` of the eigenspace with ``ZᵀBZ`` diagonal, and that diagonal."""
        rest, count = self.projector(space), len(space.span)
        columns: list[Value] = []
        squares: list[Value] = []
        while True:  # Cholesky's method on the projector, without the square roots
            j = pivot(rest)
            columns.append(rest[:, j])
            squares.append(rest[j, j])
            if len(columns) == count:
                return side_by_side(columns), side_by_side(squares)[0]
            rest = derived(lambda Q, z, d: Q - np.outer(z, z) / d, rest, columns[-1], squares[-1])

    def basis(self, space: Eigenspace) -> Value:
        """Return a basis ``V`` of the eigenspace with ``VᵀBV = I``."""
        Z, squares = self.vectors(space)
        return derived(np.divide, Z, square_root(squares))

    def leading(self, k: int, left: Array, right: Array) -> Value:
        """Return ``left·VVᵀB·right`` for the first ``k`` eigenvectors ``V``, with ``VᵀBV = I``.

        Where ``k`` splits an eigenspace, this takes the first of its ``vectors``.
        """
        whole = [space for space in self.spaces if space.span.stop <= k]
        total = self._residues(self._numerators(left, right), whole)
        if not (tie := self.tie(k)):
            return total
        Z, squares = (part[..., : k - tie.start] for part in self.vectors(self.first(k)[-1]))
        ends = Rational(left), Rational(entries(self._B * matrix(right)))
        return derived(lambda t, Z, d, L, R: t + (L @ Z / d) @ (Z.T @ R), total, Z, squares, *ends)

    def splits(self, k: int, left: Array, right: Array) -> bool:
        """Say whether ``k`` splits an eigenspace that adds something to ``leading``."""
        factor = self._factors[self.first(k)[-1].factor]
        return bool(self.tie(k)) and any(N % factor for N in self._numerators(left, right).flat)

    def _roots(self, bits: int) -> dict[tuple[int, int], arb]:
        """Enclose each eigenvalue to at least ``bits``, under its factor and place, in order."""
        if bits in self._known:
            return self._known[bits]
        found = sorted(
            (
                (*ends, i, place)
                for i, f in enumerate(self._factors)
                for place, ends in _bracket(f, bits)
            ),
            reverse=True,
        )
        if any(
            a[0] <= b[1] for a, b in pairwise(found)
        ):  # they differ, so more bits will part them
            return self._roots(2 * bits)
        check_brackets(self._factors, [(i, low, high) for low, high, i, _ in found])
        with ctx.workprec(bits):
            self._known[bits] = {(i, j): arb(low).union(arb(high)) for low, high, i, j in found}
        return self._known[bits]

    def _numerators(self, left: Array, right: Array) -> Array:
        """Return ``left·N(x)`` for ``S = right``, by Horner's rule."""
        (L, across), (whole, down) = (matrix(end).numer_denom() for end in (left, right))
        S = fmpq_mat(whole)  # long denominators are put back last, which spares their gcds
        N = [S]
        for coefficient in self._m.coeffs()[-2:0:-1]:
            N.insert(0, self._M * N[0] + S * coefficient)
        check_resolvent(self._A, self._B, S, self._m, N)
        terms = zip(*((fmpq_mat(L) * term).entries() for term in N), strict=True)
        polynomials = (fmpq_poly(list(term)) / (across * down) for term in terms)
        return objects(polynomials, (len(left), right.shape[1]))

    @cached_property
    def _inverse_numerators(self) -> Array:
        return self._numerators(identity(self.size), entries(self._B.inv()))

    def _residues(self, numerators: Array, spaces: Sequence[Eigenspace]) -> Value:
        """Sum ``N(λ)/m′(λ)`` over eigenvalues, entry by entry.

        What is plainly rational is kept exact, since a ball around a number that lies midway
        between two floats could never be rounded.
        """
        slope, flat = self._m.derivative(), numerators.ravel()
        exact = zeros(flat.size)
        surds: list[tuple[int, Eigenspace, fmpq_poly]] = []
        for i, f in enumerate(self._factors):
            chosen = [space for space in spaces if space.factor == i]
            if len(chosen) == f.degree():  # over all the roots of f, Σ h/f′ is h's top coefficient
                inverse = (self._m // f).xgcd(f)[1]
                exact += [(N * inverse % f)[f.degree() - 1] for N in flat]
            elif chosen:
                bottom = slope % f
                for entry, top in enumerate(N % f for N in flat):
                    ratio = top[bottom.degree()] / bottom[bottom.degree()]
                    if top == bottom * ratio:
                        exact[entry] += len(chosen) * ratio
                    else:
                        surds += [(entry, space, top) for space in chosen]
        if not surds:
            return Rational(exact.reshape(numerators.shape))

        def enclose() -> Array:
            total = exact.copy()
            with ctx.workprec(ctx.prec + self._guard):
                roots = self._roots(ctx.prec)
                slopes = {key: arb_poly(slope)(root) for key, root in roots.items()}
                for entry, space, top in surds:
                    key = space.factor, space.place
                    total[entry] += arb_poly(top)(roots[key]) / slopes[key]
            return total.reshape(numerators.shape)

        def expression() -> Array:
            total = elementwise(symbolic, exact)
            for entry, space, top in surds:
                f = self._factors[space.factor]
                total[entry] += _at_root(top * slope.xgcd(f)[1] % f, f, space.place)
            return total.reshape(numerators.shape)

        return Enclosed(numerators.shape, enclose, expression)


def top_eigenvector(C: Array) -> tuple[Array, bool]:
    """Enclose some top eigenvector of a symmetric matrix, and say if its eigenvalue is simple.

    ``C`` holds fractions or balls. With balls, a change of norm ``ε`` turns the projector of the
    midpoints by at most ``ε/(gap − ε)`` (Davis and Kahan, 1970), if the gap to the next eigenvalue
    is over ``2ε``. Raises UndecidedError if it is not.
    """
    exact = all(isinstance(entry, fmpq) for entry in C.flat)
    if not (exact or all(arb(entry).is_finite() for entry in C.flat)):
        raise UndecidedError("the matrix is unbounded")
    middle = C if exact else elementwise(lambda entry: dyadic(arb(entry).mid()), C)
    middle = (middle + middle.T) / 2
    spectrum = Spectrum(middle)
    top, simple = spectrum.spaces[0], not spectrum.tie(1)
    vector = spectrum.vectors(top)[0].entries(ctx.prec)[:, 0]
    if exact:
        return vector, simple
    change = sum(abs(arb(entry)) for entry in (C - middle).flat)
    values = [arb(spectrum.value(space).entries(ctx.prec).item()) for space in spectrum.first(2)]
    if not (simple and values[0] - values[1] > 2 * change):
        raise UndecidedError("the two largest eigenvalues are too close to tell apart")
    return vector + arb(0, 1) * change / (values[0] - values[1] - change), True


def pivot(square: Value) -> int:
    """Return the place of a diagonal entry that is proved positive, and is about the largest."""

    def question() -> int:
        diagonal = [arb(entry) for entry in square.entries(ctx.prec).diagonal()]
        if not (positive := [j for j, entry in enumerate(diagonal) if entry > 0]):
            raise UndecidedError("an eigenvector cannot be told from zero")
        return max(positive, key=lambda j: diagonal[j].lower())

    return decided(question)


def side_by_side(parts: Sequence[Value]) -> Value:
    """Return the matrix with these columns, or blocks of columns."""
    return derived(lambda *columns: np.column_stack(columns), *parts)


def _bracket(f: fmpq_poly, bits: int) -> list[tuple[int, tuple[fmpq, fmpq]]]:
    """Bracket and number the roots of a monic irreducible polynomial, from the least up."""
    if f.degree() == 1:
        return [(0, (-f[0], -f[0]))]
    with ctx.workprec(bits):
        roots: Any = f.numer().complex_roots()
        balls = [root.real for root, _ in roots]
        return list(enumerate(sorted((dyadic(x.lower()), dyadic(x.upper())) for x in balls)))


def _at_root(h: fmpq_poly, f: fmpq_poly, place: int) -> Any:
    """Return ``h`` at a root of ``f`` in SymPy: in radicals if ``f`` is quadratic."""
    import sympy

    polynomial = sympy.Poly([symbolic(c) for c in f.coeffs()[::-1]], sympy.Symbol("x"))
    root = sympy.rootof(polynomial, place)
    return sympy.expand(sum(symbolic(c) * root**power for power, c in enumerate(h.coeffs())))
