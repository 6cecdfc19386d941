"""Canonical correlation, and the regressions along its directions."""

from .solve import (
    Canonical,
    CurdsWhey,
    ReducedRank,
    cca,
    curds_whey,
    reduced_rank,
    reduced_rank_sigma,
)

__all__ = [
    "Canonical",
    "CurdsWhey",
    "ReducedRank",
    "cca",
    "curds_whey",
    "reduced_rank",
    "reduced_rank_sigma",
]
