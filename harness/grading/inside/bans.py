"""Notices calls to what a task bans.

Each call ``f(x)`` in the student's code is compiled as ``__called__(f)(x)``. So it is the object
that is recognised, under any alias, and what a library calls on its own account is not counted.
"""

from __future__ import annotations

import ast
import functools
import sys
import types
from collections.abc import Sequence
from typing import Any

_HOOK = "__called__"


class _Watcher(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        node.func = ast.copy_location(ast.Call(ast.Name(_HOOK, ast.Load()), [node.func], []), node)
        return node


class Bans:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._modules = 0
        self._banned: dict[int | str, str] = {}
        """By the identity of a function or class, or by the name of a module."""
        self.used = ""
        """The first banned call since this was last emptied, and its place."""

    def equip(self, names: dict[str, Any]) -> None:
        names[_HOOK] = self._called

    def watch(self, tree: ast.Module) -> ast.Module:
        return ast.fix_missing_locations(_Watcher().visit(tree)) if self._names else tree

    def _called(self, function: Any) -> Any:
        if len(sys.modules) != self._modules:
            self._look_up()
        target = function.func if type(function) is functools.partial else function
        owner = type(target.__self__) if type(target) is types.MethodType else target
        home = getattr(owner, "__module__", None)
        name = self._banned.get(id(owner)) or (type(home) is str and self._banned.get(home))
        if name and not self.used:
            frame = sys._getframe(1)
            self.used = f"{name} ({frame.f_code.co_filename}, line {frame.f_lineno})"
        return function

    def _look_up(self) -> None:
        """Find what is banned among the modules imported so far. Nothing else can be called."""
        self._modules = len(sys.modules)
        for name in self._names:
            home, _, attribute = name.rpartition(".")
            found = getattr(sys.modules.get(home), "__dict__", {}).get(attribute)
            if callable(found):
                self._banned[id(found)] = name
            for key, module in list(sys.modules.items()):
                if f"{key}.".startswith(f"{name}.") and key not in self._banned:
                    self._banned[key] = name
                    for value in getattr(module, "__dict__", {}).values():
                        if type(value).__name__ == "fortran":  # LAPACK's routines name no module
                            self._banned[id(value)] = name
