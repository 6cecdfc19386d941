"""The known mistakes of polynomials and linearised models."""

import numpy as np

from ...diagnose.options import WEIGHT_MISTAKES
from ...diagnose.predictions import other_values, squared_condition
from ...diagnose.regularisation import HIDDEN_REGULARISATION

_LOG_A = other_values("It returns log a: the intercept lacks its exp.", lambda a, b: (np.log(a), b))
_MIXED_BASES = "The logarithms are to base 10, but are undone with exp."

POLYNOMIAL = (
    other_values("The highest power comes first, as in numpy.polyfit.", lambda coef: [coef[::-1]]),
    *WEIGHT_MISTAKES,
    *HIDDEN_REGULARISATION,
    squared_condition,
)


SWAPPED = other_values("a and b are returned in the other order.", lambda a, b: (b, a))
SHARED = (*WEIGHT_MISTAKES, squared_condition)
POWER = (_LOG_A, other_values(_MIXED_BASES, lambda a, b: (np.exp(np.log10(a)), b)))
EXPONENTIAL = (
    _LOG_A,
    other_values("It returns log b: this is y = a·exp(bx).", lambda a, b: (a, np.log(b))),
    other_values("It returns the line, log a and log b.", lambda a, b: (np.log(a), np.log(b))),
    other_values(_MIXED_BASES, lambda a, b: (np.exp(np.log10(a)), np.exp(np.log10(b)))),
)
LOGARITHMIC = (
    other_values("The logarithm is to base 10, not e.", lambda a, b: (a, b * np.log(10))),
    other_values("The logarithm is to base 2, not e.", lambda a, b: (a, b * np.log(2))),
)
