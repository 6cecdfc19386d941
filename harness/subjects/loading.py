"""Loads a subject. This runs in the child, so it needs only Python 3.7."""

from __future__ import annotations

import functools
import importlib
import importlib.machinery
import importlib.util
import inspect
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..properties.core.calls import describe
from .estimators import as_function, is_estimator, lack

AS_ESTIMATOR = "its fit and coef_, and an intercept only under --intercept"
"""Stands in for a version, to say that the subject is an estimator."""


class LoadError(Exception):
    """The subject cannot be called at all. The message names the cause."""


def load(target: dict[str, Any]) -> tuple[Callable[..., Any], str]:
    """Return the function that ``target`` names, and its library's version if it is built in."""
    if "text" in target:
        return _built_in(target)
    source, name = target["source"], target["function"]
    try:
        module = _import(source)
    except (Exception, SystemExit) as error:
        absent = isinstance(error, ModuleNotFoundError) and error.name == source.partition(".")[0]
        hint = "; install it, or name its file as path/file.py:fit" * (
            absent and not _is_file(source)
        )
        raise LoadError(f"{source} does not load: {describe(error)}{hint}") from None
    try:
        fit: Any = functools.reduce(getattr, name.split("."), module)
    except AttributeError:
        own = [key for key, value in vars(module).items() if _could_be_meant(value)]
        hint = f"; it has {', '.join(own[:12])}" if own else ""
        raise LoadError(f"{source} has no function {name}{hint}") from None
    return as_subject(fit, name, target), AS_ESTIMATOR * is_estimator(fit)


def _could_be_meant(thing: Any) -> bool:
    return inspect.isfunction(thing) or (isinstance(thing, type) and is_estimator(thing))


def as_subject(thing: Any, name: str, call: dict[str, Any]) -> Callable[..., Any]:
    """Return a function as it is, and an estimator as a function. Raises LoadError."""
    if not is_estimator(thing):
        check_signature(thing, name, call["arguments"])
        return thing  # type: ignore[no-any-return]
    options = call["options"]
    try:
        model = thing() if isinstance(thing, type) else thing
    except Exception as error:
        raise LoadError(f"{name}() fails, so name an instance: {describe(error)}") from None
    cause = lack(model, call["arguments"], options["intercept"])
    if cause:
        raise LoadError(f"{name} {cause}")
    fit: Callable[..., Any] = as_function(
        thing, call["arguments"], options["intercept"], options["positive"]
    )
    return fit


def check_signature(fit: Any, name: str, arguments: Sequence[str]) -> None:
    if not callable(fit):
        raise LoadError(f"{name} is of type {type(fit).__name__}, not a function")
    try:
        signature = inspect.signature(fit, follow_wrapped=False)
    except (TypeError, ValueError):  # compiled code need not say
        return
    try:
        signature.bind(*arguments)
    except TypeError:
        raise LoadError(
            f"{name}({', '.join(signature.parameters)}) cannot be called as "
            f"fit({', '.join(arguments)}): check the method and its options"
        ) from None


def in_package(file: Path) -> tuple[Path, str] | None:
    """Return the folder to import a file from and its dotted name, if it is part of a package."""
    root, names = file.parent, [file.stem] * (file.stem != "__init__")
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, names = root.parent, [root.name, *names]
    importable = root != file.parent and file.suffix == ".py" and file.stem.isidentifier()
    return (root, ".".join(names)) if importable else None


def _is_file(source: str) -> bool:
    return source.lower().endswith(".py")


def _import(source: str) -> Any:
    if not _is_file(source):
        sys.path.insert(0, str(Path.cwd()))
        return importlib.import_module(source)
    path = Path(source).resolve()
    place = in_package(path)
    # A package that is loaded already, as NumPy is, would answer with another copy of the file.
    if place and place[1].partition(".")[0] not in sys.modules:
        sys.path[:] = [str(place[0]), *sys.path, str(path.parent)]
        return importlib.import_module(place[1])
    sys.path.insert(0, str(path.parent))
    name = "_subject" if path.stem in sys.modules or "." in path.stem else path.stem
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec: Any = importlib.util.spec_from_loader(name, loader)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _built_in(target: dict[str, Any]) -> tuple[Callable[..., Any], str]:
    space: dict[str, Any] = {"__name__": "_subject"}
    package = target["package"]
    try:
        library = importlib.import_module(target["library"])
    except ImportError as error:
        raise LoadError(f"{package} is not installed ({error}): pip install {package}") from None
    version = f"{package} {getattr(library, '__version__', '')}".strip()
    try:
        exec(target["text"], space)
    except Exception as error:
        raise LoadError(f"{version} lacks this solver: {describe(error)}") from None
    return space["fit"], version
