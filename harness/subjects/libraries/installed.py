"""Finds out what is installed, without loading it."""

import importlib.util
import shutil
import subprocess
from functools import cache

from ..languages import PYTHON, R
from .solver import Solver


def lacking(solver: Solver) -> str:
    """Name the program or package that a solver needs and this environment lacks, if any."""
    if solver.language is PYTHON:
        return "" if importlib.util.find_spec(solver.library) else solver.package or solver.library
    if not shutil.which(solver.language.interpreter[0]):
        return solver.language.name
    absent = solver.language is R and solver.package and solver.package not in _r_packages()
    return solver.package if absent else ""


@cache
def _r_packages() -> list[str]:
    command = [*R.interpreter, "-e", "cat(.packages(all.available = TRUE))"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()
