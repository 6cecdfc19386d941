"""Time proven, correctly rounded PCR beside an unproven one from mpmath's SVD at 30 digits.

Run ``python benchmarks/directions.py``, or add sizes such as ``200x8``.
Half the components are kept. The two must return the same floats, bit for bit.
"""

import sys
import time

import mpmath
import numpy as np
from numpy.typing import NDArray

from lsqcert import oracle

Floats = NDArray[np.float64]

SIZES = ["1000x20"]
REPEATS = 5


def ours(X: Floats, y: Floats, k: int) -> tuple[Floats, float]:
    """Return the slopes, and the process time from the arrays to the rounded coefficients."""
    start = time.process_time()
    coef = np.asarray(oracle.pcr(X, y, k).coef, float)
    return coef[1:], time.process_time() - start


def theirs(X: Floats, y: Floats, k: int) -> tuple[Floats, float]:
    """Return the slopes, and the process time of ``svd_r`` alone."""
    with mpmath.workdps(30):
        ones = mpmath.ones(len(X), 1)
        E = mpmath.matrix(X.tolist())
        E -= ones * (ones.T * E / len(X))
        start = time.process_time()
        U, d, Vt = mpmath.svd_r(E)
        seconds = time.process_time() - start
        overlaps = U.T * mpmath.matrix(y.tolist())
        slopes = Vt[:k, :].T * mpmath.matrix([overlaps[m] / d[m] for m in range(k)])
    return np.array([float(slope) for slope in slopes]), seconds


def main() -> None:
    print("| Size | k | lsqcert | `mpmath.svd_r` | Times faster |\n|---|--:|--:|--:|--:|")
    for size in sys.argv[1:] or SIZES:
        n, p = map(int, size.split("x"))
        rng, k = np.random.default_rng(0), max(1, p // 2)
        X = rng.standard_normal((n, p))
        y = X @ rng.standard_normal(p) + rng.standard_normal(n)
        slopes, fast = min((ours(X, y, k) for _ in range(REPEATS)), key=lambda run: run[1])
        check, slow = theirs(X, y, k)
        if not np.array_equal(slopes, check):
            sys.exit(f"the two disagree at {size}")
        print(f"| {n}×{p} | {k} | {fast * 1e3:.0f} ms | {slow:.1f} s | {slow / fast:.0f} |")


if __name__ == "__main__":
    main()
