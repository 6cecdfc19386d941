"""Certify the built-in subjects, and write their rows of docs/scoreboard.md.

    python benchmarks/scoreboard.py [LIBRARY ...] [--seeds N] [--jobs N] [--keep DIR]

The first seed gets a whole run. A finding is shown only if its stand-alone script fails when it is
run, and a verdict only if such a finding supports it. The other seeds stop once their verdict is
settled. The rows of other libraries are kept. The exit status is 1 if a finding is not confirmed,
or a verdict changes with the seed.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from pydantic import TypeAdapter

from lsqcert.engine import plan, schedule
from lsqcert.engine.forks import cores, in_forks
from lsqcert.engine.job import Job
from lsqcert.engine.run import Run
from lsqcert.engine.settings import Settings
from lsqcert.properties import Problem
from lsqcert.properties.core.thresholds import Class
from lsqcert.properties.generate import deck
from lsqcert.reports.model import Finding, Verdict
from lsqcert.subjects.libraries import all_solvers
from lsqcert.subjects.libraries.installed import lacking

PAGE = Path(__file__).parents[1] / "docs" / "scoreboard.md"
HEAD = "| Subject | Method | Verdict | Stability | Findings |\n|---|---|---|---|---|"
SCRIPT_SECONDS = 180
COMPILE_SECONDS = 10
"""A slow finding is confirmed if its script outlasts the limit on a call, and this."""


@dataclass(frozen=True)
class Row:
    subject: str
    method: str
    version: str
    stability: str
    verdicts: list[Verdict]
    """One for each seed."""
    shown: list[Finding]
    unconfirmed: list[Finding]

    @property
    def supported(self) -> bool:
        return set(self.verdicts) <= {"certified", *(finding.verdict for finding in self.shown)}

    @property
    def verdict(self) -> str:
        tally = Counter(self.verdicts).most_common()
        return ", ".join(f"{word} ×{n}" for word, n in tally) if tally[1:] else self.verdicts[0]

    def doubts(self) -> list[str]:
        doubts = [f"the script does not show {finding.kind}" for finding in self.unconfirmed]
        doubts += [f"the verdict flips, {self.verdict}"] * (len(set(self.verdicts)) > 1)
        return [f"{self.subject} as {self.method}: {doubt}" for doubt in doubts]

    def __str__(self) -> str:
        noted = any(use.note for use in all_solvers()[self.subject].uses)
        kinds = ", ".join(dict.fromkeys(finding.kind for finding in self.shown))
        name = f"`{self.subject}`" + " (see above)" * noted
        return f"| {' | '.join((name, self.method, self.verdict, self.stability, kinds))} |"


ROW = TypeAdapter(Row)
corpus, launcher = cache(plan.corpus), cache(schedule.launcher)


def confirmed(finding: Finding, subject: str) -> bool:
    """Whether its script fails as it should: by its own check, or else inside ``fit``."""
    solver = all_solvers()[subject]
    limit = SCRIPT_SECONDS if finding.kind != "slow" else 5 + COMPILE_SECONDS * solver.compiles
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, f"repro{solver.language.suffix}")
        script.write_text(finding.script, encoding="utf-8")
        command = [*(solver.language.interpreter or [sys.executable]), str(script)]
        try:
            run = subprocess.run(command, capture_output=True, text=True, timeout=limit)
        except subprocess.TimeoutExpired:
            return finding.kind == "slow"
    checked = "got =" in run.stdout or "was changed" in run.stderr
    return run.returncode != 0 and (checked or (finding.got is None and finding.kind != "slow"))


def settled(run: Run) -> Verdict:
    """Pose a run's problems, but none that could no longer change its verdict. Shrink nothing.

    Only an ordinary problem can make a subject wrong, so the others end at the first fault.
    """

    def verdict() -> Verdict:
        return run.decide(list(run.trials.values())).verdict

    def shows(problems: Iterable[Problem], due: Verdict) -> bool:
        trials = [trial for problem in problems if (trial := run.trial(problem, "deck"))]
        return run.judge.provisional_verdict(trials) == due

    method, options, seed = run.method, run.options, run.settings.seed
    deal = partial(plan.dealt, method, options, seed=seed, scale=1)
    recipes = deck.recipes_for(method, options)
    shows(corpus(method, options, None).problems.values(), "wrong")
    for recipe in (each for each in recipes if each.target is Class.ORDINARY):
        if shows(deal(recipe), "wrong") and verdict() == "wrong":
            return "wrong"
    run.laws()
    if run.judge.provisional_verdict(run.trials.values()) == "certified":
        others = (each for f in recipes if f.target is not Class.ORDINARY for each in deal(f))
        any(shows([problem], "fragile") for problem in others)
    run.search()
    return verdict()


def measure(job: Job, index: int, seeds: int) -> Row:
    subject = job.subjects[index]
    with launcher(job).start(index) as runner:

        def run(seed: int) -> Run:
            runner.refresh()
            return Run(subject, runner, Settings(seed=seed))

        first = run(0).result()
        verdicts = [first.verdict, *(settled(run(seed)) for seed in range(1, seeds))]
    shown = [finding for finding in first.findings if confirmed(finding, subject.name)]
    others = [finding for finding in first.findings if finding not in shown]
    stability = first.stability or ""
    return Row(subject.name, first.method, first.version, stability, verdicts, shown, others)


def with_rare_findings(job: Job, index: int, row: Row) -> Row:
    """A verdict that only later seeds gave needs a whole run, and a script, too."""
    subject, found = job.subjects[index], []
    for verdict in sorted(set(row.verdicts) - {"certified", row.verdicts[0]}):
        settings = Settings(seed=row.verdicts.index(verdict))
        with launcher(job).start(index) as runner:
            result = Run(subject, runner, settings).result()
        found += [f for f in result.findings if f.verdict == verdict and confirmed(f, subject.name)]
    return replace(row, shown=[*row.shown, *found])


def measure_group(
    jobs: dict[str, Job], seeds: int, keep: Path, group: list[tuple[str, int]]
) -> dict[tuple[str, int], Row]:
    """Measure subjects that share their decks. A row that is already in ``keep`` is reused."""
    plan.dealt = cache(deck.deal)  # every seed's deck, until the next group
    rows = {}
    for library, index in group:
        subject = jobs[library].subjects[index]
        path = keep / f"{subject.name}.{subject.method.name}.json"
        if not path.exists():
            path.write_bytes(ROW.dump_json(measure(jobs[library], index, seeds)))
        row = ROW.validate_json(path.read_bytes())
        rows[library, index] = row = with_rare_findings(jobs[library], index, row)
        print(row, *row.doubts(), sep="\n", flush=True)
    return rows


def section(library: str, rows: list[Row]) -> str:
    versions = dict.fromkeys(v for row in rows for v in row.version.split(", ") if v)
    own = [solver for solver in all_solvers().values() if solver.library == library]
    notes = [f"`{solver.name}`: {use.note}" for solver in own for use in solver.uses if use.note]
    seeds = min(len(row.verdicts) for row in rows)
    measured = f"{', '.join(versions)}, on {seeds} seed{'s' * (seeds > 1)}."
    if left_out := sum(not row.supported for row in rows):
        measured += f" Verdicts left out because no script confirmed them: {left_out}."
    table = "\n".join([HEAD, *(str(row) for row in rows if row.supported)])
    return "\n\n".join([f"## {library}", measured, *notes, table])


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
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=cores())
    parser.add_argument("--keep", type=Path, help="store each row here, and resume from there")
    given = parser.parse_args()
    for name in set(given.libraries) - set(at_hand):
        parser.error(f"{name} is not among the libraries installed: {', '.join(at_hand)}")
    if min(given.seeds, given.jobs) < 1:
        parser.error("--seeds and --jobs must be 1 or more")
    jobs = {library: Job(library, None, {}) for library in given.libraries or at_hand}
    places = [(library, i) for library, job in jobs.items() for i in range(len(job.subjects))]
    sharing = schedule.sharing_a_deck([jobs[library].subjects[i] for library, i in places])
    with tempfile.TemporaryDirectory() as scratch:
        (keep := given.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        work = partial(measure_group, jobs, given.seeds, keep)
        groups = [[places[i] for i in group] for group in sharing]
        done = in_forks(work, groups, given.jobs, "a process was killed")
        rows = {place: row for _, batch in done for place, row in batch.items()}
    for library, job in jobs.items():
        own = [rows[library, index] for index in range(len(job.subjects))]
        rewrite(PAGE, library, section(library, own))
    sys.exit(any(row.doubts() for row in rows.values()))


if __name__ == "__main__":
    main()
