"""Runs the controls on many seeds, and prints their verdicts and margins as Markdown.

    python benchmarks/calibration.py [--seeds N] [--jobs N] [METHOD ...]

The controls are the examples that claim to be certified or fragile, NumPy, and the correctly
rounded exact answer. A margin is a problem's limit over the error made on it, at its smallest.
The exit status is 1 if any verdict differs from the one claimed.
"""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import lsqcert
from lsqcert.properties import Method, all_methods, pose
from lsqcert.subjects.libraries import all_solvers

sys.path.insert(0, str(Path(__file__).parents[1] / "examples"))
from catalogue import examples


def rounded_exact(method: Method, *arguments: Any) -> dict[str, Any]:
    names = [argument.name for argument in method.signature(method.options())]
    return pose(method, **dict(zip(names, arguments, strict=True))).exam.expected


def controls(method: Method) -> list[tuple[str, str, dict[str, Any]]]:
    """Return each control's label, the verdict due, and the arguments of ``certify``."""
    found = [("the exact answer", "certified", {"subject": partial(rounded_exact, method)})]
    for solver in all_solvers().values():
        if solver.library == "numpy" and method.name in [use.method for use in solver.uses]:
            found.append((f"`{solver.name}`", "certified", {"subject": solver.name}))
    for example in examples():
        if example.verdict != "wrong" and example.keywords["method"] == method.name:
            label = str(example).replace(f" --method {method.name}", "")
            found.append((f"`{label}`", example.verdict, example.keywords))
    return found


def calibrate(name: str, seeds: int) -> list[tuple[bool, str]]:
    chosen = controls(all_methods()[name])
    runs = [  # seed by seed, so that the controls share a deck
        [lsqcert.certify(**{**given, "method": name}, seed=seed).results[0] for *_, given in chosen]
        for seed in range(seeds)
    ]
    rows = []
    for (label, due, _), results in zip(chosen, zip(*runs, strict=True), strict=True):
        worst = max(result.headroom or 0 for result in results)
        margin = "" if due != "certified" else f"{1 / worst:.0f}" if worst > 1e-6 else "over 10⁶"
        cells = (
            name,
            label,
            f"{sum(result.problems for result in results):,}",
            tally([result.verdict for result in results]),
            tally([result.stability or "none" for result in results]),
            margin,
        )
        rows.append((all(r.verdict == due for r in results), f"| {' | '.join(cells)} |"))
    return rows


def tally(words: list[str]) -> str:
    counts = Counter(words).most_common()
    return words[0] if len(counts) == 1 else ", ".join(f"{word} ×{n}" for word, n in counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=list(all_methods()))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    print(
        "| Method | Control | Problems | Verdict | Stability | Margin |\n|---|---|--:|---|---|--:|"
    )
    as_claimed = True
    with ProcessPoolExecutor(options.jobs) as pool:
        for rows in pool.map(partial(calibrate, seeds=options.seeds), options.methods):
            for right, row in rows:
                print(row, flush=True)
                as_claimed &= right
    sys.exit(0 if as_claimed else 1)


if __name__ == "__main__":
    main()
