"""The laws of the statistics of a fit. Each speaks of the keys that the subject returns."""

from collections.abc import Iterator

import numpy as np

from .... import oracle
from ....oracle.exact.linalg import identity, solve
from ....oracle.exact.numbers import Array
from ...core.law import Claim, Lab, law


def _residual_directions(lab: Lab, count: int) -> Array:
    """Return rows ``z`` with ``zᵀX = 0``. Adding one to a linear estimator leaves it unbiased."""
    noise = lab.whole(len(lab.A), count)
    directions: Array = (lab.W * oracle.ols(lab.A, noise, weights=lab.w).residuals.entries()).T
    return directions


@law("the variance of a coefficient", rank="full")
def coefficient_variance(lab: Lab) -> Iterator[Claim]:
    """``Var bⱼ = σ²/‖zⱼ‖²``, where ``zⱼ`` is the residual of column ``j`` on the others."""
    got, answer = lab.solve(), lab.problem.exam.answer
    for j in range(lab.A.shape[1] if answer.df else 0):
        last = np.roll(lab.A, -1 - j, axis=1)
        length = oracle.gram_schmidt(last, weights=lab.w).squares.entries()[-1]
        variance = answer.sigma2.entries() / length
        if "stderr" in got:
            yield Claim(f"stderr[{j}]²", got["stderr"][j] * got["stderr"][j], variance)
        if "cov" in got:
            yield Claim(f"cov[{j}, {j}]", got["cov"][j, j], variance)


@law("Gauss–Markov", rank="full")
def gauss_markov(lab: Lab) -> Iterator[Claim]:
    """``cov`` is that of ``b = Ly``, and no linear unbiased ``My`` has less in any direction."""
    cov, rows = lab.solve()["cov"], lab.w > 0
    sigma2, q = lab.problem.exam.answer.sigma2.entries(), len(cov)
    L = solve(lab.A.T @ (lab.W * lab.A), (lab.W * lab.A).T)
    yield Claim("an entry of cov", cov, sigma2 * (L[:, rows] / lab.w[rows]) @ L[:, rows].T)
    M = (L + _residual_directions(lab, q))[:, rows]
    for v in np.vstack([identity(q), lab.whole(2, q)]):
        rival = sigma2 * (v @ M / lab.w[rows]) @ (v @ M)
        yield Claim("vᵀ·cov·v", v @ cov @ v, rival, at_most=True)


@law("the leverages")
def leverages(lab: Lab) -> Iterator[Claim]:
    """They lie between 0 and 1, and add up to the rank."""
    h = lab.solve()["leverage"]
    yield Claim("the sum of the leverages", h.sum(), lab.problem.exam.answer.rank)
    yield Claim("h(h − 1)", h * (h - 1), at_most=True)


@law("the analysis of variance")
def analysis_of_variance(lab: Lab) -> Iterator[Claim]:
    """``RSS = df·σ² = (1 − R²)·TSS``, and ``TSS − RSS`` is ``F·σ²`` for each column."""
    got, answer = lab.solve(), lab.problem.exam.answer
    residuals = answer.residuals.entries()
    rss, tss = lab.w @ (residuals * residuals), answer.tss.entries()
    if "rss" in got:
        yield Claim("rss", got["rss"], rss)
    if "sigma2" in got:
        yield Claim("(n − rank)·sigma2", answer.df * got["sigma2"], rss)
    if "r2" in got:
        yield Claim("(1 − r2)·TSS", (1 - got["r2"]) * tss, rss)
    if "f" in got:
        explained = got["f"] * (answer.rank - lab.options.ones) * rss / answer.df
        yield Claim("f·σ² times the columns", explained, tss - rss)


@law("t² = F", rank="full")
def t_squared(lab: Lab) -> Iterator[Claim]:
    """The t test of a slope is the F test of the model without its column."""
    got, answer = lab.solve(), lab.problem.exam.answer
    for j in range(lab.X.shape[1]):
        if "t" in got:
            t = got["t"][lab.options.slopes][j]
            yield Claim(f"t² of column {j}", t * t, answer.nested_f([j]).entries())
        if "p" in got:
            p = got["p"][lab.options.slopes][j]
            yield Claim(f"p of column {j}", p, answer.nested_p([j]).entries())


@law("change of units", rank="full")
def units(lab: Lab) -> Iterator[Claim]:
    """With ``y`` doubled, each statistic doubles, grows fourfold or stays, as its units say."""
    powers = {"coef": 1, "stderr": 1, "ci": 1, "rss": 2, "sigma2": 2, "cov": 2}
    got, doubled = lab.solve(), lab.solve(y=2 * lab.Y)
    for key in (key for key in got if key in doubled):
        yield Claim(f"{key} with y doubled", doubled[key], got[key] * 2 ** powers.get(key, 0))
