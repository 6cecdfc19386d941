"""Time the exact lasso beside scikit-learn's, from float64 arrays to rounded coefficients.

Run ``python benchmarks/lasso.py``, or name the sizes: ``python benchmarks/lasso.py 200x10``.
It prints a Markdown table. Each time is the least CPU time of several calls, taken in turn.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Lasso

from lsqcert import oracle

Floats = NDArray[np.float64]

SIZES = ["442x10", "10000x100"]
CORRELATIONS = (0.0, 0.5)
SHARES = (0.1, 0.01)
"""The penalties, as shares of the one at which the fit vanishes."""
CALLS = 7


def ours(X: Floats, y: Floats, lam: float) -> Floats:
    return np.asarray(oracle.lasso(X, y, lam, intercept="first").coef, float)


def theirs(X: Floats, y: Floats, lam: float) -> Floats:
    model = Lasso(alpha=lam / len(y), tol=1e-12, max_iter=10**6).fit(X, y)
    return np.append(model.intercept_, model.coef_)


def problem(n: int, p: int, correlation: float, share: float) -> tuple[Floats, Floats, float]:
    """Normal columns with one correlation between every pair, of which half matter."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) * np.sqrt(correlation / (1 - correlation))
    y = X[:, ::2] @ rng.normal(size=(p + 1) // 2) + rng.normal(size=n)
    return X, y, share * abs(X.T @ (y - y.mean())).max()


def seconds(call: Callable[[], Floats]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def main(sizes: list[str]) -> None:
    print("| Size | Correlation | λ/λ_max | Active | Exact | scikit-learn | Ratio | Its error |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for size in sizes:
        n, p = map(int, size.split("x"))
        for correlation in CORRELATIONS:
            for share in SHARES:
                data = problem(n, p, correlation, share)
                calls = [partial(solver, *data) for solver in (ours, theirs)]
                exact, approximate = (call() for call in calls)
                mine, peer = np.min([list(map(seconds, calls)) for _ in range(CALLS)], axis=0)
                print(
                    f"| {n}×{p} | {correlation} | {share} | {np.count_nonzero(exact[1:])} "
                    f"| {1000 * mine:.1f} ms | {1000 * peer:.1f} ms | {mine / peer:.2f} "
                    f"| {abs(approximate - exact).max() / abs(exact).max():.0e} |"
                )


if __name__ == "__main__":
    main(sys.argv[1:] or SIZES)
