"""Times what users call, from a cold start, and prints Markdown.

python benchmarks/interfaces.py            the command line, Python and pytest
python benchmarks/interfaces.py methods    for each method, a verdict and one exact answer
"""

import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import lsqcert
from lsqcert.properties import Method, all_methods
from lsqcert.properties.deck.family import Draw

sys.path.insert(0, str(Path(__file__).parents[1] / "examples"))
from catalogue import examples

FIT = "import lsqcert, numpy as np\ndef fit(X, y): return np.linalg.lstsq(X, y)[0]\n"
LSQCERT = "-m", "lsqcert"
PYTEST = "-m", "pytest", "-q", "-p", "no:cacheprovider"


def seconds(*words: str, folder: Path | None = None, repeat: int = 3) -> float:
    """Return the best wall time of a new Python process."""

    def run() -> None:
        done = subprocess.run([sys.executable, *words], cwd=folder, capture_output=True)
        if done.returncode not in (0, 1):
            sys.exit(done.stderr.decode())

    return min(timeit.repeat(run, number=1, repeat=repeat))


def interfaces(folder: Path) -> None:
    (folder / "test_suite.py").write_text(FIT + "TestFit = lsqcert.suite(fit)\n")
    (folder / "test_other.py").write_text("def test(): pass\n")
    time_of = partial(seconds, folder=folder)
    lstsq = *LSQCERT, "certify", "numpy.linalg.lstsq"
    unused = partial(time_of, *PYTEST, "test_other.py", repeat=15)
    X, y = np.random.default_rng(0).normal(size=(100, 5)), np.arange(100.0)
    check = partial(lsqcert.assert_solves, "ols", np.linalg.lstsq(X, y)[0], X, y)
    rows: dict[str, Callable[[], float]] = {
        "`lsqcert --help`": lambda: time_of(*LSQCERT, "--help"),
        "`lsqcert certify numpy.linalg.lstsq`, the slowest of 20 seeds": lambda: max(
            time_of(*lstsq, f"--seed={seed}", repeat=1) for seed in range(20)
        ),
        "The same at quick effort": lambda: time_of(*lstsq, "--effort=quick"),
        "The same at thorough effort": lambda: time_of(*lstsq, "--effort=thorough", repeat=1),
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


def exact_answer(method: Method, n: int, p: int) -> str:
    """Time the oracle on normal data, with further arguments drawn as the deck draws them."""
    options, times = method.options(), []
    for seed in range(3):
        draw = Draw(np.random.default_rng(seed), options)
        X = draw.normal(n, p)
        y = X @ draw.normal(p, 3) + draw.normal(n, 3)
        args = {
            "X": X,
            "y": y if options.outputs == "many" else y[:, 0],
            "w": draw.decades(0, 1, n),
        }
        try:
            problem = method.drawn(draw, args, "")
            start = time.perf_counter()
            answer = method.solve(problem.args, options)
            np.asarray(getattr(answer, method.returns[0], answer), float)
        except (lsqcert.InputError, lsqcert.oracle.UndecidedError):
            continue
        times.append(time.perf_counter() - start)
    return shown(float(np.median(times))) if times else "refused"


def methods() -> None:
    print("| Method | Subject | Verdict | Oracle, 30×4 | Oracle, 500×12 |\n|---|---|--:|--:|--:|")
    for method in all_methods().values():
        claims = (e for e in examples() if e.verdict == "certified")
        example = next(e for e in claims if e.keywords["method"] == method.name)
        words = "certify", f"{example.file}:{example.function}", *example.flags.split()
        verdict = seconds(*LSQCERT, *words, repeat=1)
        sizes = (exact_answer(method, *size) for size in ((30, 4), (500, 12)))
        cells = method.name, f"`{example.function}`", shown(verdict), *sizes
        print(f"| {' | '.join(cells)} |", flush=True)


def shown(time: float) -> str:
    return f"{time:.1f} s" if time >= 1 else f"{1000 * time:.{int(time < 0.01)}f} ms"


if __name__ == "__main__":
    if sys.argv[1:] == ["methods"]:
        methods()
    else:
        with tempfile.TemporaryDirectory() as scratch:
            interfaces(Path(scratch))
