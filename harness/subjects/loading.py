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

from ..properties.calls import describe
from .adapters import SOLVERS


class LoadError(Exception):
    """The subject cannot be called at all. The message names the cause."""


def load(target: dict[str, Any]) -> tuple[Callable[..., Any], str]:
    """Return the function that ``target`` names, and its library's version if it is built in."""
    if "solver" in target:
        return _built_in(target)
    source, name = target["source"], target["function"]
    try:
        module = _import(source)
    except (Exception, SystemExit) as error:
        raise LoadError(f"{source} does not load: {describe(error)}") from None
    try:
        fit: Any = functools.reduce(getattr, name.split("."), module)
    except AttributeError:
        own = [key for key, value in vars(module).items() if inspect.isfunction(value)]
        hint = f"; it has {', '.join(own[:12])}" if own else ""
        raise LoadError(f"{source} has no function {name}{hint}") from None
    check_signature(fit, name, target["arguments"])
    return fit, ""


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


def _import(source: str) -> Any:
    if not source.lower().endswith(".py"):
        sys.path.insert(0, str(Path.cwd()))
        return importlib.import_module(source)
    path = Path(source).resolve()
    sys.path.insert(0, str(path.parent))
    name = "_subject" if path.stem in sys.modules or "." in path.stem else path.stem
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec: Any = importlib.util.spec_from_loader(name, loader)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _built_in(target: dict[str, Any]) -> tuple[Callable[..., Any], str]:
    solver = SOLVERS[target["solver"]]
    try:
        library = importlib.import_module(solver.library)
        fit = solver.make(target["options"])
    except ImportError as error:
        raise LoadError(
            f"{solver.name} needs {solver.package} ({error}): pip install {solver.package}"
        ) from None
    return fit, f"{solver.package} {library.__version__}"
