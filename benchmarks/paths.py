"""Time the exact paths of the diabetes data, beside scikit-learn's floating-point ones.

    python benchmarks/paths.py DATA_FOLDER

It prints a Markdown table. A time runs from float64 arrays to correctly rounded knots and
coefficients, with the proof. The exit status is 1 if the lasso's path takes a second or more.
"""

import argparse
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import lars_path

from lsqcert import cases, oracle
from lsqcert.properties.families.paths.measure import floats

GOAL = 1.0
"""In seconds."""


def seconds(task: Callable[[], Any]) -> float:
    """Return the least CPU time of five runs."""
    return min(timeit.repeat(task, timer=time.process_time, number=1, repeat=5))


def rounded_path(method: str, X: Any, y: Any) -> Any:
    return floats(getattr(oracle, method.replace("-", "_"))(X, y))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds diabetes.data")
    (case,) = (case for case in cases.load() if case.id == "diabetes-lasso-path")
    try:
        X, y = case.floats(parser.parse_args().data).values()
    except oracle.InputError as error:
        parser.error(str(error))
    y = y - y.mean()
    print("| Path | Knots | Exact | `lars_path` | Its worst knot is off by |")
    print("|---|--:|--:|--:|--:|")
    taken = {}
    for method in ("lasso-path", "lar", "stagewise-path", "linf-path"):
        exact = partial(rounded_path, method, X, y)
        knots, taken[method], theirs = exact()["lambdas"], seconds(exact), " | "
        if method in ("lasso-path", "lar"):
            peer = partial(lars_path, X, y, method=method.removesuffix("-path"))
            off = np.abs(peer()[0] * len(y) - knots).max()
            theirs = f"{1000 * seconds(peer):.1f} ms | {off:.0e}"
        print(f"| `{method}` | {len(knots)} | {1000 * taken[method]:.0f} ms | {theirs} |")
    sys.exit(taken["lasso-path"] >= GOAL)


if __name__ == "__main__":
    main()
