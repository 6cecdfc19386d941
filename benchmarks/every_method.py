"""The part of ``interfaces.py`` that times every method, through each way in which it is used.

Each cell is the wall time of a fork of this process. So imports are paid for once, and nothing
that was solved is shared between cells.
"""

import importlib
import json
import os
import pkgutil
import shutil
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pytest

import lsqcert
from lsqcert.cli import main as cli
from lsqcert.properties import Problem, all_methods, method_named
from lsqcert.properties.core.recipe import Draw

sys.path.insert(0, str(Path(__file__).parents[1] / "examples"))
from catalogue import Example, examples

SIZES = (30, 4), (500, 12)
CLASS_SIZE = 4


def posed(name: str, n: int, p: int) -> Problem:
    """Normal data, with further arguments drawn as the deck draws them."""
    method = method_named(name)
    draw = Draw(np.random.default_rng(0), options := method.options())
    X = draw.normal(n, p)
    y = X @ draw.normal(p, 3) + draw.normal(n, 3)
    args = {"X": X, "y": y if options.outputs == "many" else y[:, 0], "w": draw.decades(0, 1, n)}
    return method.drawn(draw, args, "")


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def best(call: Callable[[], object]) -> float:
    """A quick call is repeated, since a fork is slow the first time that it touches a page."""
    first = seconds(call)
    return first if first > 0.1 else min(seconds(call), seconds(call))


def command(*words: object) -> None:
    try:
        cli(list(map(str, words)))
    except SystemExit as stop:
        if stop.code:
            raise lsqcert.InputError(f"exit status {stop.code}") from None


def exact(name: str, size: tuple[int, int]) -> float:
    problem = posed(name, *size)
    method, field = problem.method, problem.method.returns[0]
    return best(lambda: np.asarray(getattr(method.solve(problem.args, problem.options), field)))


def asserted(name: str, size: tuple[int, int]) -> float:
    problem = posed(name, *size)
    answer = problem.exam.expected
    return best(lambda: lsqcert.assert_solves(name, answer, *problem.arguments()))


def solved(name: str, size: tuple[int, int]) -> float:
    problem, columns, words = posed(name, *size), {}, []
    for place, argument in enumerate(problem.method.signature(problem.options)):
        values = np.asarray(problem.args[argument.name])
        if place == 0 or argument.axes == ("n", "K") or argument.name == "w":
            for j, column in enumerate(values.reshape(len(values), -1).T):
                columns[label := f"{argument.name}{j}"] = column
                words += ["--weights" if argument.name == "w" else "--y" if place else "--x", label]
        else:
            matrix = values[0] if values.ndim == 3 else values  # --set takes one for all the rows
            np.savetxt(argument.name, np.atleast_1d(matrix), "%.17g")
            words += ["--set", f"{argument.name}=@{argument.name}"]
    table = np.column_stack(list(columns.values()))
    np.savetxt("data.csv", table, "%.17g", ",", header=",".join(columns), comments="")
    return seconds(lambda: command("solve", "data.csv", "--method", name, "--float64", *words))


def example_of(name: str) -> Example:
    return next(e for e in CERTIFIED if e.flags.split()[1] == name)


def options_of(example: Example) -> dict[str, Any]:
    return {name: value for name, value in example.keywords.items() if name != "subject"}


def in_python(name: str, large: bool) -> float:
    example = example_of(name)
    fit = getattr(sys.modules[example.file.stem], example.function)
    return seconds(partial(lsqcert.certify, fit, effort=effort(large), **options_of(example)))


def on_command_line(name: str, large: bool) -> float:
    example = example_of(name)
    words = f"{example.file}:{example.function}", *example.flags.split()
    return seconds(lambda: command("certify", *words, "--effort", effort(large)))


def in_pytest(name: str, large: bool) -> float:
    example = example_of(name)
    module, options = example.file.stem, {**options_of(example), "effort": effort(large)}
    suite = f"lsqcert.suite({module}.{example.function}, **{options})"
    Path("test_fit.py").write_text(f"import lsqcert, {module}\nTestFit = {suite}\n")

    def run() -> None:
        if pytest.main(["-q", "-p", "no:cacheprovider"]):
            raise RuntimeError(f"the suite of {example} fails")

    return seconds(run)


def graded(name: str, large: bool) -> float:
    example = example_of(name)
    task = {**options_of(example), "function": example.function, "effort": "quick"}
    task["file"] = example.file.name
    Path("assignment.yaml").write_text(json.dumps({"seed": 0, "tasks": [task]}))
    for student in range(CLASS_SIZE if large else 1):
        (folder := Path(f"class/s{student}")).mkdir(parents=True)
        for file in example.file.parent.glob("*.py"):  # an example may import another
            shutil.copy(file, folder)
    words = "grade", "assignment.yaml", "class", "--out", "out", "--jobs", 1
    spent = seconds(lambda: command(*words))
    grades = json.loads(Path("out/grades.json").read_bytes())["submissions"]
    if any(grade["tasks"][0]["verdict"] == "broken" for grade in grades):
        raise lsqcert.InputError(f"{example} does not run as a submission")
    return spent


def effort(large: bool) -> str:
    return "normal" if large else "quick"


def quietly(measure: Callable[..., float], *arguments: Any) -> str:
    with TemporaryDirectory() as folder, Path(os.devnull).open("w") as nowhere:
        os.chdir(folder)
        for stream in (sys.stdout, sys.stderr):
            os.dup2(nowhere.fileno(), stream.fileno())
        try:
            return shown(measure(*arguments))
        except (lsqcert.InputError, lsqcert.oracle.UndecidedError):
            return "refused"


def cell(measure: Callable[..., float], *arguments: Any) -> str:
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(quietly, measure, *arguments).result()


def shown(time: float) -> str:
    return f"{time:.1f} s" if time >= 1 else f"{1000 * time:.{int(time < 0.01)}f} ms"


def table(titles: list[str], rows: Iterable[list[str]]) -> None:
    print("| Method |", " | ".join(titles), "|\n|---" + "|--:" * len(titles) + "|", flush=True)
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
    print(flush=True)


def exact_answers(names: list[str]) -> None:
    ways = {"Oracle": exact, "`assert_solves`": asserted, "`solve`": solved}
    table(
        [f"{title}, {n}×{p}" for title in ways for n, p in SIZES],
        ([name, *(cell(w, name, size) for w in ways.values() for size in SIZES)] for name in names),
    )


def verdicts(names: list[str], every_cell: bool) -> None:
    """Unless every cell is asked for, each way runs once, and every other method has one large."""
    ways = {"Python": in_python, "CLI": on_command_line, "pytest": in_pytest, "Grader": graded}
    titles = [f"{title}, {effort(large)}" for title in [*ways][:-1] for large in (False, True)]

    def row(turn: int, name: str) -> list[str]:
        cells = [name]
        for place, way in enumerate(ways.values()):
            chosen = 2 * place == turn % (2 * len(ways))
            for large in (False, True):
                cells.append(cell(way, name, large) if every_cell or large == chosen else "")
        return cells

    table([*titles, "Grader, 1", f"Grader, {CLASS_SIZE}"], map(row, range(len(names)), names))


def load_everything() -> None:
    for module in pkgutil.walk_packages(lsqcert.__path__, "lsqcert."):
        if module.name.split(".")[1] in ("engine", "reports", "tables", "testing", "assertion"):
            importlib.import_module(module.name)
    for example in CERTIFIED:
        importlib.import_module(example.file.stem)
    for name in ("sympy", "mpmath", "pandas"):
        importlib.import_module(name)
    dir(lsqcert.oracle)  # imports every solver
    lsqcert.cases.load()


CERTIFIED = [example for example in examples() if example.verdict == "certified"]


def main(names: list[str], only: str | None, every_cell: bool) -> None:
    load_everything()
    names = [method_named(name).name for name in names or all_methods()]
    if only in (None, "exact"):
        exact_answers(names)
    if only in (None, "verdicts"):
        verdicts(names, every_cell)
