"""Makes ``fit`` of a program that speaks the pipe protocol, for a finding's script.

The script quotes ``as_function`` beside the protocol's own ``pack`` and ``unpack``.
"""

import subprocess
from typing import Any

import numpy as np

from .wire import pack, unpack


def as_function(command: list[str]) -> Any:
    program: Any = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def fit(*arguments: Any) -> Any:
        request = "".join(f"argument {pack(argument)}\n" for argument in arguments)
        program.stdin.write(f"{request}call\n".encode())
        program.stdin.flush()
        parts: dict[Any, Any] = {}
        for line in program.stdout:
            word, _, rest = line.decode(errors="replace").rstrip("\r\n").partition(" ")
            assert word not in ("raised", "nonsense"), line
            if word == "end":
                return parts.get(None, parts)
            if word == "changed":
                arguments[int(rest)].fill(np.nan)
            if word in ("value", "item"):
                parts[len(parts) if word == "item" else None] = unpack(rest)
            if word == "entry":
                name, _, rest = rest.partition(" ")
                parts[name] = unpack(rest)
        raise RuntimeError("the program ended without an answer")

    return fit
