"""Checkers for what the statistics of a fit are made from."""

from flint import arb, arb_mat


def solution_error(A: arb_mat, right: arb_mat, guess: arb_mat) -> arb | None:
    """Bound each entry of ``guess − A⁻¹·right``, where ``right`` begins with the identity.

    So ``guess`` begins with an ``R``, and if ``‖I − AR‖∞ < ½`` then ``‖A⁻¹‖∞ ≤ 2‖R‖∞``.
    """
    sums = [[sum(map(abs, row), arb(0)) for row in M.tolist()] for M in (right - A * guess, guess)]
    if not all(total.is_finite() for totals in sums for total in totals):
        return None
    residual, size = (max(total.upper() for total in totals) for totals in sums)
    return (2 * size * residual).upper() if residual < 0.5 else None
