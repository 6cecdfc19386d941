"""The small edits of some Python code, the likeliest first. None runs here."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from .changes import TIERS, Change, Scope

MAX_NODES = 5000
"""A longer definition is not edited."""
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Edit:
    place: str
    """The file, or the notebook's cell."""
    line: int
    before: str
    """The lines that it changes."""
    after: str
    statement: str
    """The whole top-level statement, once edited."""
    lengthens: bool
    """Whether it lets an iteration run for longer."""
    places: int
    """How often it makes the same change. The first is on its line."""


def edits(cells: Mapping[str, tuple[str, ast.Module]], wanted: Collection[str]) -> Iterator[Edit]:
    """Edit what the ``wanted`` names rely on. ``cells`` has each place's text and its tree."""
    homes = {top: place for place, (_, tree) in cells.items() for top in tree.body}
    lines = {place: text.encode().split(b"\n") for place, (text, _) in cells.items()}
    # Helpers come first: a slip in one can often be offset where it is called.
    reached = reversed(_reached(list(homes), wanted))
    sites = [(top, *site) for top in reached for site in _sites(top)]
    seen = set[tuple[ast.stmt, str]]()

    def candidates() -> Iterator[tuple[ast.stmt, list[Change]]]:
        for tier in TIERS:
            tried = []
            for top, node, scope in sites:
                for change in tier(node, scope):
                    tried.append((top, change))
                    yield top, [change]
            yield from _habits(tried)

    for top, changes in candidates():
        edit = _applied(homes[top], lines[homes[top]], top, changes)
        if edit.before != edit.after and (top, edit.statement) not in seen:
            seen.add((top, edit.statement))
            yield edit


def _reached(statements: Sequence[ast.stmt], wanted: Collection[str]) -> list[ast.stmt]:
    """Return the last definition of each function, class and constant that is used."""
    last: dict[str, ast.stmt] = {}
    for top in statements:
        if isinstance(top, _DEFINITIONS):
            last[top.name] = top
        elif isinstance(top, ast.Assign):
            names = (n.id for t in top.targets for n in ast.walk(t) if isinstance(n, ast.Name))
            last |= dict.fromkeys(names, top)
    found = [last[name] for name in wanted if name in last]
    found = found or [top for top in last.values() if isinstance(top, _DEFINITIONS)]
    for top in found:
        nodes = list(ast.walk(top))
        local = {n.arg for n in nodes if isinstance(n, ast.arg)}
        local |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        for node in nodes:
            used = (
                last.get(node.id) if isinstance(node, ast.Name) and node.id not in local else None
            )
            if used and used not in found:
                found.append(used)
    return [top for top in found if sum(1 for _ in ast.walk(top)) <= MAX_NODES]


def _sites(top: ast.stmt) -> Iterator[tuple[ast.AST, Scope]]:
    """Yield each node that can matter to the answer, with what surrounds it."""

    def visit(node: ast.AST, scope: Scope) -> Iterator[tuple[ast.AST, Scope]]:
        if _is_idle(node):
            return
        if isinstance(node, ast.FunctionDef):
            scope = Scope.of(node)
        elif isinstance(node, ast.expr | ast.stmt) and not isinstance(node, ast.ClassDef):
            yield node, scope
        for field, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                    yield from visit(child, scope.within(node, field))

    return visit(top, Scope())


def _is_idle(node: ast.AST) -> bool:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return ast.unparse(node.value.func).partition(".")[0] in ("print", "plt", "warnings")
    docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return docstring or isinstance(node, ast.Raise | ast.JoinedStr | ast.Import | ast.ImportFrom)


def _applied(place: str, lines: Sequence[bytes], top: ast.stmt, changes: list[Change]) -> Edit:
    """Put each text in the place of its node. Python counts columns in bytes of UTF-8."""
    changes = sorted(changes, key=lambda each: (each.node.lineno, each.node.col_offset))
    start = min(each.lineno for each in (top, *getattr(top, "decorator_list", ()))) - 1
    first, last = changes[0].node.lineno - 1, changes[-1].node.end_lineno or 0
    changed = list(lines[first:last])
    for node, text, _, dedent, _ in reversed(changes):
        begin, end = node.lineno - 1 - first, (node.end_lineno or 0) - first
        head, tail = (
            changed[begin][dedent : node.col_offset],
            changed[end - 1][node.end_col_offset :],
        )
        changed[begin:end] = [head + text.encode() + tail]
    whole = [*lines[start:first], *changed, *lines[last : top.end_lineno]]
    before, after, statement = (
        b"\n".join(each).decode() for each in (lines[first:last], changed, whole)
    )
    return Edit(place, first + 1, before, after, statement, changes[0].lengthens, len(changes))


def _habits(changes: Sequence[tuple[ast.stmt, Change]]) -> Iterator[tuple[ast.stmt, list[Change]]]:
    """Yield the changes of each habit in each definition, but for any that is inside another."""
    habits = defaultdict[tuple[ast.stmt, str], list[Change]](list)
    for top, change in changes:
        others = habits[top, change.habit]
        if change.habit and not any(change.node in ast.walk(other.node) for other in others):
            others.append(change)
    return ((top, alike) for (top, _), alike in habits.items() if alike[1:])
