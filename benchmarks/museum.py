"""Find the known bugs of released libraries blind, each in its own pinned environment.

    python benchmarks/museum.py MUSEUM [NAME ...]

Each folder of MUSEUM has a ``subject.py`` that defines ``fit``, and a ``bug.json`` with its
``method``, ``intercept``, ``weighted``, ``outputs`` and perhaps ``precision``; the ``python`` and
the pins that are ``buggy``; and ``fixed_python`` and the pins that are ``fixed``, or null. The
judge is told only the method and its options. It needs ``uv``.

A bug is found if there is a finding and, where a release fixes the bug, that release passes on the
finding's counterexample. Where none does, read the finding to see that it is the same fault.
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
from pathlib import Path
from typing import Any

import lsqcert
from lsqcert.engine.replay import replay
from lsqcert.reports.model import Finding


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


def hunt(folder: Path, environments: Environments, seed: int, reports: Path | None) -> bool:
    """Print one row of the table, and return whether the bug was found."""
    bug = json.loads((folder / "bug.json").read_text(encoding="utf-8"))
    python = environments.python(bug["python"], bug["buggy"])
    subject = f"{folder / 'subject.py'}:fit"
    report = lsqcert.certify(subject, bug["method"], python=python, seed=seed, **options(bug))
    if bug["fixed"]:
        report = replay(report, python=environments.python(bug["fixed_python"], bug["fixed"]))
    if reports:
        (reports / f"{folder.name}.json").write_text(report.to_json(), encoding="utf-8")
    found = any(not finding.reproduced for finding in report.findings)
    remarks = [f"remark: {_name(each)}" for each in report.results[0].remarks]
    shown = "; ".join([*map(_name, report.findings), *remarks])
    cells = folder.name, "found" if found else "MISSED", report.verdict, shown
    print(f"| {' | '.join(cells)} |", flush=True)
    return found


def _name(finding: Finding) -> str:
    after = {None: "", True: ", also after the fix", False: ", gone after the fix"}
    return f"{finding.kind} ({finding.input_class}{after[finding.reproduced]})"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("museum", type=Path)
    parser.add_argument("names", nargs="*", help="only these folders")
    parser.add_argument("--pythons", type=Path, help="a folder of installations, such as pyenv's")
    parser.add_argument("--environments", type=Path, help="keep the environments here")
    parser.add_argument("--reports", type=Path, help="write each JSON report here")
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
    print("| Bug | Outcome | Verdict | Findings |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        environments = Environments(given.environments or Path(scratch), given.pythons)
        found = sum(hunt(folder, environments, given.seed, given.reports) for folder in folders)
    print(f"\nFound {found} of {len(folders)}.")
    sys.exit(found < len(folders))


if __name__ == "__main__":
    main()
