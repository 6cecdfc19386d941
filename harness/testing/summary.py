"""What happens once, at the end of a pytest run: the verdicts, the Markdown and the baselines."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest

from ..oracle.errors import InputError
from ..reports import json_report, markdown
from ..reports.baseline import NOTE, Baseline
from ..reports.terminal import first_line
from ..reports.wording import printable


def conclude(carried: Sequence[dict[str, Any]], session: pytest.Session) -> list[str]:
    """Write the files that were asked for, and return the lines for the terminal."""
    options = session.config.option
    reports = [json_report.loads(entry["report"]) for entry in carried]
    results = [report.results[0] for report in reports]
    lines = []
    for result in results:
        lines.append(first_line(result))
        lines += [f"  {result.safe_range}"] * bool(result.safe_range)
        lines += [f"  {note}" for note in result.notes if note.startswith(NOTE)]
    seed = reports[0].settings["seed"]
    if options.lsqcert_nightly:
        lines.append(f"Repeat this run with --lsqcert-seed={seed}")
    try:
        if options.lsqcert_update_baseline and not any(entry["update"] for entry in carried):
            raise InputError(
                "there is no baseline to update: name its file with --lsqcert-baseline"
            )
        for entry, report in zip(carried, reports, strict=True):
            if entry["update"]:
                Baseline(Path(entry["update"]), updating=True).update(report)
                lines.append(f"Stored {entry['suite']} in {entry['update']}")
                worse = report.results[0].accepted
                lines += [f"  This update makes the baseline WORSE: {text}" for text in worse]
        if options.lsqcert_markdown:
            path = session.config.invocation_params.dir / options.lsqcert_markdown
            markdown.append(path, results, seed)
    except InputError as error:
        lines.append(f"Error: {error}")
        session.exitstatus = pytest.ExitCode.USAGE_ERROR
    return [printable(line) for line in lines]
