"""Time ``lsqcert grade`` from a cold start, with containment and feedback.

Run ``python benchmarks/grading.py``, or name the sizes of class: ``… 10 100 1000``.
``--against PYTHON`` also times the lsqcert that is installed for that interpreter.
It prints a Markdown table. The class cycles through the solutions below, and each student's file
is run in full: nothing is shared between equal files but the solved problems.
"""

import argparse
import contextlib
import ctypes
import itertools
import json
import os
import platform
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

SIZES = [10, 100]
_PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241}
ASSIGNMENT = "seed: 1\ntasks:\n  - {method: ols, intercept: first}\n"
HEAD = """\
import numpy as np

def fit(X, y):
    A = np.column_stack([np.ones(len(X)), X])
"""
SOLUTIONS = [
    ("right", "return np.linalg.lstsq(A, y)[0]"),
    ("right", "return np.linalg.inv(A.T @ A) @ A.T @ y"),
    ("wrong", "return np.roll(np.linalg.lstsq(A, y)[0], -1)"),
    ("right", "Q, R = np.linalg.qr(A); return np.linalg.solve(R, Q.T @ y)"),
    ("wrong", "return np.append(y.mean(), np.linalg.lstsq(X - X.mean(0), y)[0])"),
    ("right", "return list(np.linalg.solve(A.T @ A, A.T @ y))"),
    ("wrong", "return np.linalg.pinv(A if len(A) > A.shape[1] else A.T) @ y"),
    ("right", "print(A); return np.linalg.pinv(A) @ y"),
    ("wrong", "return np.linalg.solve(A.T @ A + 1e-4 * np.eye(A.shape[1]), A.T @ y)"),
    ("broken", "return np.linalg.solve(A.T @ A, A.T @ y"),
]


@contextlib.contextmanager
def cpu_clock() -> Iterator[Callable[[], float]]:
    """Count the CPU time of all descendants: a sandbox that is killed adds none to its parent's.

    Where Linux's task clock cannot be read, count that of the whole machine, which must be idle.
    """
    software, task_clock, inherit = 1, 1, 0b10
    event = struct.pack("IIQQQQQ", software, 128, task_clock, 0, 0, 0, inherit).ljust(128, b"\0")
    call = psutil.LINUX and _PERF_EVENT_OPEN.get(platform.machine())
    counter = ctypes.CDLL(None).syscall(call, event, 0, -1, -1, 0) if call else -1
    if counter < 0:
        yield lambda: float(psutil.cpu_times().user + psutil.cpu_times().system)
        return
    with os.fdopen(counter, "rb", buffering=0) as file:
        yield lambda: int.from_bytes(file.read(8), sys.byteorder) / 1e9


def measure(students: int, python: str, *flags: str) -> tuple[float, float]:
    """Return the seconds on the clock and of CPU."""
    solutions = list(itertools.islice(itertools.cycle(SOLUTIONS), students))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "assignment.yaml").write_text(ASSIGNMENT)
        (folder / "class").mkdir()
        for number, (_, line) in enumerate(solutions):
            (folder / f"class/s{number:05}.py").write_text(f"{HEAD}    {line}\n")
        command = ["-m", "lsqcert", "grade", "assignment.yaml", "class", "--out", "out"]
        with cpu_clock() as busy:
            clock, cpu = time.perf_counter(), busy()
            subprocess.run([python, *command, *flags], cwd=folder, check=True, capture_output=True)
            spent = time.perf_counter() - clock, busy() - cpu
        grades = json.loads((folder / "out/grades.json").read_bytes())["submissions"]
    verdicts = (grade["tasks"][0]["verdict"] for grade in grades)
    labels = ["right" if verdict in ("certified", "fragile") else verdict for verdict in verdicts]
    if labels != [label for label, _ in solutions]:
        sys.exit("The verdicts are not those expected.")
    return spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=SIZES)
    parser.add_argument("--against", metavar="PYTHON")
    given = parser.parse_args()
    runs = {"Scores alone": [sys.executable, "--no-locate"], "With lines": [sys.executable]}
    runs |= {"The other lsqcert": [given.against]} if given.against else {}
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Submissions | Run | Seconds | CPU seconds |\n|--:|---|--:|--:|")
    for students, (name, words) in itertools.product(given.sizes, runs.items()):
        clock, cpu = measure(students, *words)
        print(f"| {students} | {name} | {clock:.1f} | {cpu:.1f} |", flush=True)


if __name__ == "__main__":
    main()
