"""Standard errors, tests and intervals for least squares."""

from typing import Any

import numpy as np
import sympy

from ..errors import InputError
from .core.algebra import Array, cancelled, inverse, least_norm, rank, solve
from .core.answer import Answer
from .core.data import Data
from .core.inputs import count
from .core.numerics import DIGITS, context, real, square_root
from .least_squares import freedom

__all__ = ["ols_inference"]


def ols_inference(
    X: Any, y: Any, *, weights: Any = None, intercept: str = "none", digits: int = DIGITS
) -> Answer:
    """Fit least squares, with its statistics. One that would divide by zero is None.

    ``A`` is the design with the intercept's column, and ``n`` counts the rows of positive weight.

    >>> fit = ols_inference([0, 1, 2], [1, 2, 2], intercept="first", digits=6)
    >>> fit.sigma2, fit.r2, fit.stderr[1], fit.p[1]
    (1/6, 3/4, sqrt(3)/6, 0.333333)
    """
    data = Data(X, y, weights, intercept, columns=12, symbols=True)
    data.need_one_output()
    mp, A, i = context(digits, data.G, data.S), data.design(data.X), int(data.has_intercept)
    B, AWA, df = least_norm(data.G, data.S), data.inner(A, A), data.n - data.rank
    coef, rss, tss = data.coefficients(B)[:, 0], *map(cancelled, [*data.rss(B), *data.rss(0 * B)])

    sigma2 = rss / df if df else None
    cov = stderr = t = None
    if df and data.rank == len(coef):
        cov = sigma2 * inverse(AWA)
        stderr = np.array([square_root(mp, cancelled(variance)) for variance in cov.diagonal()])
        t = coef / stderr if rss else None

    def interval() -> Array:
        """Student's 97.5% point is above the normal one, 1.96."""
        point = mp.findroot(lambda t: 20 * _tail(mp, t**2, 1, df) - 1, (1.9, 1.95), maxsteps=99)
        return np.column_stack([coef - stderr * sympy.S(point), coef + stderr * sympy.S(point)])

    def nested(dropped: Any) -> tuple[Any, int]:
        """Return F for the model without these columns of ``X``, and the rank that it loses."""
        gone = {count("a dropped column", j) for j in np.ravel(np.array(dropped, dtype=object))}
        if not gone <= set(range(data.p)):
            raise InputError(f"the columns of X are numbered from 0 to {data.p - 1}")
        kept, smaller = [j for j in range(data.p) if j not in gone], 0 * B
        smaller[kept] = solve(G := data.G[np.ix_(kept, kept)], data.S[kept])
        lost = data.rank - i - rank(G)
        return (data.rss(smaller)[0] - rss) / (lost * sigma2) if lost and sigma2 else None, lost

    def nested_p(dropped: Any) -> Any:
        f, lost = nested(dropped)
        return None if f is None else _tail(mp, f, lost, df)

    def quadratic(rows: Array) -> Array:
        """Return ``aᵀ(AᵀWA)⁻a`` for each row, which must be a combination of those of the fit."""
        if (solution := solve(AWA, rows.T)) is None:
            raise InputError("the prediction at X is not unique, so it has no variance")
        return (rows * solution.T).sum(axis=1)

    def prediction_variance(X: Any) -> Any:
        return data.at_rows(X, lambda rows: sigma2 * (1 + quadratic(rows))) if df else None

    return data.fit(
        B,
        **freedom(data),
        digits=digits,
        n=data.n,
        df=df,
        tss=tss,
        sigma2=sigma2,
        cov=cov,
        stderr=stderr,
        t=t,
        p=lambda: None if t is None else [_tail(mp, each**2, 1, df) for each in t],
        ci=lambda: None if stderr is None else interval(),
        r2=1 - rss / tss if tss else None,
        adj_r2=1 - sigma2 * (data.n - i) / tss if sigma2 is not None and tss else None,
        f=lambda: nested(range(data.p))[0],
        leverage=lambda: data.w * quadratic(A * (data.w != 0).astype(int)[:, None]),
        nested_f=lambda dropped: nested(dropped)[0],
        nested_p=nested_p,
        prediction_variance=prediction_variance,
    )


def _tail(mp: Any, f: Any, m: int, df: int) -> Any:
    """Return the chance that F on ``m`` and ``df`` degrees of freedom is above ``f``.

    The square of Student's t is F with ``m = 1``.
    """
    x, a, b = df / (df + m * f), sympy.Rational(df, 2), sympy.Rational(m, 2)
    if getattr(x, "free_symbols", None):
        return sympy.betainc_regularized(a, b, 0, cancelled(x))
    return mp.betainc(real(mp, a), real(mp, b), 0, mp.mpf(x), regularized=True)
