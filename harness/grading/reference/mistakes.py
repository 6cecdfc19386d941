"""Mistakes that any small function can make. Each is named only if it predicts the answers."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from ...oracle.exact.numbers import Floats
from ...properties import Problem
from ...properties.core.evidence import Evidence, Mistake
from ...properties.core.problem import Arrays, Exam
from ...properties.diagnose.predictions import another_answer, one_off, other_arguments
from ..parameters import Parameter

_FACTORS: dict[str, Callable[[int], float]] = {
    "2": lambda _: 2,
    "½": lambda _: 1 / 2,
    "n": lambda n: n,
    "1/n": lambda n: 1 / n,
    "2n": lambda n: 2 * n,
    "1/(2n)": lambda n: 1 / (2 * n),
    "n/2": lambda n: n / 2,
    "2/n": lambda n: 2 / n,
    "n/(n − 1)": lambda n: n / max(n - 1, 1),
    "(n − 1)/n": lambda n: 1 - 1 / n,
    "√(n/(n − 1))": lambda n: (n / max(n - 1, 1)) ** 0.5,
    "√((n − 1)/n)": lambda n: (1 - 1 / n) ** 0.5,
}
"""Functions of the number of rows."""
_Change = Callable[[Floats, int], Floats]


def _rows(problem: Problem) -> int:
    return problem.extents.get("n", 1)


def _times(factor: Callable[[int], float], values: Floats, rows: int) -> Floats:
    return values * factor(rows)


_CHANGES: dict[str, _Change] = {
    "has the wrong sign": lambda values, _: -values,
    "is the square of the right one": lambda values, _: values**2,
    "is the square root of the right one": lambda values, _: np.sqrt(abs(values)),
    **{f"is {name} times the right one": partial(_times, f) for name, f in _FACTORS.items()},
}


def _of_result(name: str, text: str, change: _Change) -> Mistake:
    def predict(exam: Exam) -> Arrays:
        return {**exam.expected, name: change(exam.expected[name], _rows(exam.problem))}

    explains = another_answer(text, predict)

    def mistake(evidence: Evidence) -> str | None:
        return explains(evidence) if all(name in s.result for s in evidence.failures) else None

    return mistake


_ARGUMENT_CHANGES: dict[str, dict[str, Callable[[Floats], Floats]]] = {
    "lam": {"= 0: the penalty has no effect": np.zeros_like, "squared": np.square},
    "coef": {"= 0: the coefficients that it is given have no effect": np.zeros_like},
    "w": {
        "= 1: the weights have no effect": np.ones_like,
        "squared": np.square,
        "replaced by its square root": np.sqrt,
    },
}


def _changed(name: str, change: Callable[[Floats], Floats], problem: Problem) -> dict[str, Floats]:
    return {name: change(problem[name])}


def _scaled(name: str, factor: Callable[[int], float], problem: Problem) -> dict[str, Floats]:
    return {name: problem[name] * factor(_rows(problem))}


def mistakes(parameters: Sequence[Parameter], results: Sequence[str]) -> Iterator[Mistake]:
    for result in results:
        called = result if results[1:] else "The answer"
        for text, change in _CHANGES.items():
            yield _of_result(result, f"{called} {text}.", change)
    if {"X", "y", "X_new", "y_new"} <= {each.name for each in parameters}:
        yield other_arguments(
            "It uses the training data where it should use the new data.",
            lambda problem: {"X_new": problem["X"], "y_new": problem["y"]},
        )
    for each in parameters:
        answers = f"Its answers are the right ones for {each.name}"
        if each.kind == "count":
            yield one_off(each.name, -1, f"{answers} − 1.")
            yield one_off(each.name, 1, f"{answers} + 1.")
        for text, other in _ARGUMENT_CHANGES.get(each.kind, {}).items():
            yield other_arguments(f"{answers} {text}.", partial(_changed, each.name, other))
        for name in ("2", "½", "n", "1/n") if each.kind in ("lam", "step") else ():
            scaled = partial(_scaled, each.name, _FACTORS[name])
            yield other_arguments(f"{answers} times {name}.", scaled)
