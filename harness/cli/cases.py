"""``lsqcert cases``: list, show and verify the corpus, or a user's own case files."""

import os
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ..cases import Case
    from ..cases.solvers import OracleName

_targets = click.argument("targets", nargs=-1, metavar="[ID-or-PATH]...")
_method = click.option("--method", metavar="NAME", help="Only the cases of this method.")
_data = click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False),
    metavar="DIR",
    help="The folder of data files. [default: $LSQCERT_DATA]",
)


@click.group(invoke_without_command=True)
@_method
@_data
@click.pass_context
def cases(context: click.Context, method: str | None, data: str | None) -> None:
    """List, show and verify worked examples and reference problems."""
    # The options mean the same before the subcommand as after it.
    shared = {name: value for name, value in context.params.items() if value}
    context.default_map = dict.fromkeys(cases.commands, shared)
    if context.invoked_subcommand is None:
        context.invoke(list_cases, targets=(), method=method)


@cases.command("list")
@_targets
@_method
def list_cases(targets: Sequence[str], method: str | None) -> None:
    """List the cases with their methods and sources."""
    from ..reports.terminal import printable

    chosen = _choose(targets, method)
    ids, methods = max(len(case.id) for case in chosen), max(len(case.method) for case in chosen)
    for case in chosen:
        source = printable(" ".join(case.source.split()))
        click.echo(f"{case.id:{ids}}  {case.method:{methods}}  {source}")


@cases.command()
@click.argument("target", metavar="ID-or-PATH")
def show(target: str) -> None:
    """Print a case, as a case file of its own."""
    from ..cases.writer import write

    click.echo(write(_choose([target], None)), nl=False)


@cases.command()
@_targets
@_method
@_data
@click.option(
    "--oracle",
    type=click.Choice(["fast", "textbook"]),
    default="fast",
    show_default=True,
    help="The proved solvers, or the short ones in SymPy and mpmath.",
)
@click.option("-v", "--verbose", is_flag=True, help="Print every claim, not only mismatches.")
def verify(
    targets: Sequence[str],
    method: str | None,
    data: str | None,
    oracle: "OracleName",
    verbose: bool,
) -> None:
    """Check each figure against the oracle. The exit status is 1 if any does not match."""
    from .. import cases as corpus

    counts: Counter[str] = Counter()

    def report(status: str, colour: str, text: str) -> None:
        counts[status] += 1
        click.echo(f"{click.style(f'{status:8}', colour)}  {text}")

    for case in _choose(targets, method):
        try:
            result = corpus.verify(case, data, oracle=oracle)
        except (corpus.MissingDataError, corpus.UnsupportedError) as error:
            report("skipped", "yellow", f"{case.id}: {error}")
            continue
        counts["claims"] += len(result.checks)
        if result.mismatches:
            report("MISMATCH", "red", case.id)
        elif result.unchecked:
            report("partial", "yellow", case.id)
        else:
            report("ok", "green", case.id)
        for check in result.checks if verbose else result.mismatches:
            click.echo(f"  {'✓' if check.ok else '✗'} {check}")
        for claim in result.unchecked:
            click.echo(f"  ? {claim}")
    partial = f"{counts['partial']} partly checked, " if counts["partial"] else ""
    click.echo(
        f"{counts['ok']} verified, {counts['MISMATCH']} mismatched, {partial}"
        f"{counts['skipped']} skipped; claims: {counts['claims']}"
    )
    if counts["MISMATCH"]:
        raise click.exceptions.Exit(1)


@cases.command()
def schema() -> None:
    """Print the JSON Schema of a case file."""
    from .. import cases as corpus

    click.echo(corpus.schema(), nl=False)


def _choose(targets: Sequence[str], method: str | None) -> "list[Case]":
    """A target is a built-in id if there is one, and otherwise a path."""
    from ..cases import load
    from ..oracle.errors import InputError, unknown

    known = {case.id: case for case in load()}
    paths = [target for target in targets if target not in known]
    for path in paths:
        if not (os.path.lexists(path) or os.sep in path or path.endswith((".yaml", ".yml"))):
            raise unknown("case", path, known)
    chosen = [known[name] for name in dict.fromkeys(targets or known) if name in known]
    chosen += load(*paths) if paths else []
    if method is None:
        return chosen
    methods = dict.fromkeys(case.method for case in chosen)
    if method not in methods:
        raise InputError(f"no case has the method {method!r}; these have {', '.join(methods)}")
    return [case for case in chosen if case.method == method]
