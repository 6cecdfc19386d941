"""Tells the statements that a student's functions rely on from those that are only a demo."""

from __future__ import annotations

import ast
from collections.abc import Collection, Sequence

IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (*IMPORTS, ast.FunctionDef, ast.ClassDef)


def needed(statements: Sequence[ast.stmt], wanted: Collection[str]) -> set[ast.stmt]:
    """Return the definitions and imports, and whatever sets a name that they come to read.

    >>> code = "a = 1; b = [a]; b.append(2); c = 3; print(f(c))\\ndef f(c): return b, c"
    >>> statements = ast.parse(code).body
    >>> [statement in needed(statements, ["f"]) for statement in statements]
    [True, True, True, False, False, True]
    """
    nodes = {statement: list(ast.walk(statement)) for statement in statements}
    every = [node for own in nodes.values() for node in own]
    imported = {n.asname or n.name.partition(".")[0] for n in every if isinstance(n, ast.alias)}
    setters = {
        node.name
        for node in every
        if isinstance(node, ast.FunctionDef)
        and any(isinstance(inner, ast.Global) for inner in ast.walk(node))
    }
    sets = {
        s: _names(s, ast.Store) | _touched(own) - (imported - {"sys"}) for s, own in nodes.items()
    }
    found = {s for s, own in nodes.items() if any(isinstance(n, _DEFINITIONS) for n in own)}
    found |= {s for s in statements if _names(s, ast.Load) & setters}
    while True:
        read = {*wanted, "sys"}.union(*map(_reads, found))
        more = {statement for statement in statements if sets[statement] & read} - found
        if not more:
            return found
        found |= more


def _names(node: ast.AST, use: type) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def _touched(nodes: Sequence[ast.AST]) -> set[str]:
    """An attribute or an item of a name may be written to."""
    parts = (node.value for node in nodes if isinstance(node, (ast.Attribute, ast.Subscript)))
    return {part.id for part in parts if isinstance(part, ast.Name)}


def _reads(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    if not isinstance(node, (ast.FunctionDef, ast.Lambda)):
        return set().union(*map(_reads, ast.iter_child_nodes(node)))
    inner = list(ast.walk(node))
    own = _names(node, ast.Store) | {n.arg for n in inner if isinstance(n, ast.arg)}
    shared = {name for n in inner if isinstance(n, ast.Global) for name in n.names}
    return _names(node, ast.Load) - own | shared | _names(node.args, ast.Load)
