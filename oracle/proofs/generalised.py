"""The checker for generalised least squares. It inverts no covariance."""

from ..numbers import Array, matrix
from . import require


def check_gls(design: Array, Y: Array, V: Array, coef: Array, scores: Array, rss: Array) -> None:
    """Accept ``coef`` by its scores ``s = V⁻¹r``: ``Vs = r`` and ``Xᵀs = 0``."""
    X, s = matrix(design), matrix(scores)
    residuals = matrix(Y) - X * matrix(coef)
    require(matrix(V) * s == residuals, "the scores are V⁻¹r")
    require(not any((X.transpose() * s).entries()), "XᵀV⁻¹r = 0")
    sums = s.transpose() * residuals
    require(list(rss) == [sums[k, k] for k in range(len(rss))], "the minimum is rᵀV⁻¹r")


def check_multi_gls(
    design: Array, Y: Array, w: Array, S: Array, coef: Array, scores: Array, rss: object
) -> None:
    """Accept ``coef`` by its scores ``sᵢ = wᵢSᵢ⁻¹rᵢ``, of which ``Σ xᵢsᵢᵀ = 0``."""
    residuals = Y - design.dot(coef)
    restored = (S * scores[:, None, :]).sum(axis=2)
    require((restored == w[:, None] * residuals).all(), "the scores are wᵢSᵢ⁻¹rᵢ")
    require(not any((matrix(design.T) * matrix(scores)).entries()), "Σ wᵢxᵢrᵢᵀSᵢ⁻¹ = 0")
    require((scores * residuals).sum() == rss, "the minimum is Σ wᵢrᵢᵀSᵢ⁻¹rᵢ")
