"""Makes a case of numbers held as floats, with the oracle's answer as its claims."""

import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Context
from pathlib import Path
from typing import Any

from flint import arb, fmpq

from ..oracle.errors import InputError
from ..oracle.exact.numbers import Array, rational
from ..oracle.exact.values import dyadic, elementwise
from .answers import ask
from .grammar import MAX_EXPONENT, MAX_LENGTH
from .loader import load
from .model import Case
from .verifier import verify
from .writer import write

MAX_NUMBERS = 10_000
"""More may not fit in a case file."""
PRINTED_DIGITS = 20


def record(header: Mapping[str, Any], inputs: Mapping[str, Array], fields: Iterable[str]) -> str:
    """Return a case file that claims these fields of the answer, and has been verified.

    ``header`` holds the case's other keys. Where many coefficients are right, the fitted values
    are claimed in their place. Raises InputError if a case cannot hold the problem.
    """
    if sum(values.size for values in inputs.values()) > MAX_NUMBERS:
        raise InputError(f"it has more than {MAX_NUMBERS:,} numbers")
    written = {name: elementwise(exactly, values).tolist() for name, values in inputs.items()}
    question = {**header, "inputs": written}
    draft = Case.model_validate({**question, "expect": {"0": "0"}})  # a case must claim something
    answer = ask(draft, draft.scope().values, "fast")
    if {"unique", "fitted"} <= answer.keys() and not answer["unique"]().all():
        fields = ["fitted" if name == "coef" else name for name in fields]
    claims: dict[str, dict[str, Any]] = {"expect": {}, "printed": {}}
    for name in fields:
        with suppress(InputError):  # a statistic may be undefined
            if (values := answer[name]()).size:
                short = all(isinstance(x, fmpq) and len(str(x)) <= MAX_LENGTH for x in values.flat)
                section, form = ("expect", str) if short else ("printed", _decimal)
                claims[section][name] = elementwise(form, values).tolist()
    if not any(claims.values()):
        raise InputError("no part of its answer is defined")
    text = write([Case.model_validate({**question, **claims})])
    _check(text)
    return text


def exactly(number: float) -> str:
    """Write the number that a float holds. In a case, ``0.1`` would be one tenth.

    >>> exactly(3.0), exactly(-0.25), exactly(0.1)
    ('3', '-0.25', '3602879701896397/2^55')
    """
    text, value = repr(float(number)).removesuffix(".0"), rational(number)
    if rational(text) == value:
        return text
    if value.denominator == 1:
        return str(value)
    power = int(value.denominator).bit_length() - 1
    steps = (min(MAX_EXPONENT, power - done) for done in range(0, power, MAX_EXPONENT))
    return str(value.numerator) + "".join(f"/2^{step}" for step in steps)


def _decimal(value: fmpq | arb) -> str:
    if isinstance(value, arb):
        value = fmpq(0) if value.contains(0) else dyadic(value.mid())
    digits = Context(PRINTED_DIGITS).divide(int(value.numerator), int(value.denominator))
    return f"{digits:.{PRINTED_DIGITS - 1}e}" if digits else "0." + "0" * PRINTED_DIGITS


def _check(text: str) -> None:
    """A file that is past a limit of the loader would stop every run that is given it."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "case.yaml")).write_text(text, encoding="utf-8")
        try:
            verification = verify(load(file)[0])
        except InputError as error:
            raise InputError(str(error).removeprefix(f"{file}: ")) from None
    if not verification.ok:
        raise InputError(f"its claims do not verify: {verification.mismatches[0]}")
