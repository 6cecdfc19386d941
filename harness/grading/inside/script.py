"""Runs a student's files a statement at a time, so that a demo that fails costs nothing."""

from __future__ import annotations
import __future__

import ast
import importlib.machinery
import signal
import sys
import traceback
import types
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from ...properties.calls import describe
from ...subjects.loading import LoadError
from . import cells
from .bans import Bans

DEMO_SECONDS = 2
IMPORT_SECONDS = 10
_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (*_IMPORTS, ast.FunctionDef, ast.ClassDef)


class Script:
    """Loads one file, and those beside it that it imports.

    A statement that outruns its CPU time kills the process. ``begin`` is told each statement's
    place first, so that another process can load again with that one ``skipped``. Without
    ``demos``, only definitions and statements that neither call nor loop are run.
    """

    def __init__(
        self, bans: Bans, begin: Callable[[str], None], skipped: Collection[str], demos: bool
    ) -> None:
        self._bans, self._begin, self._skipped, self._demos = bans, begin, skipped, demos
        self._root = Path.cwd()
        self._cells: set[str] = set()
        self.notes: list[str] = []

    def load(self, name: str) -> types.ModuleType:
        path = self._root / name
        # After the libraries, so that a student's own ``numpy.py`` or ``random.py`` hides nothing.
        sys.path += [str(path.parent), str(self._root)]
        sys.meta_path.insert(0, self)
        module = types.ModuleType("__main__" if cells.is_notebook(name) else "submission")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        self.exec_module(module)
        return module

    def where(self, error: BaseException) -> str:
        """Return the last line of the student's own code that an error passed through."""
        places = [
            f" ({frame.f_code.co_filename}, line {line})"
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename in self._cells
        ]
        return places[-1] if places else ""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is None or name in sys.builtin_module_names:
            return None
        origin = Path(spec.origin or "")
        if origin.suffix != ".py" or self._root not in origin.parents:
            return None
        spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: Any) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        path = Path(module.__file__ or "")
        name = path.relative_to(self._root).as_posix()
        try:
            sources = cells.read(path, name)
        except ValueError as error:
            raise LoadError(str(error)) from None
        self._bans.equip(vars(module))
        self._cells.update(sources)
        for cell, code in sources.items():
            try:
                tree = cells.parse(code, cell)
            except (SyntaxError, ValueError) as error:
                line = f", line {error.lineno}" if getattr(error, "lineno", None) else ""  # type: ignore[union-attr]
                cause = f"{cell}{line}: {type(error).__name__}: {error.args[0]}"
                if not cells.is_notebook(name):
                    raise LoadError(cause) from None
                self.notes.append(f"{cause}. The cell was skipped.")
                continue
            flags = 0
            for statement in tree.body:
                if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
                    flags = __future__.annotations.compiler_flag
                self._run(statement, cell, flags, vars(module))

    def _run(self, statement: ast.stmt, cell: str, flags: int, names: dict[str, Any]) -> None:
        place = f"{cell}, line {statement.lineno}"
        kinds = {type(node) for node in ast.walk(statement)}
        demo = not isinstance(statement, _DEFINITIONS) and kinds & {ast.Call, ast.For, ast.While}
        if place in self._skipped or (demo and not self._demos):
            return
        self._begin(place)
        seconds = IMPORT_SECONDS if kinds.intersection(_IMPORTS) else DEMO_SECONDS
        outer = signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            tree = self._bans.watch(ast.Module([statement], []))
            exec(compile(tree, cell, "exec", flags, dont_inherit=True), names)
        except BaseException as error:
            self.notes.append(f"{place} was skipped: {describe(error)}")
        finally:
            signal.setitimer(signal.ITIMER_PROF, *outer)
