"""Find the known bugs of released libraries blind, each in its own pinned environment.

    python benchmarks/museum.py MUSEUM [NAME ...]

Each folder of MUSEUM has a ``subject.py`` that defines ``fit``, and a ``bug.json`` with its
``method``, ``intercept``, ``weighted``, ``outputs`` and perhaps ``precision``; the ``python`` and
the pins that are ``buggy``; and ``fixed_python`` and the pins that are ``fixed``, or null. The
judge is told only the method and its options. It needs ``uv``.

A bug is found if there is a finding and, where a release fixes the bug, that release passes on the
finding's counterexample, and the faulty release is worse than it as a baseline. Where none does,
read the finding to see that it is the same fault.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import lsqcert
from lsqcert.engine.replay import replay


@dataclass(frozen=True)
class Environments:
    folder: Path
    pythons: Path | None

    def python(self, version: str, pins: Sequence[str]) -> Path:
        """Return an interpreter with these pins, building its environment if need be."""
        key = hashlib.sha256(" ".join([version, *sorted(pins)]).encode()).hexdigest()[:12]
        home = self.folder / key
        python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        if not (home / "built").exists():
            shutil.rmtree(home, ignore_errors=True)
            _uv("venv", "--python", self._interpreter(version), home)
            _uv("pip", "install", "--python", python, *pins)
            (home / "built").write_text("\n".join(pins))
        return python

    def _interpreter(self, version: str) -> str | Path:
        """Given only a version, uv looks on PATH."""
        own = self.pythons.glob(f"*/bin/python{version}") if self.pythons else ()
        return max(own, default=None) or version


def _uv(*words: str | Path) -> None:
    subprocess.run(["uv", "--quiet", *words], check=True)


def options(bug: dict[str, Any]) -> dict[str, Any]:
    return {
        "intercept": "first" if bug["intercept"] else None,
        "weights": bug["weighted"] or None,
        "outputs": "many" if bug["outputs"] != 1 else None,
        "dtype": bug.get("precision"),
    }


def hunt(folder: Path, environments: Environments, seed: int, reports: Path) -> bool:
    """Print one row of the table, and return whether the bug was found."""
    bug = json.loads((folder / "bug.json").read_text(encoding="utf-8"))
    certify = partial(
        lsqcert.certify, f"{folder / 'subject.py'}:fit", bug["method"], seed=seed, **options(bug)
    )
    buggy, cells = environments.python(bug["python"], bug["buggy"]), ["", ""]
    if bug["fixed"]:
        fixed = environments.python(bug["fixed_python"], bug["fixed"])
        after = certify(python=fixed, json=(baseline := reports / f"{folder.name}.fixed.json"))
        report = replay(certify(python=buggy, baseline=baseline), python=fixed)
        cells = [after.verdict, "worse" if report.results[0].regressions else "NOT WORSE"]
    else:
        report = certify(python=buggy)
    (reports / f"{folder.name}.json").write_text(report.to_json(), encoding="utf-8")
    (reports / f"{folder.name}.txt").write_text(str(report), encoding="utf-8")
    own = [finding for finding in report.findings if not finding.reproduced]
    shown = "; ".join(dict.fromkeys(f"{each.symptom} ({each.regime})" for each in own[:3]))
    row = folder.name, "found" if own else "MISSED", report.verdict, *cells, shown
    print(f"| {' | '.join(row)} |", flush=True)
    return bool(own) and "NOT WORSE" not in cells


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("museum", type=Path)
    parser.add_argument("names", nargs="*", help="only these folders")
    parser.add_argument("--pythons", type=Path, help="a folder of installations, such as pyenv's")
    parser.add_argument("--environments", type=Path, help="keep the environments here")
    parser.add_argument("--reports", type=Path, help="write each report here")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    folders = [given.museum / name for name in given.names] or sorted(
        path.parent for path in given.museum.glob("*/bug.json")
    )
    if not folders or not all((folder / "bug.json").is_file() for folder in folders):
        parser.error(f"{given.museum} has no such folder with a bug.json")
    if not shutil.which("uv"):
        parser.error("uv is not on PATH: pip install uv")
    if given.reports:
        given.reports.mkdir(parents=True, exist_ok=True)
    print("| Bug | Outcome | Verdict | Once fixed | Against that | Findings |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        environments = Environments(given.environments or Path(scratch), given.pythons)
        reports = given.reports or Path(scratch)
        found = sum(hunt(folder, environments, given.seed, reports) for folder in folders)
    print(f"\nFound {found} of {len(folders)}.")
    sys.exit(found < len(folders))


if __name__ == "__main__":
    main()
