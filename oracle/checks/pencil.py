"""The eigenvalues of ``Av = λBv``, as FLINT isolates them, and tests of vectors against them."""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_poly

from ..errors import require
from ..exact.numbers import Array, matrix
from ..exact.values import elementwise
from .compare import same_product
from .matrices import as_array, as_balls, times


class Pencil:
    """``A`` and ``B`` are symmetric, and ``B`` is positive definite.

    >>> pencil = Pencil(np.diag([2.0, 6.0, 2.0]), np.eye(3))
    >>> pencil.values(), pencil.tie(2)
    ([6, 2, 2], range(1, 3))
    """

    def __init__(self, A: Array, B: Array) -> None:
        self.A, self.B = A, B
        self._M = matrix(B).solve(matrix(A))
        self._factors = self._M.charpoly().factor()[1]
        self._known: dict[int, list[tuple[Any, int, fmpq_poly]]] = {}

    def values(self) -> list[Any]:
        """Return the eigenvalues, the largest first."""
        return [root for root, count, _ in self._roots(ctx.prec) for _ in range(count)]

    def span(self, m: int) -> range:
        """Return the places of the eigenvalues that equal the one in place ``m``."""
        return self._places[m][0]

    def tie(self, k: int) -> range:
        return self.span(k - 1) if k in self.span(k - 1) else range(0)

    def check_vectors(self, V: Array, start: int, stop: int) -> None:
        """Accept the eigenvectors in these places, with ``VᵀBV = I``."""
        require(V.shape == (len(self.A), stop - start), "each eigenvalue has a vector")
        BV, values = times(self.B, V), np.array(self.values()[start:stop], object)
        same_product(self.A, V, BV * values, "Av = λBv")
        same_product(V.T, BV, np.eye(stop - start, dtype=object), "VᵀBV = I")

    def project(self, rows: Array, k: int) -> Array:
        """Enclose ``rows·VVᵀB``, for the first ``k`` eigenvectors, which split no eigenspace.

        That is ``rows·P(B⁻¹A)``, for the polynomial that is 1 at their eigenvalues and 0 at the
        rest. Newton's form of it is built from divided differences.
        """
        with ctx.workprec(ctx.prec + 16 * len(self.A)):
            firsts = [m for m in range(len(self.A)) if m == self.span(m).start]
            nodes = elementwise(arb, np.array(self.values(), object)[firsts])
            weights = np.array([arb(int(m < k)) for m in firsts])
            M, term, total = arb_mat(self._M), as_balls(rows), arb_mat(*rows.shape)
            for j, node in enumerate(nodes):
                total, term = total + term * weights[j], term * M - term * node
                weights[j + 1 :] = (weights[j + 1 :] - weights[j]) / (nodes[j + 1 :] - node)
            return as_array(total)

    def has_part(self, rows: Array, m: int) -> bool:
        """Whether rational rows have a part in the eigenspace of place ``m``.

        They have one there just if they have one for each root of the same factor.
        """
        rest = matrix(rows)
        for factor, _ in self._factors:
            if factor != self._places[m][1]:
                start, rest = rest, rest * 0
                for coefficient in reversed(factor.coeffs()):
                    rest = rest * self._M + start * coefficient
        return bool(as_array(rest).any())

    @cached_property
    def _places(self) -> list[tuple[range, fmpq_poly]]:
        places: list[tuple[range, fmpq_poly]] = []
        for _, count, factor in self._roots(ctx.prec):
            places += [(range(len(places), len(places) + count), factor)] * count
        return places

    def _roots(self, bits: int) -> list[tuple[Any, int, fmpq_poly]]:
        """Return each eigenvalue, exact if it is a fraction, with its multiplicity and factor."""
        if bits not in self._known:
            with ctx.workprec(bits):
                found = [(x, count, f) for f, count in self._factors for x in _real_roots(f)]
                found.sort(key=lambda root: arb(root[0]).mid(), reverse=True)
                apart = all(a[0] > b[0] for a, b in pairwise(found))
            self._known[bits] = found if apart else self._roots(2 * bits)
        return self._known[bits]


def _real_roots(factor: fmpq_poly) -> list[arb | fmpq]:
    if factor.degree() == 1:
        return [-factor[0] / factor[1]]
    roots: Any = factor.numer().complex_roots()
    return [root.real for root, _ in roots]
