"""The catalogue of slips: for a node of Python's syntax tree, what may have been meant instead."""

import ast
import copy
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self


class Change(NamedTuple):
    node: ast.expr | ast.stmt
    text: str
    lengthens: bool = False
    """Whether it lets an iteration run for longer."""
    dedent: int = 0
    habit: str = ""
    """Changes of one habit, such as a missing ``axis``, are also tried all at once."""


@dataclass(frozen=True)
class Scope:
    """Where a node stands."""

    names: tuple[str, ...] = ()
    """The arguments and variables of its function."""
    sizes: tuple[str, ...] = ()
    """Expressions that may be the number of rows."""
    settings: tuple[str, ...] = ()
    """The arguments that follow the data, such as a penalty."""
    parent: ast.AST | None = None
    field: str = ""
    counting: bool = False
    """Whether it is in an index, a shape or a range, where only whole numbers will do."""

    @classmethod
    def of(cls, function: ast.FunctionDef) -> Self:
        arguments = [each.arg for each in function.args.args if each.arg != "self"]
        nodes = list(ast.walk(function))
        stored = [ast.unparse(n) for n in nodes if _is_variable(n) and _is_stored(n)]
        names = tuple(name for name in dict.fromkeys([*arguments, *stored]) if name != "_")
        return cls(names, tuple(f"len({name})" for name in arguments[:1]), tuple(arguments[2:]))

    def within(self, parent: ast.AST, field: str) -> Self:
        counts = field == "slice" or (field == "args" and _callee(parent) in _TAKE_COUNTS)
        counts |= isinstance(parent, ast.keyword) and parent.arg in ("axis", "ddof", "shape")
        return replace(self, parent=parent, field=field, counting=self.counting or counts)


_TAKE_COUNTS = ("range", "zeros", "ones", "eye", "identity", "empty", "reshape", "arange")
_REDUCTIONS = ("sum", "mean", "std", "var", "max", "min", "norm", "average", "amax", "amin")
_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.MatMult, ast.Add, ast.Pow),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div,),
    ast.MatMult: (ast.Mult,),
    ast.Pow: (ast.Mult,),
    ast.BitXor: (ast.Pow,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.Gt, ast.LtE),
    ast.LtE: (ast.GtE, ast.Lt),
    ast.Gt: (ast.Lt, ast.GtE),
    ast.GtE: (ast.LtE, ast.Gt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_CONFUSED = (
    *("min max", "argmin argmax", "minimum maximum", "amin amax", "sum mean", "median mean"),
    *("std var", "zeros ones", "empty zeros", "ones eye", "zeros_like ones_like", "floor ceil"),
    *("triu tril", "cdf sf", "cdf pdf", "ppf isf", "any all", "eig eigh", "hstack vstack"),
    *("dot outer", "dot multiply", "sqrt square", "abs sign", "cov corrcoef", "asarray array"),
    "append extend",
)
"""Pairs of functions, either of which is written for the other."""


def _callee(node: ast.AST | None) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", getattr(function, "id", "")))


def _is_variable(node: ast.AST) -> bool:
    owner = node.value if isinstance(node, ast.Attribute) else None
    return isinstance(node, ast.Name) or getattr(owner, "id", "") == "self"


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def _is_value(node: ast.AST, scope: Scope) -> bool:
    """Whether it is a number or an array that the code computes with."""
    if _is_stored(node) or scope.field == "func" or isinstance(scope.parent, ast.Expr):
        return False
    if _is_variable(node):
        asked = scope.parent.attr if isinstance(scope.parent, ast.Attribute) else ""
        return ast.unparse(node) in scope.names and asked != "shape"
    if isinstance(node, ast.Subscript):
        return not ast.unparse(node.value).endswith((".c_", ".r_")) or scope.field != "value"
    return isinstance(node, ast.BinOp | ast.Call | ast.UnaryOp)


def _text(node: ast.AST) -> str:
    """Write a node so that it can stand in any expression."""
    atoms = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.Constant, ast.List, ast.Tuple)
    return ast.unparse(node) if isinstance(node, atoms) else f"({ast.unparse(node)})"


def _as(node: ast.expr, scope: Scope, text: str) -> Change:
    tight = isinstance(scope.parent, ast.BinOp | ast.UnaryOp | ast.Attribute) or (
        isinstance(scope.parent, ast.Subscript) and scope.field == "value"
    )
    return Change(node, _text(ast.parse(text, mode="eval").body) if tight else text)


def _with(node: Any, scope: Scope, **fields: Any) -> Change:
    vars(other := copy.copy(node)).update(fields)
    text = ast.unparse(other)
    return Change(node, text) if isinstance(node, ast.stmt) else _as(node, scope, text)


def _slips(node: ast.AST, scope: Scope) -> Iterator[Change]:
    """A missing copy, the wrong operator or function, a missing or wrong keyword."""
    match node:
        case ast.Assign(value=ast.Name() | ast.Subscript() | ast.Attribute() as value):
            yield Change(value, f"{_text(value)}.copy()")
        case ast.AugAssign(target, op, value):
            yield Change(node, f"{_text(target)} = {ast.unparse(ast.BinOp(target, op, value))}")
            yield Change(node, f"{_text(target)} = {ast.unparse(value)}")
        case ast.If(test) | ast.IfExp(test) if _is_variable(test):
            yield Change(test, f"{_text(test)} is not None")
        case ast.Compare(ops=[op]):
            yield from (_with(node, scope, ops=[new()]) for new in _OPERATORS.get(type(op), ()))
        case ast.Constant(bool() as value):
            yield Change(node, str(not value))
        case ast.Name(name) if (
            name in scope.settings and scope.field == "args" and not scope.counting
        ):
            for other in scope.names:  # a threshold without its step
                yield from (Change(node, f"{name} {op} {other}") for op in "*/")
        case ast.Break():
            yield Change(node, "continue")
        case ast.Continue():
            yield Change(node, "break")
        case ast.Call():
            yield from _calls(node, scope)
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (_with(node, scope, op=new()) for new in _OPERATORS.get(type(node.op), ()))


def _calls(node: ast.Call, scope: Scope) -> Iterator[Change]:
    name, whole, given = _callee(node), ast.unparse(node.func), {k.arg for k in node.keywords}
    for pair in (pair for pair in map(str.split, _CONFUSED) if name in pair):
        yield Change(
            node.func, whole.removesuffix(name) + pair[pair[0] == name], habit=f"{name} in {pair}"
        )
    added: list[tuple[str, Any]] = [("axis", 0), ("axis", 1)] * (name in _REDUCTIONS)
    added += [("ddof", 1), ("ddof", 0)] * (name in ("std", "var", "cov"))
    added += [("rowvar", False)] * (name in ("cov", "corrcoef"))
    added += [("full_matrices", False)] * (name == "svd") + [("reverse", True)] * (name == "sorted")
    added += [("dtype", "float")] * (name in ("array", "full", "arange") or name.endswith("_like"))
    for key, value in (each for each in added if each[0] not in given):
        keyword = ast.keyword(key, ast.Constant(value))
        yield _with(node, scope, keywords=[*node.keywords, keyword])._replace(
            habit=f"{key}={value}"
        )
    for keyword in node.keywords:
        yield _with(node, scope, keywords=[k for k in node.keywords if k is not keyword])
    if name in ("argsort", "sort", "sorted"):
        yield Change(node, f"{_text(node)}[::-1]")
    if name in ("cov", "corrcoef"):
        yield Change(node, f"np.atleast_2d({_text(node)})")
    if name == "len" and node.args:
        yield Change(node, f"{_text(node.args[0])}.shape[1]")
    if name in ("eye", "identity") and node.args:  # the intercept is not to be penalised
        yield Change(node, f"np.diag(np.arange({ast.unparse(node.args[0])}) > 0)")
    if name in ("eig", "eigh") and node.args:  # the same, but with the largest first
        yield Change(node, f"np.linalg.svd({ast.unparse(node.args[0])})[1::-1]")
    if name == "squeeze":
        yield Change(node, f"np.atleast_1d({_text(node)})")
    if name in ("cdf", "sf", "ppf") and whole.endswith(f"norm.{name}"):
        for df in scope.names:
            student = f"{whole.removesuffix(f'norm.{name}')}t.{name}"
            yield Change(node, f"{student}({', '.join([*map(ast.unparse, node.args), df])})")


def _bounds(node: ast.AST, scope: Scope) -> Iterator[Change]:
    """The wrong constant, a bound that is off by one, a statement too many or out of place."""
    if isinstance(node, ast.Constant) and type(value := node.value) in (int, float):
        yield from _constants(node, scope, value)
    match node:
        case ast.Call(args=[stop]) if _callee(node) in ("range", "arange"):
            yield _with(node, scope, args=[ast.Constant(1), stop])
            successor = ast.BinOp(stop, ast.Add(), ast.Constant(1))
            yield _with(node, scope, args=[ast.Constant(1), successor])
            yield Change(node, f"{_text(node)}[::-1]")
            yield _with(
                node, scope, args=[ast.BinOp(ast.Constant(1000), ast.Mult(), stop)]
            )._replace(lengthens=True)
        case ast.Slice(lower, upper, step):
            for ends in ((None, upper), (lower, None), (upper, lower), (lower or _ONE, upper)):
                yield Change(node, ast.unparse(ast.Slice(*ends, step)))
        case ast.BinOp(left, op, right):
            yield from (Change(node, _text(kept)) for kept in (left, right))
            if not isinstance(op, ast.Add | ast.Mult):
                yield _with(node, scope, left=right, right=left)
            if isinstance(left, ast.BinOp):  # brackets that were left out
                inner = ast.BinOp(left.right, op, right)
                yield _with(left, scope, right=inner)._replace(node=node)
            if isinstance(right, ast.BinOp):
                yield _with(right, scope, left=ast.BinOp(left, op, right.left))._replace(node=node)
        case ast.UnaryOp(operand=kept) | ast.Attribute(kept, "T"):
            yield Change(node, _text(kept))
        case ast.If(test) | ast.While(test):
            yield from (Change(test, text) for text in ("False", "True", f"not {_text(test)}"))
        case ast.Assign() | ast.AugAssign() | ast.Expr() | ast.Break() if scope.names:
            yield Change(node, "pass")
    bound = isinstance(scope.parent, ast.Slice) or (scope.counting and scope.field != "value")
    if bound and (_is_value(node, scope) or isinstance(node, ast.Subscript)):
        assert isinstance(node, ast.expr)
        yield from (_as(node, scope, f"{_text(node)} {step}") for step in ("+ 1", "- 1"))
    if isinstance(node, _SIMPLE):
        yield from _moves(node, scope)


def _moves(node: ast.stmt, scope: Scope) -> Iterator[Change]:
    """A statement at the wrong depth, in the wrong order, or before a loop that needs it anew."""
    block, text, indent = getattr(scope.parent, scope.field, []), ast.unparse(node), node.col_offset
    if node not in block:
        return
    earlier, later = block[: block.index(node)], block[block.index(node) + 1 :]
    if isinstance(outer := scope.parent, (*_LOOPS, ast.If)) and earlier and not later:
        yield Change(node, text, dedent=indent - outer.col_offset)
    if earlier and isinstance(earlier[-1], _LOOPS):
        yield Change(node, " " * (earlier[-1].body[0].col_offset - indent) + text)
    if later and isinstance(later[0], _SIMPLE):
        both = _span(node, later[0].end_lineno, later[0].end_col_offset)
        yield Change(both, f"{ast.unparse(later[0])}\n{' ' * indent}{text}")
    for loop in (each for each in later if isinstance(each, _LOOPS)):
        for first in (each.body[0] for each in ast.walk(loop) if isinstance(each, _LOOPS)):
            start = _span(first, first.lineno, first.col_offset)
            yield Change(start, f"{text}\n{' ' * first.col_offset}")


def _span(start: ast.stmt, end_line: int | None, end_column: int | None) -> ast.stmt:
    span = ast.copy_location(ast.Pass(), start)
    span.end_lineno, span.end_col_offset = end_line, end_column
    return span


_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break)
_LOOPS = (ast.For, ast.While)
_ONE = ast.Constant(1)


def _constants(node: ast.Constant, scope: Scope, value: Any) -> Iterator[Change]:
    if isinstance(value, int) and abs(value) < 5:
        others = [value + 1, value - 1, *[0.5] * (value in (1, 2) and not scope.counting)]
    else:
        others = [0, 1, *[2 * value, value / 2] * (value == 0.5 or 0.9 <= value < 1)]
        others += [1 - (1 - value) / 2] * (0.9 <= value < 1)
    yield from (_as(node, scope, repr(other)) for other in others)
    if isinstance(value, int) and value >= 5:
        yield Change(node, repr(max(100 * value, 100_000)), lengthens=True)
    if 0 < value < 0.5 and isinstance(scope.parent, ast.Compare | ast.Assign | ast.arguments):
        yield Change(node, "1e-12", lengthens=True)


def _omissions(node: ast.AST, scope: Scope) -> Iterator[Change]:
    """A missing or needless ``abs``, square, root, sign, factor or transpose; a swap."""
    if isinstance(node, ast.Tuple | ast.List) and len(node.elts) == 2:
        swapped = ast.unparse(type(node)(node.elts[::-1]))
        yield Change(node, swapped[1:-1] if scope.field == "slice" else swapped)
    if isinstance(node, ast.Subscript):  # an entry at the wrong end of a diagonal
        for old, new in (("0", "-1"), ("-1", "0"), ("1", "0")):
            yield Change(node, re.sub(rf"(?<=[\[ ]){old}(?=[\],])", new, ast.unparse(node)))
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Tuple):
        yield Change(node, f"{_text(node.value)}[:, {ast.unparse(node.slice)}]")
    if scope.counting or not _is_value(node, scope):
        return
    assert isinstance(node, ast.expr)
    text, bare = _text(node), ast.unparse(node)
    if isinstance(node, ast.Call):
        receiver = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        yield from (Change(node, _text(kept)) for kept in [*node.args[:1], *receiver])
        if len(node.args) == 2:
            yield _with(node, scope, args=node.args[::-1])
    if isinstance(node, ast.Subscript):
        yield Change(node, _text(node.value))
    forms = [f"abs({bare})", f"{text} ** 2", f"np.sqrt({bare})", f"-{text}", f"2 * {text}"]
    forms += [f"{text} / 2", *(f"{text} {op} {size}" for op in "/*" for size in scope.sizes)]
    if isinstance(node, ast.Name):
        forms += [f"{text}.T", f"{text}.copy()", f"{text} - {text}.mean(axis=0)"]
    yield from (_as(node, scope, form) for form in forms)


def _names(node: ast.AST, scope: Scope) -> Iterator[Change]:
    """The wrong variable or shape, a count that is off by one, or a penalty off the diagonal."""
    match node:
        case ast.Assign([ast.Name() | ast.Subscript() as target], value) if scope.names:
            yield from (Change(node, f"{_text(target)} {op}= {ast.unparse(value)}") for op in "+-")
        case ast.Name(ctx=ast.Store()) if isinstance(scope.parent, ast.Assign):
            yield from (Change(node, name) for name in scope.names)
        case ast.BinOp(left, ast.Add(), ast.Name() as right):
            yield Change(right, f"{right.id} * np.eye(len({ast.unparse(left)}))")
    if isinstance(node, ast.expr) and _is_value(node, scope):
        if _is_variable(node):
            yield from (Change(node, name) for name in scope.names)
        if _is_variable(node) and not scope.counting and scope.field != "value":
            forms = ("{}[:, None]", "{}.ravel()", "{}[1:]", "np.r_[0, {}[1:]]", "{}[::-1]")
            yield from (Change(node, form.format(_text(node))) for form in forms)
        if not scope.counting and isinstance(scope.parent, ast.BinOp | ast.Assign):
            yield from (_as(node, scope, f"{_text(node)} {step}") for step in ("- 1", "+ 1"))


def _terms(node: ast.AST, scope: Scope) -> Iterator[Change]:
    """A variable that was left out of a product or a sum."""
    if isinstance(node, ast.expr) and not scope.counting and _is_value(node, scope):
        whole = isinstance(scope.parent, ast.Assign | ast.AugAssign | ast.Return)
        if whole or _is_variable(node):
            for op, name in itertools.product("*/-+", scope.names):
                yield _as(node, scope, f"{_text(node)} {op} {name}")


TIERS: tuple[Callable[[ast.AST, Scope], Iterator[Change]], ...] = (
    *(_slips, _bounds, _omissions, _names, _terms),
)
"""In the order of trying: the first have the most fixes for the fewest edits."""
