"""Checkers for the rational parts of the derived directions. ``G`` is ``XᵀX`` and ``S`` is ``XᵀY``.

Their eigenspaces are accepted by the checkers in ``spectrum``.
"""

from flint import arb, fmpq

from ..numbers import Array, matrix
from . import require


def check_krylov(G: Array, S: Array, start: Array, steps: Array, slopes: Array) -> None:
    """Accept ``slopes`` as least squares in the span of ``s, Gs, …``, where ``s`` spans ``S``.

    ``steps`` holds their coordinates in that span, a row for each power of ``G``.
    """
    gram, power = matrix(G), matrix(start)
    require(any(power.entries()), "the first direction is not zero")
    across = matrix(S.T) * power
    require(
        matrix(S) * (power.transpose() * power)[0, 0] == power * across.transpose(),
        "the first direction spans Xᵀy",
    )
    rest = matrix(slopes)
    gradient = (matrix(S) - gram * rest).transpose()
    for row in steps:
        require(not any((gradient * power).entries()), "the residual is orthogonal to the scores")
        rest -= power * matrix(row[None])
        power = gram * power
    require(not any(rest.entries()), "b lies in the span of s, Gs, …")


def check_scores(G: Array, S: Array, weights: Array, slopes: Array) -> None:
    """Refuse enclosed slopes whose residual is proved not to be orthogonal to the scores."""
    overlaps = weights.T @ (S - G @ slopes)
    require(all(0 in arb(x) for x in overlaps.flat), "the residual is orthogonal to the scores")


def check_curds_whey(
    G: Array, S: Array, YY: Array, lam: fmpq, share: fmpq, ols: Array, slopes: Array
) -> None:
    """Accept ``slopes`` as ``BM((1 − p/n)M + (p/n)I)⁻¹``, where ``share`` is ``p/n``.

    ``B`` is the ridge fit, and ``M = (YᵀY)⁻¹SᵀB^ols``.
    """
    gram, C = matrix(G), matrix(slopes)
    require(gram * matrix(ols) == matrix(S), "XᵀXB = XᵀY")
    M = matrix(YY).solve(matrix(S.T) * matrix(ols))
    shrunk = C * M * (1 - share) + C * share
    require(gram * shrunk + shrunk * lam == matrix(S) * M, "(XᵀX + λI)C((1 − p/n)M + p/n) = XᵀYM")
