"""``lsqcert check``."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from .solve import DECIMAL, PATH, encoding_option, file_options, posed


@click.command()
@click.option("--coef", required=True, type=PATH, metavar="FILE", help="The coefficients.")
@file_options
@click.option("--reversed", "backwards", is_flag=True, help="Unnamed ones run from last to first.")
@click.option(
    "--dtype",
    type=click.Choice(["float64", "float32"]),
    default="float64",
    help="The floats that the program computed in.",
)
@click.option("--coef-decimal", type=DECIMAL, help="As --decimal, for the coefficients.")
@click.option("--coef-sheet", metavar="NAME", help="As --sheet, for the coefficients.")
@encoding_option("--coef-encoding", help="As --encoding, for the coefficients.")
def check(coef: Path, json: Path | None, backwards: bool, dtype: str, **given: Any) -> None:
    """Say how many digits of another program's coefficients for DATA are right.

    FILE is the program's output as it stands, a list of values with or without names, JSON or a
    workbook. The exit status is 0 if the printed precision or the conditioning of the data
    explains every error, 1 if neither does, and 2 if the check could not be made.
    """
    from .. import outputs
    from ..oracle import InputError
    from ..tables import verdict
    from ..tables.coefficients import read_coefficients
    from ..tables.comparison import Cause, compare
    from ..tables.formats import naming
    from ..tables.layout import dumps
    from ..tables.sources import STANDARD_INPUT, plain_file
    from ..tables.table import Reading

    if coef == given["data"] == STANDARD_INPUT:
        raise InputError("only one of DATA and --coef can be standard input")
    reading = Reading(**{key: given.pop(f"coef_{key}") for key in ("decimal", "sheet", "encoding")})
    with posed(json, coef, **given) as fit:
        if "coef" not in fit.method.returns or fit.options.outputs != "one":
            raise InputError("check takes one response, and a method that returns coefficients")
        # A curve's names depend on its answer. Otherwise a bad file is refused before the pass.
        answer = fit.solve() if fit.method.arguments[0].axes == ("n",) else None
        with plain_file(coef) as plain, naming(coef):
            printed = read_coefficients(plain, fit.names(answer and len(answer.coef)), reading)
        if backwards and not printed.named:
            printed = replace(printed, values=printed.values[::-1])
        comparison = compare(fit, answer or fit.solve(), printed, dtype)
        text = verdict.text(fit, comparison)
    click.echo(text)
    if json:
        outputs.write(json, dumps(verdict.json(fit, comparison)))
    sys.exit(int(comparison.worst is Cause.NEITHER))
