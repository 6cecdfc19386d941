"""Mutates the examples that claim to be certified, and counts the mutants that ``certify`` catches.

    python benchmarks/example_mutants.py [--claims C] [--each N] [--seed N] [METHOD ...]

A mutant is one small change to an example, or to a helper that it calls. N are sampled for each
claim, or for those C claims of each method that have the most. Whether one *changes behaviour* is
decided by the rule in ``behaviour.py``, and if not it is *equivalent*. One that does is *caught*
if ``certify`` does not certify it at its default effort, and has *survived* if it does. The exit
status is 1 if under 98% of them are caught.
"""

import argparse
import ast
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from behaviour import Behaviour
from mutation import Mutant, Stopped, in_child, mutants

from lsqcert.engine.job import Job
from lsqcert.engine.run import Run
from lsqcert.judge import Trial
from lsqcert.properties import Problem
from lsqcert.reports.model import Finding
from lsqcert.subjects.in_process import InProcess

sys.path.insert(0, str(Path(__file__).parents[1] / "examples"))
from catalogue import Example, examples

GOAL = 0.98
COLUMNS = ("mutants", "sampled", "equivalent", "caught", "survived")


@cache
def _statements(file: Path) -> list[ast.stmt]:
    return ast.parse(file.read_bytes()).body


def _reached(file: Path, name: str, seen: set[tuple[Path, range]]) -> set[tuple[Path, range]]:
    """Add the lines of a function or a constant, and of all that it uses in the examples."""
    for node in _statements(file):
        lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
        match node:
            case ast.ImportFrom(module=str(module)) if name in [a.name for a in node.names]:
                if (other := file.with_name(f"{module}.py")).exists():
                    _reached(other, name, seen)
            case ast.FunctionDef(name=defined) | ast.Assign(targets=[ast.Name(id=defined)]):
                alias = isinstance(node, ast.Assign) and not defined.isupper()
                if defined == name and not alias and (file, lines) not in seen:
                    seen.add((file, lines))
                    for used in {n.id for n in ast.walk(node) if isinstance(n, ast.Name)}:
                        _reached(file, used, seen)
    return seen


@cache
def _mutants_in(file: Path) -> list[Mutant]:
    return list(mutants(file))


def mutants_of(example: Example) -> list[Mutant]:
    parts = _reached(example.file, example.function, set())
    return [
        mutant
        for file, lines in sorted(parts, key=lambda part: (part[0], part[1].start))
        for mutant in _mutants_in(file)
        if mutant.line in lines
    ]


def load(example: Example, mutant: Mutant | None = None) -> Callable[..., Any]:
    """Return the example's function. A mutant replaces its module, so load one only in a child."""
    sources = {mutant.file: mutant.source} if mutant else {}
    sources.setdefault(example.file, example.file.read_text(encoding="utf-8"))
    for file, source in sources.items():
        module = ModuleType(file.stem)
        exec(compile(source, file, "exec"), vars(module))
        if mutant:
            sys.modules[file.stem] = module
    function: Callable[..., Any] = getattr(module, example.function)
    return function


class _Caught(Exception):
    """Its message is the kind of fault, and the family of the problem."""


class _UntilCaught(Run):
    """A run that ends at its first fault, which no later problem could excuse."""

    def trial(self, problem: Problem, part: str) -> Trial | None:
        trial = super().trial(problem, part)
        for fault in self.judge.faults(trial) if trial else ():
            raise _Caught(f"{fault.kind}, {problem.origin}")
        return trial

    def explain(self, *_: object) -> list[Finding]:
        return []


class Bench:
    """One claim. Its deck and its well-posed inputs are solved here, and shared by the forks."""

    def __init__(self, example: Example, draws: int) -> None:
        self.example, self._keywords = example, example.keywords
        self._method = self._keywords.pop("method")
        del self._keywords["subject"]
        (subject,) = Job(load(example), self._method, self._keywords).subjects
        self._behaviour = Behaviour(load(example), subject.method, subject.options, draws)
        self._prepared: set[str] = set()

    def differs(self, mutant: Mutant) -> bool:
        """One that does not load, or does not end, differs too."""
        try:
            return in_child(lambda: self._behaviour.differs(load(self.example, mutant)), 10)
        except Stopped:
            return True

    def fault(self, mutant: Mutant) -> str:
        """Return what ``certify`` first holds against a mutant, if anything.

        A quick run poses a part of what a normal one does, so it is tried first.
        """
        for effort in ("quick", "normal"):
            if effort not in self._prepared and (fault := self._fault(None, effort)):
                raise AssertionError(f"{self.example} is itself not certified: {fault}")
            self._prepared.add(effort)
            try:
                if fault := in_child(partial(self._fault, mutant, effort), seconds=300):
                    return fault
            except Stopped as reason:
                if str(reason) != "died":
                    raise
                return "crash"
        return ""

    def _fault(self, mutant: Mutant | None, effort: str) -> str:
        try:
            fit = load(self.example, mutant)
        except Exception:
            return "does not load"
        job = Job(fit, self._method, {**self._keywords, "effort": effort})
        runner = InProcess(fit, job.settings.timeout)
        try:
            _UntilCaught(job.subjects[0], runner, job.settings, lambda *_: None).result()
        except _Caught as fault:
            return str(fault)
        return ""


@dataclass(frozen=True)
class Fate:
    example: Example
    mutant: Mutant
    column: str
    fault: str = ""


def fates(example: Example, count: int, seed: int, draws: int = 250) -> Iterator[Fate]:
    bench, every = Bench(example, draws), mutants_of(example)
    for mutant in random.Random(f"{seed} {example}").sample(every, min(count, len(every))):
        if not bench.differs(mutant):
            yield Fate(example, mutant, "equivalent")
        else:
            fault = bench.fault(mutant)
            yield Fate(example, mutant, "caught" if fault else "survived", fault)


def _row(name: str, tally: Counter[str]) -> str:
    return f"| {name} | {' | '.join(f'{tally[column]:,}' for column in COLUMNS)} |"


def main(methods: Sequence[str], claims: int | None, each: int, seed: int) -> int:
    certified = [example for example in examples() if example.verdict == "certified"]
    total, survivors = Counter[str](), []
    print(f"| Method | {' | '.join(map(str.capitalize, COLUMNS))} |\n|---|{'--:|' * len(COLUMNS)}")
    for method in methods or sorted({example.keywords["method"] for example in certified}):
        tally = Counter[str]()
        own = (example for example in certified if f"--method {method} " in f"{example.flags} ")
        for example in sorted(own, key=lambda example: -len(mutants_of(example)))[:claims]:
            found = list(fates(example, each, seed))
            tally.update(fate.column for fate in found)
            tally.update(mutants=len(mutants_of(example)), sampled=len(found))
            survivors += [fate for fate in found if fate.column == "survived"]
        print(_row(method, tally), flush=True)
        total += tally
    share = total["caught"] / (total["caught"] + total["survived"])
    print(f"{_row('All', total)}\n\nOf those that change behaviour, {share:.1%} are caught.")
    for fate in survivors:
        print(f"- `{fate.example}`: `{fate.mutant}`")
    return share < GOAL


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*")
    parser.add_argument("--claims", type=int)
    parser.add_argument("--each", type=int, default=15)
    parser.add_argument("--seed", type=int, default=0)
    sys.exit(main(**vars(parser.parse_args())))
