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
from .estimators import as_function, is_estimator

AS_ESTIMATOR = "its fit, coef_ and intercept_"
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
        raise LoadError(f"{source} does not load: {describe(error)}") from None
    try:
        fit: Any = functools.reduce(getattr, name.split("."), module)
    except AttributeError:
        own = [key for key, value in vars(module).items() if inspect.isfunction(value)]
        hint = f"; it has {', '.join(own[:12])}" if own else ""
        raise LoadError(f"{source} has no function {name}{hint}") from None
    return as_subject(fit, name, target), AS_ESTIMATOR * is_estimator(fit)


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
    if options["intercept"] == "none" and not hasattr(model, "fit_intercept"):
        raise LoadError(f"{name} has no fit_intercept to turn off: give --intercept first")
    known = {"lam": "alpha", "k": "n_components", "l1": "l1_ratio", "l2": "l1_ratio", "w": "fit"}
    for argument in call["arguments"][2:]:
        if not (hasattr(model, argument) or hasattr(model, known.get(argument, argument))):
            raise LoadError(f"{name} has no parameter for {argument}: wrap it in a function")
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
