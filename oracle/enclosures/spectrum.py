"""Certificates for the eigenproblem ``Av = λBv``. All their arithmetic is exact.

Together they prove that ``N(λ)/m′(λ)`` is the part of ``S`` in the eigenspace of ``λ``: that part
is the residue at ``λ`` of the resolvent ``(xB − A)⁻¹BS``, and the resolvent is ``N(x)/m(x)``.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

from flint import fmpq, fmpq_mat, fmpq_poly

from ..errors import require


def check_factors(A: fmpq_mat, B: fmpq_mat, factors: Sequence[tuple[fmpq_poly, int]]) -> None:
    """Accept the eigenvalues as the roots of monic ``factors``, with these multiplicities."""
    whole = math.prod((factor**power for factor, power in factors), start=fmpq_poly([1]))
    require(whole == B.solve(A).charpoly(), "the factors multiply to det(xI − B⁻¹A)")


def check_brackets(
    factors: Sequence[fmpq_poly], brackets: Sequence[tuple[int, fmpq, fmpq]]
) -> None:
    """Accept each ``(i, low, high)`` as holding one root of ``factors[i]``, the largest first.

    Each factor changes sign in as many brackets as it has roots, and no two brackets meet.
    """
    require(all(low <= high for _, low, high in brackets), "a bracket is not empty")
    require(all(a[1] > b[2] for a, b in pairwise(brackets)), "the eigenvalues fall in order")
    for index, factor in enumerate(factors):
        ends = [sorted((factor(low), factor(high))) for i, low, high in brackets if i == index]
        require(len(ends) == factor.degree(), "every eigenvalue has a bracket")
        require(all(a <= 0 <= b for a, b in ends), "each bracket holds an eigenvalue")


def check_resolvent(
    A: fmpq_mat, B: fmpq_mat, S: fmpq_mat, m: fmpq_poly, N: Sequence[fmpq_mat]
) -> None:
    """Accept ``(xB − A)·N(x) = m(x)·BS``, power by power. ``N`` starts with its constant term."""
    require(len(N) == m.degree(), "N has a lower degree than m")
    for power, (below, here) in enumerate(pairwise([S * 0, *N, S * 0])):
        require(B * (below - S * m[power]) == A * here, "(xB − A)N(x) = m(x)BS")
