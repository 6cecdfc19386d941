"""Audits of generalised least squares. They invert no covariance: the record holds ``V⁻¹r``."""

import numpy as np

from ...checks import require, same
from ...checks.matrices import times
from ...exact.numbers import Array, rationals
from ..least_squares.check import LeastSquares


class Generalised(LeastSquares):
    """Accepts ``coef`` by its scores ``s``, of which ``Vs = r`` and ``Xᵀs = 0``."""

    def restored(self, scores: Array) -> Array:
        return times(self.given["V"], scores)

    def check_coef(self, coef: Array) -> None:
        coef, design, scores = self.outputs(coef, self.q), self.design(self.data.X), self._scores
        residuals = rationals(np.asarray(self.data.Y)) - times(design, coef)
        same(self.restored(scores), self.w[:, None] * residuals, "the scores are V⁻¹r")
        require(not times(design.T, scores).any(), "XᵀV⁻¹r = 0")
        self.require_shortest(coef)

    def check_rss(self, rss: Array) -> None:
        same(self.outputs(rss), self._minima(), "the minimum is rᵀV⁻¹r")

    def _minima(self) -> Array:
        """Once ``coef`` is accepted ``Xᵀs = 0``, and so ``rᵀs = yᵀs``."""
        self.release("coef")
        minima: Array = (self._scores * rationals(np.asarray(self.data.Y))).sum(axis=0)
        return minima

    @property
    def _scores(self) -> Array:
        scores: Array = self.raw("_scores")
        return scores


class ManyOutputs(Generalised):
    """The scores of a row are ``wᵢSᵢ⁻¹rᵢ``."""

    def restored(self, scores: Array) -> Array:
        rows: Array = (self.given["S"] * scores[:, None, :]).sum(axis=2)
        return rows

    def check_rss(self, rss: Array) -> None:
        same(rss, self._minima().sum(), "the minimum is Σ wᵢrᵢᵀSᵢ⁻¹rᵢ")
