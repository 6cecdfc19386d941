"""Lists the examples with the verdicts that they claim, for the tests and the calibration.

A function in this folder makes a claim with a line of its docstring:

    --method wls --intercept first: certified
"""

import ast
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lsqcert.cli.certify import certify

_CLAIM = re.compile(r"^(--method .*): (certified|fragile|wrong)$", re.MULTILINE)


@dataclass(frozen=True)
class Example:
    file: Path
    function: str
    flags: str
    verdict: str

    @property
    def keywords(self) -> dict[str, Any]:
        """The arguments of ``lsqcert.certify``."""
        words = [f"{self.file}:{self.function}", *shlex.split(self.flags)]
        given = certify.make_context("certify", words).params
        return {name: value for name, value in given.items() if value not in (None, ())}

    def __str__(self) -> str:
        return f"{self.file.name}:{self.function} {self.flags}"


def examples() -> list[Example]:
    return [
        Example(file, node.name, " ".join(flags.split()), verdict)
        for file in sorted(Path(__file__).parent.glob("*.py"))
        for node in ast.parse(file.read_text(encoding="utf-8")).body
        if isinstance(node, ast.FunctionDef)
        for flags, verdict in _CLAIM.findall(ast.get_docstring(node) or "")
    ]
