"""``certify``, for Python and for the command line."""

from collections.abc import Callable, Iterable
from contextlib import closing
from inspect import signature
from pathlib import Path
from typing import Any, get_args

from .engine.run import Progress, Run
from .engine.settings import Settings
from .oracle.errors import InputError, unknown
from .properties import Method, Options
from .reports import files
from .reports.model import Report, Requirement, Result
from .subjects.launch import launch
from .subjects.subject import resolve


def certify(
    subject: Callable[..., Any] | str | Path,
    method: str | Method | None = None,
    *,
    require: Requirement = "certified",
    seed: int = 0,
    effort: str = "normal",
    tol: float | None = None,
    timeout: float = 5.0,
    exclude: Iterable[str] = (),
    data: str | Path | None = None,
    python: str | Path | None = None,
    isolate: bool = True,
    json: str | Path | None = None,
    progress: Progress = lambda *_: None,
    on_result: Callable[[Result], None] = lambda _: None,
    **options: Any,
) -> Report:
    """Run a subject on the corpus, the deck and the laws, and report.

    ``subject`` is a function, ``"file.py:fit"``, ``"module:fit"`` or a built-in name. ``options``
    say which variant it implements: ``intercept``, ``weights``, ``outputs``, ``positive`` and
    ``dtype``. The other keywords are the command line's options. A function runs in a fork of
    this process where that is safe; ``isolate=False`` keeps it here, for a debugger.

    Raises InputError if the run cannot be made. A fault of the subject is in the report.
    """
    options = {name: value for name, value in options.items() if value is not None}
    for name in options.keys() - Options.__annotations__.keys():
        raise unknown("option", name, [*Options.__annotations__, *signature(certify).parameters])
    excluded = (exclude,) if isinstance(exclude, str) else tuple(exclude)
    settings = Settings(seed, effort, timeout, tol, excluded, None if data is None else Path(data))
    subjects = resolve(subject, method, options)
    if require not in get_args(Requirement):
        raise unknown("requirement", require, get_args(Requirement))
    for each in subjects:
        if require not in ("right", "certified", *each.method.stabilities):
            raise InputError(f"{each.method.name} does not define {require} stability")
    if json is not None:
        files.check_writable(Path(json))

    results = []
    for each in subjects:
        with closing(launch(each, timeout, python, isolate)) as runner:
            results.append(Run(each, runner, settings, progress).result())
        on_result(results[-1])
    recorded = {"seed": int(seed), "effort": effort, "tol": tol, "timeout": timeout}
    report = Report(results, {**recorded, "exclude": list(excluded)}, require)
    if json is not None:
        files.write(Path(json), report.to_json())
    return report
