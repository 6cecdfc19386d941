"""Exact answers, each accepted by a checker that shares no code with its solver.

The oracle solves exactly the numbers that it is given: floats of any width, integers of
any size, fractions, decimal strings or SymPy numbers.

>>> answer = ols([[0], [1], [2]], ["1", "2", "2"], intercept="first")
>>> answer.coef
[7/6, 1/2]
>>> import numpy as np
>>> np.asarray(answer.coef, float)
array([1.16666667, 0.5       ])
"""

from .errors import InputError, IrrationalError, ProofError, UndecidedError
from .methods.householder import householder
from .methods.least_squares import LeastSquares, min_norm, ols, wls
from .methods.orthogonalisation import QR, GramSchmidt, gram_schmidt, qr
from .values import Enclosed, Rational, Value

__all__ = [
    "QR",
    "Enclosed",
    "GramSchmidt",
    "InputError",
    "IrrationalError",
    "LeastSquares",
    "ProofError",
    "Rational",
    "UndecidedError",
    "Value",
    "gram_schmidt",
    "householder",
    "min_norm",
    "ols",
    "qr",
    "wls",
]
