"""The pipe protocol: lines of text, with floats as the hexadecimal of their bytes.

``docs/formats.md`` describes it. Both sides use this file, so it needs only Python 3.7.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..properties.calls import Outcome

_TYPES = {"float64": ">f8", "float32": ">f4", "int64": ">i8"}


def message(*lines: str) -> bytes:
    return "".join(line + "\n" for line in lines).encode("utf-8", "replace")


def pack(value: Any) -> str:
    """Write an array or a number as ``type order shape bytes``.

    >>> pack(np.array([[1.0, -2.0]]))
    'float64 C 1,2 3ff0000000000000c000000000000000'
    """
    values = np.asarray(value)
    name = "int64" if values.dtype.kind == "i" else values.dtype.name
    shape = ",".join(map(str, values.shape)) or "-"
    order = "F" if np.isfortran(values) else "C"
    return f"{name} {order} {shape} {values.astype(_TYPES[name]).tobytes().hex()}"


def unpack(text: str) -> Any:
    """Read an array back. Raises ValueError or KeyError if the text is not one."""
    name, order, shape, digits = text.split(" ")
    lengths = [] if shape == "-" else [int(length) for length in shape.split(",")]
    values = np.frombuffer(bytes.fromhex(digits), _TYPES[name]).reshape(lengths)
    return values.astype(name, order="F" if order == "F" else "C")


def request(arguments: Sequence[Any]) -> bytes:
    return message(*(f"argument {pack(argument)}" for argument in arguments), "call")


def reply(outcome: Outcome) -> bytes:
    lines = [f"warning {text}" for text in outcome.warnings]
    lines += [f"changed {position}" for position in outcome.changed]
    lines += ["printed"] * outcome.printed
    if outcome.failure:
        lines.append(f"{outcome.failure} {outcome.detail}")
    elif isinstance(outcome.returned, dict):
        for name, part in outcome.returned.items():
            lines.append(f"entry {'_'.join(name.split())} {pack(part)}")
    elif isinstance(outcome.returned, tuple):
        lines += [f"item {pack(part)}" for part in outcome.returned]
    else:
        lines.append(f"value {pack(outcome.returned)}")
    return message(*lines, "end")


def read_reply(lines: Iterable[str]) -> Outcome:
    """Read the lines before ``end``. One that starts with no known word was printed."""
    outcome = Outcome(returned={})
    for line in lines:
        word, _, rest = line.partition(" ")
        try:
            _take(outcome, word, rest)
        except (ValueError, KeyError, TypeError):
            return Outcome(failure="nonsense", detail=f"the line {line[:60]!r}")
    return outcome


def _take(outcome: Outcome, word: str, rest: str) -> None:
    if word == "value":
        outcome.returned = unpack(rest).astype(float)
    elif word == "item":
        outcome.returned = (*outcome.returned, unpack(rest).astype(float))
    elif word == "entry":
        name, _, rest = rest.partition(" ")
        outcome.returned[name] = unpack(rest).astype(float)
    elif word in ("raised", "nonsense"):
        outcome.failure, outcome.detail = word, rest
    elif word == "warning":
        outcome.warnings.append(rest)
    elif word == "changed":
        outcome.changed.append(int(rest))
    elif word:
        outcome.printed = True
