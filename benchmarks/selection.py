"""Times the proven best subset of every size at p = 20. The goal is 10 s on each design.

python benchmarks/selection.py
"""

import sys
import time

import numpy as np
from numpy.typing import NDArray

from lsqcert import oracle

ROWS, COLUMNS, GOAL = 200, 20, 10.0

Array = NDArray[np.float64]


def designs() -> dict[str, tuple[Array, Array]]:
    rng = np.random.default_rng(0)
    X, noise = rng.standard_normal((ROWS, COLUMNS)), rng.standard_normal(ROWS)
    correlated = X + 2 * rng.standard_normal((ROWS, 1))
    return {
        "five true columns": (X, X[:, :5] @ np.arange(1.0, 6.0) + noise),
        "pure noise": (X, noise),
        "pure noise, correlation 0.8": (correlated, noise),
    }


def main() -> None:
    print("| Design | Seconds of CPU |\n|---|--:|")
    slowest = 0.0
    for name, (X, y) in designs().items():
        start = time.process_time()
        oracle.best_subsets(X, y, intercept="first")
        seconds = time.process_time() - start
        slowest = max(slowest, seconds)
        print(f"| {name} | {seconds:.1f} |", flush=True)
    sys.exit(slowest > GOAL)


if __name__ == "__main__":
    main()
