"""Times what users call, and prints three Markdown tables.

start     the command line, Python and pytest, from a cold start
exact     for each method, the oracle, assert_solves and solve, on small and large data
verdicts  for each method, a verdict through Python, the command line, pytest and the grader
"""

import argparse
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import every_method
import numpy as np
from every_method import shown

import lsqcert

RENTS = Path(__file__).parents[1] / "examples" / "data" / "rents.csv"
FIT = "import lsqcert, numpy as np\ndef fit(X, y): return np.linalg.lstsq(X, y)[0]\n"
LSQCERT = "-m", "lsqcert"
PYTEST = "-m", "pytest", "-q", "-p", "no:cacheprovider"


def seconds(*words: str, folder: Path | None = None, repeat: int = 2) -> float:
    """Return the best wall time of a new Python process."""

    def run() -> None:
        done = subprocess.run([sys.executable, *words], cwd=folder, capture_output=True)
        if done.returncode not in (0, 1):
            sys.exit(done.stderr.decode())

    return min(timeit.repeat(run, number=1, repeat=repeat))


def cold_starts(folder: Path, seeds: int) -> None:
    (folder / "test_suite.py").write_text(FIT + "TestFit = lsqcert.suite(fit)\n")
    (folder / "test_other.py").write_text("def test(): pass\n")
    time_of = partial(seconds, folder=folder)
    lstsq = *LSQCERT, "certify", "numpy.linalg.lstsq"
    unused = partial(time_of, *PYTEST, "test_other.py", repeat=7)
    X, y = np.random.default_rng(0).normal(size=(100, 5)), np.arange(100.0)
    check = partial(lsqcert.assert_solves, "ols", np.linalg.lstsq(X, y)[0], X, y)
    rows: dict[str, Callable[[], float]] = {
        "`lsqcert --help`": lambda: time_of(*LSQCERT, "--help"),
        "`lsqcert solve` on 12 rows": lambda: time_of(*LSQCERT, "solve", str(RENTS), "--y", "rent"),
        f"`lsqcert certify numpy.linalg.lstsq`, the slowest of {seeds} seeds": lambda: max(
            time_of(*lstsq, f"--seed={seed}", repeat=1) for seed in range(seeds)
        ),
        "The same at quick effort": lambda: time_of(*lstsq, "--effort=quick"),
        "The same at thorough effort": lambda: time_of(*lstsq, "--effort=thorough", repeat=1),
        "`lsqcert certify sklearn`: 40 verdicts, on both cores": lambda: time_of(
            *LSQCERT, "certify", "sklearn", repeat=1
        ),
        "`lsqcert.certify(fit)`, imports included": lambda: time_of(
            "-c", FIT + "lsqcert.certify(fit)"
        ),
        "pytest on one suite": lambda: time_of(*PYTEST, "test_suite.py"),
        "What the plugin adds to a run that does not use it": lambda: (
            unused() - unused("-p", "no:lsqcert")
        ),
        "`assert_solves` on 100×5": lambda: min(timeit.repeat(check, number=20)) / 20,
    }
    print("| Call | Time |\n|---|--:|")
    for label, measure in rows.items():
        print(f"| {label} | {shown(measure())} |", flush=True)
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("methods", nargs="*", metavar="METHOD", help="by default all")
    parser.add_argument("--only", choices=["start", "exact", "verdicts"], help="print one table")
    parser.add_argument("--all", action="store_true", help="fill every cell, and try 20 seeds")
    given = parser.parse_args()
    if given.only in (None, "start"):
        with tempfile.TemporaryDirectory() as scratch:
            cold_starts(Path(scratch), 20 if given.all else 3)
    every_method.main(given.methods, given.only, given.all)


if __name__ == "__main__":
    main()
