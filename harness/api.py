"""``certify``, for Python and for the command line."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from .engine.job import Job
from .engine.run import Progress
from .oracle.errors import InputError
from .properties import Method
from .reports import files
from .reports import junit as junit_report
from .reports import markdown as markdown_report
from .reports.model import Report, Result


def certify(
    subject: Callable[..., Any] | str | Path,
    method: str | Method | None = None,
    *,
    json: str | Path | None = None,
    junit: str | Path | None = None,
    markdown: str | Path | None = None,
    progress: Progress = lambda *_: None,
    on_result: Callable[[Result], None] = lambda _: None,
    **keywords: Any,
) -> Report:
    """Run a subject on the corpus, the deck and the laws, and report.

    ``subject`` is a function, ``"file.py:fit"``, ``"module:fit"`` or a built-in name. The
    keywords are the options of ``lsqcert certify``:

    - what it implements: ``intercept``, ``weights``, ``outputs``, ``positive``, ``dtype``,
      ``penalty_scale``, ``tol``, ``exclude``;
    - how it is run: ``seed``, ``effort``, ``timeout``, ``data``, ``python``;
    - what it must meet: ``require``, ``baseline``, ``update_baseline``.

    A function runs in a fork of this process where that is safe. ``isolate=False`` keeps it
    here, for a debugger or for coverage.

    Raises InputError if the run cannot be made. A fault of the subject is in the report.
    """
    job = Job(subject, method, keywords)
    for path in map(Path, filter(None, (json, junit, markdown))):
        files.check_writable(path)
        if job.baseline and path.resolve() == job.baseline.path.resolve():
            raise InputError(f"{path} is the baseline, which only an explicit update may change")
    results = []
    for result in job.results(progress):
        results.append(result)
        on_result(result)
    report = job.report(results)
    if job.baseline and job.updating:
        job.baseline.update(report)
    if json:
        files.write(Path(json), report.to_json())
    if junit:
        files.write(Path(junit), junit_report.dumps(report))
    if markdown:
        files.write(Path(markdown), markdown_report.dumps(results, job.settings.seed), append=True)
    return report
