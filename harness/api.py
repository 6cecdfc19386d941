"""``certify``, for Python and for the command line."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import outputs
from .engine.job import Job
from .engine.run import Progress
from .oracle.errors import InputError
from .properties import Method
from .reports import junit as junit_report
from .reports import markdown as markdown_report
from .reports.model import Report, Result


def certify(
    subject: Any = None,
    method: str | Method | None = None,
    *,
    json: str | Path | None = None,
    junit: str | Path | None = None,
    html: str | Path | None = None,
    scripts: str | Path | None = None,
    markdown: str | Path | None = None,
    progress: Progress = lambda *_: None,
    on_result: Callable[[Result], None] = lambda _: None,
    **keywords: Any,
) -> Report:
    """Run a subject on the corpus, the deck and the laws, and report.

    ``subject`` is a function, a scikit-learn-style estimator, a built-in name, or a name such as
    ``"file.py:fit"`` or ``"module:fit"``. The keywords are the options of ``lsqcert certify``:

    - what it implements: ``intercept``, ``weights``, ``outputs``, ``positive``, ``dtype``,
      ``penalty_scale``, ``tol``, ``exclude``;
    - how it is run: ``seed``, ``effort``, ``timeout``, ``data``, ``cases``, ``python``,
      ``command``, ``jobs``, ``scheduler``;
    - what it must meet: ``require``, ``baseline``, ``update_baseline``.

    A function runs in a fork of this process where that is safe. ``isolate=False`` keeps it
    here, for a debugger or for coverage.

    Raises InputError if the run cannot be made. A fault of the subject is in the report.
    """
    job = Job(subject, method, keywords)
    for path in map(Path, filter(None, (json, junit, html, markdown))):
        outputs.check([path])
        if job.baseline and path.resolve() == job.baseline.path.resolve():
            raise InputError(f"{path} is the baseline, which only an explicit update may change")
    if scripts:
        outputs.make_folder(Path(scripts))
    results = []
    for result in job.results(progress):
        results.append(result)
        on_result(result)
    report = job.report(results)
    if job.baseline and job.updating:
        job.baseline.update(report)
    if json:
        outputs.write(Path(json), report.to_json())
    if junit:
        outputs.write(Path(junit), junit_report.dumps(report))
    if html:
        from .reports import html as html_report  # Jinja is slow to import

        outputs.write(Path(html), html_report.dumps(report))
    if scripts:
        _write_scripts(job, report, Path(scripts))
    if markdown:
        outputs.write(
            Path(markdown), markdown_report.dumps(results, job.settings.seed), append=True
        )
    return report


def _write_scripts(job: Job, report: Report, folder: Path) -> None:
    for subject, result in zip(job.subjects, report.results, strict=True):
        for finding in result.findings:
            words = result.subject[-100:], result.method, finding.kind, finding.input_class
            name = re.sub(r"\W+", "_", "_".join(("repro", *words)))
            outputs.write(folder / (name + subject.suffix), finding.script)
