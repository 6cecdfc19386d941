"""Written numbers and expressions, against Python's own fractions."""

import operator
import re
from decimal import Decimal
from fractions import Fraction

import pyarrow as pa
from hypothesis import strategies as st

from lsqcert.cases.evaluator import Scope
from lsqcert.cases.grammar import parse
from lsqcert.oracle import InputError
from lsqcert.oracle.exact.numbers import rational
from lsqcert.tables.cells import numbers
from lsqcert.tables.notation import CellError, Notation


def joined(*parts):
    choices = (st.sampled_from(part) if isinstance(part, list) else part for part in parts)
    return st.tuples(*choices).map("".join)


DIGITS, SIGN = st.text("00123456789", min_size=1, max_size=25), ["", "-", "+"]
MANTISSA = joined(DIGITS, ["", "."]) | joined(DIGITS | st.just(""), ["."], DIGITS)
POWER = st.just("") | joined(["e", "E"], SIGN, st.integers(0, 400).map(str))
DECIMALS = joined(SIGN, MANTISSA, POWER)
FRACTIONS = joined(SIGN, DIGITS, ["/"], DIGITS, ["1"])


def fraction(value):
    return Fraction(int(value.p), int(value.q))


def by_python(text):
    top, _, bottom = text.replace("−", "-").partition("/")
    return Fraction(Decimal(top)) / Fraction(Decimal(bottom or 1))


def test_valid_numbers(fuzz):
    @fuzz(DECIMALS | FRACTIONS, 100, valid=True)
    def _(text):
        assert fraction(rational(text)) == Fraction(text)


def test_damaged_numbers(fuzz):
    @fuzz(fuzz.edited(DECIMALS | FRACTIONS), 200)
    def _(text):
        assert fraction(rational(text)) == by_python(text)


def test_damaged_cells(fuzz):
    columns = st.lists(DECIMALS | fuzz.edited(DECIMALS, "d’"), min_size=1, max_size=3)

    @fuzz(st.tuples(columns, st.sampled_from(".,"), st.booleans()), 150)
    def _(given):
        texts, mark, rounded = given
        swap = {} if mark == "." else str.maketrans(".,", ",.")
        try:
            column, gaps = numbers(
                pa.array([t.translate(swap) for t in texts]), Notation(mark), rounded
            )
        except CellError as error:
            raise InputError(error.cause) from None
        texts = [
            "0" if gap and not re.search(r"\d", t) else t
            for t, gap in zip(texts, gaps, strict=True)
        ]
        wanted = [by_python(re.sub(r"[\s,'’]", "", t).replace("d", "e")) for t in texts]
        found = [fraction(rational(value)) for value in column.values()]
        assert found == (list(map(float, wanted)) if rounded else wanted)


def test_short_decimals(fuzz):
    """They are read by way of floats, which must never show."""
    digits = st.text("0012599", min_size=1, max_size=8)
    power = st.sampled_from(["", "", "e-3", "E+2", "e-14", "e-22", "e15", "e-324", "e-400"])

    @fuzz(
        st.lists(joined(SIGN, digits, ["", "."], digits, power), min_size=1, max_size=3),
        150,
        valid=True,
    )
    def _(texts):
        column, _ = numbers(pa.array(texts), Notation("."), False)
        assert [fraction(rational(value)) for value in column.values()] == list(
            map(Fraction, texts)
        )


OPERATORS = {"+": (operator.add, 1), "-": (operator.sub, 1), "*": (operator.mul, 2)}
OPERATORS["/"] = operator.truediv, 2


@st.composite
def expressions(draw, depth=3):
    """Text with no needless brackets, its value, and how tightly it binds."""

    def operand(least):
        text, value, binding = draw(expressions(depth - 1))
        return (text if binding >= least else f"({text})"), value

    kind = draw(st.sampled_from(["number", "negate", "^", *OPERATORS][: 7 if depth else 1]))
    if kind == "number":
        text = draw(st.sampled_from(["0", "1", "7", "12", "0.1", ".25", "3.", "1e-2", "2.5E+3"]))
        return text, Fraction(text), 5
    if kind == "negate":
        text, value = operand(3)
        return f"-{text}", -value, 3
    if kind == "^":
        text, value = operand(5)
        power = draw(st.integers(-3 if value else 0, 3))
        return f"{text}^{power}", value**power, 4
    apply, binding = OPERATORS[kind]
    (left, a), (right, b) = operand(binding), operand(binding + 1)
    if kind == "/" and not b:
        right, b = "3", 3
    return f"{left}{draw(st.sampled_from(['', ' ']))}{kind} {right}", apply(a, b), binding


def test_valid_expressions(fuzz):
    @fuzz(expressions(), 100, valid=True)
    def _(given):
        assert fraction(Scope().evaluate(parse(given[0])).item()) == given[1]


def test_arbitrary_expressions(fuzz):
    unary = ("abs", "sqrt", "log", "exp", "sum", "mean", "det", "inv", "diag", "-")
    tails = (".T", "[0]", "[-1]", "[1:]", "[:, [0, 0]]", "[[]]", "[5:]", "[[0], [1]]", "[()]")
    atoms = ("0", "2", "-1", "0.5", "999", "1e999", "e", "pi", "[]", "[[]]", "x", "X")

    def larger(inner):
        return st.one_of(
            joined(list(unary), ["("], inner, [")"]),
            joined(["("], inner, [")"], list(tails)),
            joined(["("], inner, list("+-*/^@"), inner, [")"]),
            joined(["["], inner, [","], inner, ["]"]),
            joined(["powers("], inner, [","], inner, [")"]),
        )

    texts = st.recursive(st.sampled_from(atoms), larger, max_leaves=6)

    @fuzz(texts | fuzz.edited(texts), 200)
    def _(text):
        scope = Scope()
        for name, written in ("x", "[1, 0]"), ("X", "[[2, 1], [1, 3]]"):
            scope.values[name] = scope.evaluate(parse(written))
        values = scope.evaluate(parse(text))
        assert {type(value).__name__ for value in values.flat} <= {"fmpq", "arb"}
