"""The known mistakes of polynomials and linearised models."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ....oracle.exact.numbers import Floats
from ...core.evidence import Mistake
from ...core.problem import Arrays, Exam
from ...diagnose.options import WEIGHT_MISTAKES
from ...diagnose.predictions import another_answer, squared_condition
from ...diagnose.regularisation import HIDDEN_REGULARISATION


def _constants(text: str, change: Callable[[Floats, Floats], tuple[Any, Any]]) -> Mistake:
    def predict(exam: Exam) -> Arrays:
        return dict(zip("ab", change(exam.expected["a"], exam.expected["b"]), strict=True))

    return another_answer(text, predict)


_LOG_A = _constants("It returns log a: the intercept lacks its exp.", lambda a, b: (np.log(a), b))
_MIXED_BASES = "The logarithms are to base 10, but are undone with exp."

POLYNOMIAL = (
    another_answer(
        "The highest power comes first, as in numpy.polyfit.",
        lambda exam: {"coef": exam.expected["coef"][::-1]},
    ),
    *WEIGHT_MISTAKES,
    *HIDDEN_REGULARISATION,
    squared_condition,
)


SWAPPED = _constants("a and b are returned in the other order.", lambda a, b: (b, a))
SHARED = (*WEIGHT_MISTAKES, squared_condition)
POWER = (_LOG_A, _constants(_MIXED_BASES, lambda a, b: (np.exp(np.log10(a)), b)))
EXPONENTIAL = (
    _LOG_A,
    _constants("It returns log b: this is y = a·exp(bx).", lambda a, b: (a, np.log(b))),
    _constants("It returns the line, log a and log b.", lambda a, b: (np.log(a), np.log(b))),
    _constants(_MIXED_BASES, lambda a, b: (np.exp(np.log10(a)), np.exp(np.log10(b)))),
)
LOGARITHMIC = (
    _constants("The logarithm is to base 10, not e.", lambda a, b: (a, b * np.log(10))),
    _constants("The logarithm is to base 2, not e.", lambda a, b: (a, b * np.log(2))),
)
