"""The reference for these tests: plain ``fractions``, with no code from the oracle."""

from fractions import Fraction

import numpy as np
import pytest


class Plain:
    """Linear algebra from the textbook, on arrays of Fractions."""

    @staticmethod
    def fractions(values):
        """Convert an array of numbers, or a rational field of an answer."""

        def one(value):
            if isinstance(value, float | np.floating):
                return Fraction(*value.as_integer_ratio())
            return Fraction(int(value.numerator), int(value.denominator))

        raw = np.array(values.entries() if hasattr(values, "entries") else values, dtype=object)
        return np.array([one(value) for value in raw.flat], dtype=object).reshape(raw.shape)

    @classmethod
    def gram_schmidt(cls, X, w=1):
        Z, Gamma = cls.fractions(X), cls.fractions(np.eye(X.shape[1]))
        for j in range(X.shape[1]):
            for i in range(j):
                if square := (w * Z[:, i]) @ Z[:, i]:
                    Gamma[i, j] = (w * Z[:, i]) @ Z[:, j] / square
                    Z[:, j] -= Gamma[i, j] * Z[:, i]
        return Z, Gamma

    @classmethod
    def rank(cls, X):
        return sum(any(z) for z in cls.gram_schmidt(X)[0].T)

    @classmethod
    def pinv(cls, A):
        """The pseudo-inverse by Greville's recursion, one column at a time."""
        inverse = np.empty((0, len(A)), dtype=object)
        for j, a in enumerate(A.T):
            d = inverse @ a
            c = a - A[:, :j] @ d
            row = c / (c @ c) if any(c) else (d @ inverse) * (Fraction(1) / (1 + d @ d))
            inverse = np.vstack([inverse - np.outer(d, row), row])
        return inverse

    @classmethod
    def coef(cls, X, y, w=None, intercept="none"):
        """The least-norm coefficients, from rows that are centred first."""
        X, Y = cls.fractions(X), cls.fractions(y).reshape(len(X), -1)
        w = cls.fractions(np.ones(len(X)) if w is None else w)
        x_mean, y_mean = w @ X / w.sum(), w @ Y / w.sum()
        if intercept != "none":
            X, Y = X - x_mean, Y - y_mean
        b = cls.pinv((X.T * w) @ X) @ ((X.T * w) @ Y)
        if intercept != "none":
            b = np.insert(b, 0 if intercept == "first" else len(b), y_mean - x_mean @ b, axis=0)
        return b if np.ndim(y) == 2 else b[:, 0]


@pytest.fixture
def plain():
    return Plain


@pytest.fixture
def rng():
    return np.random.default_rng(2)


_AWKWARD = {
    "ordinary": lambda rng, shape: rng.uniform(1, 2, shape),
    "subnormal": lambda rng, shape: rng.integers(1, 2**40, shape) * 5e-324,
    "around the least normal": lambda rng, shape: np.ldexp(rng.uniform(0, 4, shape), -1023),
    "near overflow": lambda rng, shape: rng.uniform(0.5, 1, shape) * np.finfo(float).max,
    "every bit set": lambda rng, shape: np.ldexp(2.0**53 - 1, rng.integers(-60, 0, shape)),
    "mostly zero": lambda rng, shape: rng.random(shape) * (rng.random(shape) < 0.4),
    "columns far apart": lambda rng, shape: rng.random(shape) * np.logspace(-300, 300, shape[1]),
    "exponents 130 apart": lambda rng, shape: _apart(rng, shape, 130),
    "exponents 400 apart": lambda rng, shape: _apart(rng, shape, 400),
    "exponents 2000 apart": lambda rng, shape: _apart(rng, shape, 2000),
}


def _apart(rng, shape, gap):
    return np.ldexp(rng.uniform(1, 2, shape), rng.choice([-gap // 2, gap // 2], shape))


@pytest.fixture(params=_AWKWARD)
def kind(request):
    """The name of each kind of awkward float in turn."""
    return request.param


@pytest.fixture
def awkward(kind, rng):
    """Draw a matrix of that kind, with either sign."""
    return lambda *shape: _AWKWARD[kind](rng, shape) * rng.choice([-1, 1], shape)


class Forgery:
    """A solver's solution, with other values in some of its fields."""

    def __init__(self, solution, fields):
        vars(self).update(fields, _right=solution)

    def __getattr__(self, name):
        return getattr(self._right, name)


@pytest.fixture
def forged():
    """Make an answer afresh, as if its solver had put these values in these fields."""

    def forge(answer, **fields):
        kind = type(answer)
        parts = {k: v for k, v in vars(answer).items() if k[0] != "_" and not hasattr(kind, k)}
        return kind(answer._problem, Forgery(answer._solution, fields), **parts)

    return forge
