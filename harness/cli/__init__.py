"""The command line. Each command imports the rest of lsqcert only when it runs."""

import io
import sys
from typing import Any

import click

from .cases import cases
from .certify import certify
from .check import check
from .grade import assignment, grade
from .listing import methods, subjects
from .replay import replay
from .solve import solve


class _CouldNotRunError(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except (ValueError, ArithmeticError) as error:
            from ..oracle import InputError, ProofError, UndecidedError
            from ..reports.terminal import printable

            if not isinstance(error, InputError | ProofError | UndecidedError):
                raise
            raise _CouldNotRunError(printable(str(error))) from None
        except KeyboardInterrupt:
            raise _CouldNotRunError("interrupted") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lsqcert")
def main() -> None:
    """Is this regression code right? Exact references and a verdict for least squares."""


for command in (certify, replay, solve, check, grade, assignment, cases, methods, subjects):
    main.add_command(command)
