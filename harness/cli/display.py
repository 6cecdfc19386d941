"""Shows a run as it goes: progress on standard error, and each result on standard output."""

import time
from collections import Counter
from typing import Self

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from ..reports.json_report import Report
from ..reports.model import Result
from ..reports.terminal import first_line, render, unmet_stability
from ..reports.wording import printable

LOG_SECONDS = 5
"""Where there is no terminal for a bar, a line of progress is written this often."""


class Display:
    def __init__(self) -> None:
        console = Console(stderr=True)
        columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
        # It draws from this thread alone, since a subject may be forked at any time.
        self._bar = Progress(
            *columns, console=console, transient=True, auto_refresh=False, redirect_stdout=False
        )
        self._task = self._bar.add_task("")
        self._drawn = time.monotonic()
        self._results = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._erase()

    def step(self, stage: str, done: int, total: int) -> None:
        interactive = self._bar.console.is_interactive
        if time.monotonic() - self._drawn < (0.08 if interactive else LOG_SECONDS):
            return
        self._drawn = time.monotonic()
        if interactive:
            self._bar.update(self._task, description=printable(stage), completed=done, total=total)
            self._bar.start()
            self._bar.refresh()
        else:
            click.echo(f"{printable(stage)}  {done}/{total}", err=True)

    def show(self, result: Result) -> None:
        self._erase()
        click.echo("\n" * bool(self._results) + render(result, colour=True))
        self._results += 1
        self._drawn = time.monotonic()

    def conclude(self, report: Report) -> None:
        for text in {
            unmet_stability(result, report.requirement): None for result in report.results
        }:
            click.echo(text, nl=bool(text))
        if len(report.results) > 1:
            tally = Counter(result.verdict for result in report.results)
            click.echo("\n" + "\n".join(first_line(each, colour=True) for each in report.results))
            click.echo(", ".join(f"{count} {verdict}" for verdict, count in tally.items()))

    def _erase(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()
