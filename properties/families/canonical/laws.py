"""The laws of canonical correlation, reduced rank, and curds and whey."""

from collections.abc import Iterator

import numpy as np

from .... import oracle
from ...core.claims import asked_of, coef_of, mixing_matrix, rss_of
from ...core.law import Claim, Lab, law


@law("the order of correlations", rank="full")
def ordered_correlations(lab: Lab) -> Iterator[Claim]:
    """Canonical correlations lie in [0, 1] and fall in order."""
    corr = list(lab.solve()["corr"])
    yield Claim("the next correlation", [*corr, 0], [1, *corr], at_most=True)


@law("uncorrelated variates", rank="full")
def uncorrelated_variates(lab: Lab) -> Iterator[Claim]:
    """Variates of different pairs are uncorrelated, and those of one pair have its correlation."""
    given = lab.solve()
    T, S = lab.centred(lab.X) @ given["V"], lab.centred(lab.Y) @ given["U"]
    TT, SS, TS = (a.T @ (lab.W * b) for a, b in ((T, T), (S, S), (T, S)))
    apart = ~np.eye(len(TT), dtype=bool)
    yield Claim("a product of variates of different pairs", [TT[apart], SS[apart], TS[apart]])
    squares = given["corr"] * given["corr"] * TT.diagonal() * SS.diagonal()
    yield Claim("⟨Xv, Yu⟩²", TS.diagonal() * TS.diagonal(), squares)


@law("indifference to mixing", rank="full")
def mixed_correlations(lab: Lab) -> Iterator[Claim]:
    """Canonical correlations survive any invertible mix of the columns of ``X`` or of ``Y``."""
    X, Y = (values @ mixing_matrix(lab, values.shape[1]) for values in (lab.X, lab.Y))
    yield Claim("a correlation after mixing", lab.solve(X=X, y=Y)["corr"], lab.solve()["corr"])


@law("the multiple correlation", rank="full")
def multiple_correlation(lab: Lab) -> Iterator[Claim]:
    """With one output, ``c²`` is ``R²``."""
    corr, y = lab.solve(y=lab.Y[:, :1], k=1)["corr"], lab.centred(lab.Y)[:, 0]
    yield Claim(
        "c²", corr * corr, 1 - rss_of(lab, asked_of(lab, oracle.ols))[0] / (lab.w @ (y * y))
    )


@law("mixing of outputs", rank="full")
def output_mix(lab: Lab) -> Iterator[Claim]:
    """The coefficients follow an invertible mix ``YM`` of the outputs, with ``MᵀΣM`` for ``Σ``."""
    if lab.problem.exam.answer.unique:
        M = mixing_matrix(lab, lab.Y.shape[1])
        metric = {"Sigma": M.T @ lab.args["Sigma"] @ M} if "Sigma" in lab.args else {}
        yield Claim("B(YM)", coef_of(lab, y=lab.Y @ M, **metric), coef_of(lab) @ M)


@law("the ridge hybrid", rank="full")
def ridge_hybrid(lab: Lab) -> Iterator[Claim]:
    """The shrinkage is that of least squares at every ``λ``, so ``(XᵀX + λI)B`` is constant."""
    X = lab.centred(lab.X)
    G, B = X.T @ (lab.W * X), coef_of(lab)[1:]
    yield Claim("(XᵀX + λI)B", G @ B + lab.args["lam"] * B, G @ coef_of(lab, lam=0)[1:])


@law("shrinkage of one output", rank="full")
def one_output_shrinkage(lab: Lab) -> Iterator[Claim]:
    """With one output the slopes of least squares shrink by ``R²/(R² + (p/n)(1 − R²))``."""
    ols, y = asked_of(lab, oracle.ols), lab.centred(lab.Y)[:, 0]
    rss = rss_of(lab, ols)[0]
    explained = lab.w @ (y * y) - rss
    factor = explained / (explained + rss * lab.X.shape[1] / int(np.count_nonzero(lab.w)))
    yield Claim(
        "a slope of one output", coef_of(lab, y=lab.Y[:, :1], lam=0)[1:], factor * ols[1:, :1]
    )
