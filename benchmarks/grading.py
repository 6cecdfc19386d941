"""Time ``lsqcert grade`` from a cold start, with containment and feedback.

Run ``python benchmarks/grading.py``, or name the sizes of class: ``… 10 100 1000``.
It prints a Markdown table. The class cycles through the solutions below, and each student's file
is run in full: nothing is shared between equal files but the solved problems.
"""

import itertools
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

SIZES = ["10", "100"]
ASSIGNMENT = "seed: 1\ntasks:\n  - {method: ols, intercept: first}\n"
HEAD = """\
import numpy as np

def fit(X, y):
    A = np.column_stack([np.ones(len(X)), X])
"""
SOLUTIONS = [
    ("certified", "return np.linalg.lstsq(A, y)[0]"),
    ("fragile", "return np.linalg.inv(A.T @ A) @ A.T @ y"),
    ("wrong", "return np.roll(np.linalg.lstsq(A, y)[0], -1)"),
    ("fragile", "Q, R = np.linalg.qr(A); return np.linalg.solve(R, Q.T @ y)"),
    ("wrong", "return np.append(y.mean(), np.linalg.lstsq(X - X.mean(0), y)[0])"),
    ("fragile", "return list(np.linalg.solve(A.T @ A, A.T @ y))"),
    ("wrong", "return np.linalg.pinv(A if len(A) > A.shape[1] else A.T) @ y"),
    ("certified", "print(A); return np.linalg.pinv(A) @ y"),
    ("wrong", "return np.linalg.solve(A.T @ A + 1e-4 * np.eye(A.shape[1]), A.T @ y)"),
    ("broken", "return np.linalg.solve(A.T @ A, A.T @ y"),
]


def busy() -> float:
    """The whole machine's CPU time: that of a sandbox which is killed is added to no parent's."""
    times = psutil.cpu_times()
    return float(times.user + times.system)


def measure(students: int) -> tuple[float, float]:
    """Return the seconds on the clock and of CPU."""
    solutions = list(itertools.islice(itertools.cycle(SOLUTIONS), students))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "assignment.yaml").write_text(ASSIGNMENT)
        (folder / "class").mkdir()
        for number, (_, line) in enumerate(solutions):
            (folder / f"class/s{number:05}.py").write_text(f"{HEAD}    {line}\n")
        command = ["-m", "lsqcert", "grade", "assignment.yaml", "class", "--out", "out"]
        clock, cpu = time.perf_counter(), busy()
        subprocess.run([sys.executable, *command], cwd=folder, check=True, capture_output=True)
        spent = time.perf_counter() - clock, busy() - cpu
        grades = json.loads((folder / "out/grades.json").read_bytes())["submissions"]
    if [grade["tasks"][0]["verdict"] for grade in grades] != [verdict for verdict, _ in solutions]:
        sys.exit("The verdicts are not those expected.")
    return spent


def main() -> None:
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Submissions | Seconds | Seconds each | CPU seconds |\n|--:|--:|--:|--:|")
    for students in map(int, sys.argv[1:] or SIZES):
        clock, cpu = measure(students)
        print(f"| {students} | {clock:.1f} | {clock / students:.2f} | {cpu:.1f} |", flush=True)


if __name__ == "__main__":
    main()
