"""Makes ``fit`` of a program that speaks the pipe protocol, for a finding's script.

The script quotes ``as_function``, which therefore uses nothing of lsqcert.
"""

from typing import Any

import numpy as np


def as_function(command: list[str]) -> Any:
    import subprocess

    program: Any = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def fit(*arguments: Any) -> Any:
        for a in map(np.asarray, arguments):
            order, shape = "CF"[a.flags.fnc], ",".join(map(str, a.shape)) or "-"
            data = a.astype(a.dtype.newbyteorder(">")).tobytes().hex()
            program.stdin.write(f"argument {a.dtype} {order} {shape} {data}\n".encode())
        program.stdin.write(b"call\n")
        program.stdin.flush()
        parts: dict[Any, Any] = {}
        for line in program.stdout:
            word, *rest = line.decode(errors="replace").rstrip("\r\n").split(" ")
            assert word not in ("raised", "nonsense"), line
            if word == "end":
                return parts.get("value", parts)
            if word == "changed":
                arguments[int(rest[0])].fill(np.nan)
            if word in ("value", "item", "entry"):
                *name, kind, _, shape, data = rest
                values = np.frombuffer(bytes.fromhex(data), np.dtype(kind).newbyteorder(">"))
                lengths = [int(n) for n in shape.split(",") if n != "-"]
                parts[len(parts) if word == "item" else (*name, word)[0]] = values.reshape(lengths)
        raise RuntimeError("the program ended without an answer")

    return fit
