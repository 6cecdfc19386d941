"""The laws of the derived directions. Weights enter every inner product."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ... import oracle
from ...oracle.exact.linalg import identity
from ...oracle.exact.numbers import Array, rationals
from ..problem import Options
from .law import Claim, Lab, law
from .least_squares import asked_of, coef_of, rss_of


def _mix(lab: Lab, size: int) -> Array:
    """Return an invertible matrix of small whole numbers."""
    M = np.triu(lab.whole(size, size, low=-1, high=1), 1) + identity(size) * lab.whole(size, low=1)
    return np.asarray(M[:, lab.shuffled(size)])


def _one_output(options: Options) -> bool:
    return options.outputs == "one"


@law("completeness of all components")
def all_components(lab: Lab) -> Iterator[Claim]:
    """With ``k = p`` the fit is least squares, of least norm."""
    yield Claim(
        "a coefficient at k = p", coef_of(lab, k=lab.X.shape[1]), asked_of(lab, oracle.min_norm)
    )


@law("regression on the scores")
def regression_on_scores(lab: Lab) -> Iterator[Claim]:
    """The fitted values are a projection of ``y``, so the residual is orthogonal to them."""
    fitted = lab.A @ coef_of(lab)
    yield Claim("ŷᵀr", fitted.T @ (lab.W * (lab.Y - fitted)))


@law("nested components")
def nested_components(lab: Lab) -> Iterator[Claim]:
    """One more component never raises RSS."""
    if lab.problem.exam.answer.unique:
        more = rss_of(lab, coef_of(lab, k=lab.problem["k"] + 1))
        yield Claim("RSS at k + 1", more, rss_of(lab, coef_of(lab)), at_most=True)


@law("indifference to the origin and the axes")
def rigid_motion(lab: Lab) -> Iterator[Claim]:
    """Moving, rotating and enlarging all of ``X`` leaves the fitted values as they are."""
    if lab.problem.exam.answer.unique:
        M = 5 * identity(lab.X.shape[1])
        if len(M) > 1:
            M[:2, :2] = rationals(np.array([[3.0, 4], [-4, 3]]))
        X = lab.X @ M + lab.whole(len(M))
        yield Claim(
            "a fitted value, X moved", lab.design(X) @ coef_of(lab, X=X), lab.A @ coef_of(lab)
        )


@law("PLS fitting closer than PCR", applies=_one_output)
def closer_than_pcr(lab: Lab) -> Iterator[Claim]:
    """At equal ``k`` PLS has no more RSS than PCR. The oracle supplies the other method."""
    fits = {
        name: coef_of(lab)
        if name == lab.problem.method.name
        else asked_of(lab, method, lab.args["k"])
        for name, method in (("pls", oracle.pls), ("pcr", oracle.pcr))
    }
    yield Claim("the RSS of PLS", rss_of(lab, fits["pls"]), rss_of(lab, fits["pcr"]), at_most=True)


@law("one step on orthonormal columns", applies=_one_output)
def one_step(lab: Lab) -> Iterator[Claim]:
    """On orthonormal columns the first step of PLS reaches least squares."""
    X = rationals(np.array(list(product((-0.5, 0.5), repeat=2))))
    y = np.resize(lab.Y, (4, 1))
    yield Claim(
        "a slope on orthonormal columns", coef_of(lab, X=X, y=y, w=np.ones(4), k=1)[1:], X.T @ y
    )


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
    X, Y = (values @ _mix(lab, values.shape[1]) for values in (lab.X, lab.Y))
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
        M = _mix(lab, lab.Y.shape[1])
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
