"""Turns what the user named into the subjects to run."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ..oracle.errors import InputError, unknown
from ..properties import Method, Options, method_named
from .adapters import SOLVERS, Solver
from .loading import LoadError, check_signature

DEFAULT_METHOD = "ols"


@dataclass(frozen=True)
class Subject:
    """One function, held to one method under one set of options."""

    name: str
    method: Method
    options: Options
    code: Callable[..., Any] | dict[str, Any]
    """The function itself, or what a child needs to load it."""

    def named(self, name: str) -> "Subject":
        return replace(self, name=name or self.name)

    @property
    def stated_options(self) -> dict[str, Any]:
        """The options that the method's name does not already imply."""
        changed = self.options.changed()
        return {name: value for name, value in changed.items() if name not in self.method.implies}


def resolve(named: Any, method: str | Method | None, options: dict[str, Any]) -> list[Subject]:
    """Return the subjects that a function, ``file.py:fit``, ``module:fit`` or built-in name means.

    ``options`` holds only those that the user gave.
    """
    if isinstance(named, str) and ":" not in named and not named.lower().endswith(".py"):
        return _built_in(named, method, options)
    record = method_named(method or DEFAULT_METHOD)
    chosen = record.options(**options)
    arguments = [argument.name for argument in record.signature(chosen)]
    if not isinstance(named, str | Path):
        name = getattr(named, "__name__", type(named).__name__)
        try:
            check_signature(named, name, arguments)
        except LoadError as error:
            raise InputError(str(error)) from None
        return [Subject(name, record, chosen, named)]
    name = f"{named}:fit" if str(named).lower().endswith(".py") else str(named)
    source, _, function = name.rpartition(":")
    if not (source and function):
        raise InputError(f"{name!r} is not of the form file.py:function or module:function")
    if source.lower().endswith(".py") and not Path(source).is_file():
        raise InputError(f"there is no file {source}")
    target = {"source": source, "function": function, "arguments": arguments}
    return [Subject(name, record, chosen, target)]


def _built_in(name: str, method: str | Method | None, options: dict[str, Any]) -> list[Subject]:
    wanted = name.lower()
    single = [solver for solver in SOLVERS.values() if solver.name.lower() == wanted]
    solvers = single or [s for s in SOLVERS.values() if wanted in (s.library, s.package)]
    if not solvers:
        libraries = dict.fromkeys(solver.library for solver in SOLVERS.values())
        raise unknown("subject", name, [*libraries, *SOLVERS, "FILE.py:FUNCTION"])
    record = None if method is None else method_named(method)
    subjects = [subject for solver in solvers for subject in _uses(solver, record, options)]
    if not subjects:
        offers = {
            f"{use.method} ({', '.join(use.accepts) or 'no options'})": None
            for solver in solvers
            for use in solver.uses
        }
        raise InputError(f"{name} does not take that method or option; it has {', '.join(offers)}")
    return subjects[:1] if single else subjects


def _uses(solver: Solver, wanted: Method | None, options: dict[str, Any]) -> Iterator[Subject]:
    changed = Options(**options).changed().keys() - {"dtype"}
    for use in solver.uses:
        method = method_named(use.method)
        if wanted in (None, method) and changed <= set(use.accepts):
            chosen = method.options(**{"intercept": use.intercept, **options})
            target = {"solver": solver.name, "options": asdict(chosen)}
            yield Subject(solver.name, method, chosen, target)
