"""Turns what the user named into the subjects to run."""

import logging
import shlex
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ..oracle.errors import InputError, unknown
from ..properties import Method, Options, method_named
from . import languages
from .libraries import Solver, all_solvers
from .libraries.installed import lacking
from .loading import LoadError, as_subject

DEFAULT_METHOD = "ols"


@dataclass(frozen=True)
class Subject:
    """One function, held to one method under one set of options."""

    name: str
    method: Method
    options: Options
    code: Callable[..., Any] | dict[str, Any]
    """The function itself, or what a child needs: a ``command``, a ``source`` or its ``text``."""
    declares: Mapping[str, Any] = field(default_factory=dict)
    """A built-in's own ``tol``, ``exclude``, ``note`` and ``compiles``."""
    loadable: bool = False
    """Whether its name is enough to load it again."""

    def named(self, name: str) -> "Subject":
        return replace(self, name=name, loadable=False) if name else self

    @property
    def language(self) -> languages.Language | None:
        """None for a program that is run by a command."""
        if callable(self.code):
            return languages.PYTHON
        return (
            None
            if "command" in self.code
            else languages.LANGUAGES[self.code.get("language", "Python")]
        )

    @property
    def suffix(self) -> str:
        """That of its findings' scripts."""
        return (self.language or languages.PYTHON).suffix

    @property
    def stated_options(self) -> dict[str, Any]:
        """The options that the method's name does not already imply."""
        changed = self.options.changed()
        return {name: value for name, value in changed.items() if name not in self.method.implies}


def resolve(
    named: Any, method: str | Method | None, options: dict[str, Any], command: str | None = None
) -> list[Subject]:
    """Return the subjects meant by a function, an estimator, ``file:fit``, a name or a command.

    ``options`` holds only those that the user gave.
    """
    if named is None and not command:
        raise InputError("name a subject, such as file.py:fit, or give --command")
    if isinstance(named, str) and not (command or ":" in named or Path(named).is_file()):
        known = {solver.name.lower() for solver in all_solvers().values()}
        if named.lower() in known or not languages.of_file(named):
            return _built_in(named, method, options)
    record = method_named(method or DEFAULT_METHOD)
    chosen = record.options(**options)
    call = _call(record, chosen)
    if command:
        try:
            return [Subject(named or command, record, chosen, {"command": shlex.split(command)})]
        except ValueError as error:
            raise InputError(f"cannot read the command: {error}") from None
    if not isinstance(named, str | Path):
        name = getattr(named, "__name__", type(named).__name__)
        try:
            return [Subject(name, record, chosen, as_subject(named, name, call))]
        except LoadError as error:
            raise InputError(str(error)) from None
    name = f"{named}:fit" if languages.of_file(str(named)) else str(named).replace("::", ":")
    source, _, function = name.rpartition(":")
    if not (source and function):
        raise InputError(f"{name!r} is not of the form file.py:function or module:function")
    language = languages.of_file(source)
    if language and not Path(source).is_file():
        raise InputError(f"there is no file {source}")
    where = {"language": (language or languages.PYTHON).name, "source": source}
    return [Subject(name, record, chosen, {**where, "function": function, **call}, loadable=True)]


def _call(method: Method, options: Options) -> dict[str, Any]:
    arguments = [argument.name for argument in method.signature(options)]
    return {"arguments": arguments, "results": len(method.returns), "options": asdict(options)}


def _built_in(name: str, method: str | Method | None, options: dict[str, Any]) -> list[Subject]:
    wanted, known = name.lower(), all_solvers()
    single = [solver for solver in known.values() if solver.name.lower() == wanted]
    solvers = single or [
        s for s in known.values() if wanted in (s.library.lower(), s.package.lower())
    ]
    if not solvers:
        raise _unknown_subject(name, known)
    record = None if method is None else method_named(method)
    subjects = [subject for solver in solvers for subject in _uses(solver, record, options)]
    if not subjects:
        offers = {
            f"{use.method} ({', '.join(use.accepts) or 'no options'})": None
            for solver in solvers
            for use in solver.uses
        }
        raise InputError(f"{name} does not take that method or option; it has {', '.join(offers)}")
    return subjects[:1] if single else _at_hand(subjects, known)


def _unknown_subject(name: str, known: Mapping[str, Solver]) -> InputError:
    """A dotted path may be a built-in under its import path, or a function of the user's own."""
    module, _, function = name.rpartition(".")
    short = f"{module.partition('.')[0]}.{function}"
    libraries = dict.fromkeys(solver.library for solver in known.values())
    own = f"{module}:{function}" if module else "file.py:fit"
    hint = f"see `lsqcert subjects`, or name a function as {own}"
    if short in known:
        return InputError(f"unknown subject {name!r}: did you mean {short!r}?")
    return unknown("subject", name, [*libraries, *known], otherwise=hint)


def _at_hand(subjects: list[Subject], known: Mapping[str, Solver]) -> list[Subject]:
    """Leave out, and say so, those that lack a package. If all do, loading will name it."""
    missing = {each.name: lack for each in subjects if (lack := lacking(known[each.name]))}
    kept = [each for each in subjects if each.name not in missing]
    for name in missing if kept else ():
        logging.getLogger(__name__).warning(
            "%s is skipped: %s is not installed", name, missing[name]
        )
    return kept or subjects


def _uses(solver: Solver, wanted: Method | None, options: dict[str, Any]) -> Iterator[Subject]:
    for use in solver.uses:
        method = method_named(use.method)
        usual = asdict(method.options(**use.options))
        changed = {name for name, value in options.items() if value != usual[name]}
        if wanted in (None, method) and changed <= {"dtype", *use.accepts}:
            chosen = method.options(**{**use.options, **options})
            code = {
                "language": solver.language.name,
                "text": solver.source(use, method, chosen),
                "function": "fit",
                "library": solver.library,
                "package": solver.package or solver.library,
                **_call(method, chosen),
            }
            declares = {"tol": use.tol, "exclude": use.exclude, "note": use.note}
            declares["compiles"] = solver.compiles
            yield Subject(solver.name, method, chosen, code, declares, True)
