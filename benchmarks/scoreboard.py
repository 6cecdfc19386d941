"""Certify the built-in subjects, and write their rows of docs/scoreboard.md.

    python benchmarks/scoreboard.py [LIBRARY ...] [--seeds N] [--jobs N]

A finding is shown only if its stand-alone script fails when it is run, and a verdict only if such
a finding supports it. The rows of other libraries are kept. The exit status is 1 if a finding is
not confirmed, or a verdict changes with the seed.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import lsqcert
from lsqcert.reports.model import Finding, Result, worst
from lsqcert.subjects.libraries import all_solvers
from lsqcert.subjects.libraries.installed import lacking

PAGE = Path(__file__).parents[1] / "docs" / "scoreboard.md"
HEAD = "| Subject | Method | Verdict | Stability | Findings |\n|---|---|---|---|---|"
SCRIPT_SECONDS = 180
"""Long enough for a library to compile itself."""


@dataclass(frozen=True)
class Section:
    text: str
    doubts: list[str]


def confirmed(finding: Finding, subject: str) -> bool:
    """Whether its script fails as it should: by its own check, or else inside ``fit``."""
    language = all_solvers()[subject].language
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, f"repro{language.suffix}")
        script.write_text(finding.script, encoding="utf-8")
        command = [*(language.interpreter or [sys.executable]), str(script)]
        try:
            run = subprocess.run(
                command, capture_output=True, text=True, timeout=SCRIPT_SECONDS, check=False
            )
        except subprocess.TimeoutExpired:
            return finding.kind == "slow"
    checked = "got =" in run.stdout or "was changed" in run.stderr
    return run.returncode != 0 and (checked or (finding.got is None and finding.kind != "slow"))


def row(results: tuple[Result, ...], doubts: list[str]) -> str | None:
    """Describe the first seed's result, or return None if its verdict is not confirmed."""
    first, shown = results[0], []
    name = f"{first.subject} as {first.method}"
    for finding in first.findings:
        if confirmed(finding, first.subject):
            shown.append(finding)
        else:
            doubts.append(f"{name}: the script does not show {finding.kind}")
    if worst(finding.verdict for finding in shown) != first.verdict:
        return None
    tally = Counter(result.verdict for result in results)
    verdict = ", ".join(f"{word} ×{count}" for word, count in tally.items())
    if len(tally) > 1:
        doubts.append(f"{name}: the verdict flips with the seed, {verdict}")
    noted = any(use.note for use in all_solvers()[first.subject].uses)
    cells = (
        f"`{first.subject}`" + " (see above)" * noted,
        first.method,
        verdict if len(tally) > 1 else first.verdict,
        first.stability or "",
        ", ".join(dict.fromkeys(finding.kind for finding in shown)),
    )
    return f"| {' | '.join(cells)} |"


def section(library: str, seeds: int, reports: Path | None) -> Section:
    runs = [
        lsqcert.certify(library, seed=seed, json=reports and reports / f"{library}.{seed}.json")
        for seed in range(seeds)
    ]
    doubts: list[str] = []
    rows = [row(same, doubts) for same in zip(*(run.results for run in runs), strict=True)]
    versions = dict.fromkeys(v for each in runs[0].results for v in each.version.split(", ") if v)
    own = [solver for solver in all_solvers().values() if solver.library == library]
    notes = [f"`{solver.name}`: {use.note}" for solver in own for use in solver.uses if use.note]
    measured = f"{', '.join(versions)}, on {seeds} seed{'s' * (seeds > 1)}."
    if None in rows:
        measured += f" Verdicts left out because no script confirmed them: {rows.count(None)}."
    table = "\n".join([HEAD, *filter(None, rows)])
    return Section("\n\n".join([f"## {library}", measured, *notes, table]), doubts)


def rewrite(page: Path, library: str, text: str) -> None:
    """Replace one library's section, keeping the introduction and the others."""
    introduction, *sections = re.split(r"^(?=## )", page.read_text(encoding="utf-8"), flags=re.M)
    by_name = {each.split()[1]: each for each in sections} | {library: text}
    parts = [introduction, *(by_name[name] for name in sorted(by_name, key=str.lower))]
    page.write_text("\n\n".join(part.strip() for part in parts) + "\n", encoding="utf-8")


def main() -> None:
    at_hand = sorted({s.library for s in all_solvers().values() if not lacking(s)})
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("libraries", nargs="*", help="by default, all that are installed")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1, help="how many libraries to run at once")
    parser.add_argument("--reports", type=Path, help="write each JSON report here")
    given = parser.parse_args()
    for name in set(given.libraries) - set(at_hand):
        parser.error(f"{name} is not among the libraries installed: {', '.join(at_hand)}")
    if min(given.seeds, given.jobs) < 1:
        parser.error("--seeds and --jobs must be 1 or more")
    if given.reports:
        given.reports.mkdir(parents=True, exist_ok=True)
    libraries, doubts = given.libraries or at_hand, []
    with ProcessPoolExecutor(given.jobs) as pool:
        sections = pool.map(partial(section, seeds=given.seeds, reports=given.reports), libraries)
        for library, done in zip(libraries, sections, strict=True):
            rewrite(PAGE, library, done.text)
            print(done.text, *done.doubts, sep="\n", flush=True)
            doubts += done.doubts
    sys.exit(bool(doubts))


if __name__ == "__main__":
    main()
