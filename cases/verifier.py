"""Checks the figures of a case against the oracle."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from flint import arb, ctx, fmpq

from ..oracle.errors import InputError, unknown
from ..oracle.exact.numbers import Array
from ..oracle.exact.values import elementwise
from ..oracle.rows.data import with_ones
from .answers import ask
from .arithmetic import BITS, Real, is_rational, size
from .evaluator import Scope, UnknownNameError
from .grammar import Expression, bracketed, last_place, parse
from .model import Case
from .solvers import OracleName
from .tables import Folder

AGREEMENT = 300
"""The digits to which irrational values must agree to count as equal."""


@dataclass(frozen=True)
class Check:
    """One claim, and what the oracle makes of it."""

    section: str
    """``expect``, ``printed`` or ``refutes``."""
    claim: str
    figure: str
    found: str
    ok: bool
    """Whether the claim holds or, under ``refutes``, does not."""
    exact: bool
    """Whether fractions alone decided it."""

    def __str__(self) -> str:
        return f"{self.section} {self.claim}: {self.figure}; the oracle gives {self.found}"


@dataclass(frozen=True)
class Verification:
    """The outcome of each claim of a case."""

    case: Case
    checks: tuple[Check, ...]
    unchecked: tuple[str, ...] = ()
    """The claims that need a field which the textbook's answer lacks."""

    @property
    def mismatches(self) -> tuple[Check, ...]:
        return tuple(check for check in self.checks if not check.ok)

    @property
    def ok(self) -> bool:
        """Whether every claim was checked, and passed."""
        return not self.mismatches and not self.unchecked


def verify(case: Case, data: Folder = None, *, oracle: OracleName = "fast") -> Verification:
    """Solve the case as written, with no rounding, and check each of its claims.

    Fractions are compared exactly. Irrational values are compared as balls: a difference
    is proven, and equality means agreement to ``AGREEMENT`` digits.
    Raises MissingDataError if the case needs a file that is not in the folder ``data``, and
    UnsupportedError if ``oracle`` is ``"textbook"`` and that cannot solve the case.
    """
    if oracle not in get_args(OracleName):
        raise unknown("oracle", oracle, get_args(OracleName))
    scope = case.scope(data)
    inputs = {name: scope.values[name] for name in case.inputs}
    with case.errors_in("inputs"):
        scope.fields = ask(case, inputs, oracle)
    for section in ("given", "let", "where"):
        for name in scope.fields.keys() & getattr(case, section):
            with case.errors_in(f"{section}.{name}"):
                raise InputError("the name is already in use, by the oracle's answer")
    for name in scope.fields.keys() - case.inputs.keys():  # a used case's names give way
        scope.values.pop(name, None)
    if "X" in case.inputs:
        X = scope.values["X"]
        design = with_ones(X[:, None] if X.ndim == 1 else X, case.intercept)
        scope.values["design"] = design + fmpq(0)  # the ones become fractions
    unevaluated: set[str] = set()

    def require_lacking(error: UnknownNameError) -> None:
        """A name that the fast oracle does not know either is a fault in the case."""
        if error.name not in unevaluated and (
            oracle == "fast" or error.name not in ask(case, inputs, "fast")
        ):
            raise error

    for name, expression in case.let.items():
        with case.errors_in(f"let.{name}"):
            try:
                scope.values[name] = scope.evaluate(expression)
            except UnknownNameError as error:
                require_lacking(error)
                unevaluated.add(name)
    checks, unchecked = [], []
    for section in ("expect", "printed", "refutes"):
        for claim, figure in getattr(case, section).items():
            with case.errors_in(f"{section}.{claim}"), ctx.workprec(BITS):
                try:
                    checks.append(_check(case, scope, section, parse(claim), figure))
                except UnknownNameError as error:
                    require_lacking(error)
                    unchecked.append(f"{section} {claim}: the textbook does not give {error.name}")
    return Verification(case, tuple(checks), tuple(unchecked))


def _check(case: Case, scope: Scope, section: str, claim: Expression, figure: Expression) -> Check:
    """A claim with parameters holds if it holds at each of their values."""
    exact = True
    for place in _places(case, scope, claim.names | figure.names):
        found, wanted = scope.evaluate(claim), scope.evaluate(figure)
        exact = exact and is_rational(found) and is_rational(wanted)
        if found.shape != wanted.shape:  # no refutation either: nothing was compared
            shapes = f"shape {found.shape}, not {wanted.shape}"
            return Check(section, str(claim), str(figure), shapes, False, exact)
        bits = max(map(size, [*found.flat, *wanted.flat]), default=0)
        scope.charge(500 + 10 * found.size, bits)
        slack = _slack(section, figure, wanted.shape)
        holds = all(map(_within, found.flat, wanted.flat, slack.flat))
        shown = bracketed(elementwise(_show, found).tolist()) + place
        if not holds:
            break
    return Check(section, str(claim), str(figure), shown, holds != (section == "refutes"), exact)


def _places(case: Case, scope: Scope, names: set[str]) -> Iterator[str]:
    """Set the parameters among ``names`` to each combination of their values, and name it."""
    used = [name for name in case.where if name in names]
    for values in itertools.product(*(case.where[name] for name in used)):
        for name, value in zip(used, values, strict=True):
            scope.values[name] = scope.evaluate(value)
        yield "".join(f" at {name} = {value}" for name, value in zip(used, values, strict=True))
    for name in used:
        del scope.values[name]


def _slack(section: str, figure: Expression, shape: tuple[int, ...]) -> Array:
    """Half a unit of the last digit, where the figure is a rounded one.

    A slip with a decimal point is rounded: else a right 0.33 would count as refuted by 1/3.
    """

    def half_unit(text: Any) -> fmpq:
        rounded = section == "printed" or (section == "refutes" and any(c in text for c in ".eE"))
        return (last_place(text) or fmpq(0)) / 2 if rounded else fmpq(0)

    def spread(written: Any, shape: tuple[int, ...]) -> Any:
        if isinstance(written, list):
            return [spread(item, shape[1:]) for item in written]
        if shape and section == "refutes" and "." in written.replace(".T", ""):
            raise InputError("write rounded figures as a YAML list, without quotation marks")
        return np.full(shape, half_unit(written), object).tolist()

    return np.array(spread(figure.written, shape), object)


def _within(found: Real, wanted: Real, slack: fmpq) -> bool:
    gap: Any = abs(found - wanted)
    if isinstance(gap, fmpq):
        return bool(gap <= slack)
    if gap > slack:
        return False
    if gap <= slack or gap.rad() * 10**AGREEMENT <= 1 + abs(wanted):
        return True
    raise InputError(f"the two sides lose too many digits to be compared to {AGREEMENT}")


def _show(value: Real) -> str:
    if isinstance(value, fmpq) and value.height_bits() <= 24:
        return str(value)
    ball = arb(value)
    return "≈0" if ball.contains(0) else "≈" + ball.str(20, radius=False)
