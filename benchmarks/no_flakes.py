"""Runs the example project's suite, with its baseline, on many seeds, and counts the alarms.

python benchmarks/no_flakes.py [SEEDS]
"""

import contextlib
import io
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1] / "examples" / "project"


def alarms(seeds: int) -> int:
    sys.path.insert(0, str(PROJECT / "src"))
    count = 0
    for seed in range(seeds):
        words = [str(PROJECT / "tests"), "-m", "lsqcert", f"--lsqcert-seed={seed}"]
        with contextlib.redirect_stdout(io.StringIO()) as output:
            status = pytest.main([*words, "-q", "-p", "no:cacheprovider"])
        if status:
            print(f"Seed {seed}:\n{output.getvalue()}", flush=True)
            count += 1
    return count


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if sys.argv[1:] else 100
    print(f"{(count := alarms(seeds))} alarms on {seeds} seeds.")
    sys.exit(bool(count))
