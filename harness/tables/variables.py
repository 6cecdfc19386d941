"""One variable of a model formula, such as ``C(g)`` or ``I(x^2)``. Its text is never evaluated."""

import ast
import re
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from ..oracle.errors import InputError
from .terms import Constant, Expression, Numbers, Product, Sum

MAX_SIZE = 60
"""The most columns and constants in one variable, once its powers are written out."""
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|\^""")

Place: TypeAlias = Callable[[str], int]


@dataclass(frozen=True)
class Categories:
    column: int
    reference: str | None = None


def with_python_powers(formula: str) -> str:
    """Write ``**`` for ``^``. formulaic would drop the brackets in ``I((x - 1)^2)``, as for xor."""
    return _QUOTED.sub(lambda match: "**" if match[0] == "^" else match[0], formula)


def read_variable(text: str, place: Place) -> Expression | Categories:
    """Read what formulaic would run as Python. ``place`` finds a column by its name.

    >>> read_variable("I(x ** 2)", ["y", "x"].index)
    Product(parts=(Numbers(column=1), Numbers(column=1)))
    """

    python = _QUOTED.sub(lambda m: f"Q({m[0][1:-1]!r})" if m[0][0] == "`" else m[0], text)
    try:
        tree = ast.parse(python.strip(), mode="eval").body
        match tree:
            case ast.Call(ast.Name("C" | "factor"), [column, *coding], []) if len(coding) < 2:
                return Categories(place(_name(column)), *map(_reference, coding))
        return _arithmetic(tree, place)
    except (SyntaxError, ArithmeticError, RecursionError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(
            f"--formula cannot use {reprlib.repr(text)}. It runs no code and keeps every number "
            "exact, so it takes only columns, C(column), C(column, Treatment('level')), and I(…) "
            "with sums, products and whole powers. Store any other function as a column"
        ) from None


def _name(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Call(ast.Name("Q"), [ast.Constant(str(name))], []):
            return name
        case ast.Attribute(ast.Name() | ast.Attribute() as start, end):  # as in Sepal.Length
            return f"{_name(start)}.{end}"
    raise SyntaxError


def _reference(node: ast.expr) -> str:
    match node:
        case ast.Call(function, given, named) if _name(function) in (
            "Treatment",
            "contr.treatment",
        ):
            match [*given, *(each.value for each in named if each.arg in ("reference", "base"))]:
                case [ast.Constant(str() | int() | float() as level)] if len(given + named) == 1:
                    return str(level)
    raise SyntaxError


def _arithmetic(node: ast.expr, place: Place) -> Expression:
    def inner(part: ast.expr) -> Expression:
        return _arithmetic(part, place)

    result: Expression
    match node:
        case ast.Call(ast.Name("I"), [part], []) | ast.UnaryOp(ast.UAdd(), part):
            return inner(part)
        case ast.Constant(int() | float() as number):
            return Constant(*Fraction(repr(number)).as_integer_ratio())
        case ast.UnaryOp(ast.USub(), part):
            result = Product((Constant(-1), inner(part)))
        case ast.BinOp(left, ast.Add(), right):
            result = Sum((inner(left), inner(right)))
        case ast.BinOp(left, ast.Sub(), right):
            result = Sum((inner(left), Product((Constant(-1), inner(right)))))
        case ast.BinOp(left, ast.Mult(), right):
            result = Product((inner(left), inner(right)))
        case ast.BinOp(left, ast.Div(), ast.Constant(int() | float() as number)):
            factor = Constant(*(1 / Fraction(repr(number))).as_integer_ratio())
            result = Product((inner(left), factor))
        case ast.BinOp(left, ast.Pow(), ast.Constant(int(power))) if power > 0:
            result = Product((inner(left),) * min(power, MAX_SIZE + 1))
        case _:
            return Numbers(place(_name(node)))
    if _size(result) > MAX_SIZE:
        raise InputError(f"a variable in --formula may have {MAX_SIZE} factors and terms at most")
    return result


def _size(expression: Expression) -> int:
    return sum(map(_size, expression.parts)) if isinstance(expression, Sum | Product) else 1
