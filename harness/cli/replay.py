"""``lsqcert replay``."""

import sys
from pathlib import Path
from typing import Any

import click


@click.command()
@click.argument("report", type=click.Path(path_type=Path))
@click.option("--subject", help="Run this instead of the subject that the report names.")
@click.option("--command", metavar="'PROGRAM …'", help="Run this program as the subject.")
@click.option("--python", metavar="PATH", help="The interpreter to run it in.")
@click.option(
    "--json",
    type=click.Path(path_type=Path),
    help="Write the report with the outcomes to another file.",
)
def replay(report: Path, json: Path | None, **given: Any) -> None:
    """Run the counterexamples of REPORT again, each in a fresh process.

    The exit status is 0 if no finding is reproduced, 1 if one is, and 2 if they could not be run.
    """
    from .. import inputs, outputs
    from ..engine import replay as engine
    from ..reports import json_report
    from ..reports.wording import printable, title, variant

    stored = json_report.load(report)
    names = [given["subject"], *(result.subject for result in stored.results)]
    outputs.check([json], [report, *inputs.of_names(filter(None, [*names, given["command"]]))])
    again = engine.replay(stored, **given)
    for result in again.results:
        name = given["command"] or given["subject"] or result.subject
        for finding in result.findings:
            outcome = "REPRODUCED" if finding.reproduced else "not reproduced"
            what = title([finding], result)
            click.echo(printable(f"{name}  {variant(result)}  {what}  {outcome}"))
    if not again.findings:
        click.echo("The report has no findings.")
    if json:
        outputs.write(json, again.to_json())
    sys.exit(any(finding.reproduced for finding in again.findings))
