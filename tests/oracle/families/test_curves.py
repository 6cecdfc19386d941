from fractions import Fraction

import numpy as np
import pytest
import sympy

from lsqcert import oracle
from lsqcert.oracle import textbook


def test_a_polynomial_takes_exact_powers(plain, rng):
    for degree in range(6):
        x, y = rng.choice([0.1, 0.7, -1.3, 2.9], 7), rng.normal(size=7)
        w = np.append(rng.integers(0, 3, 6), 1)
        fit = oracle.polynomial(x, y, degree, weights=w)
        A = plain.fractions(x)[:, None] ** np.arange(degree + 1, dtype=object)
        assert fit.rank == min(degree + 1, len(set(x[w > 0])))
        assert fit.predict(x[w > 0]) == (A @ plain.coef(A, y, w))[w > 0]


@pytest.mark.parametrize(
    "name", ["power", "exponential", "logarithmic", "reciprocal_input", "reciprocal_response"]
)
def test_against_the_textbook(rng, name):
    x, y, w = *rng.uniform(0.5, 3, (2, 6)), [1, 4, 0, 1, 9, 1]
    fit, due = (getattr(each, name)(x, y, weights=w) for each in (oracle, textbook))
    for field in "a", "b", "rss", "original_rss":
        assert abs(getattr(due, field) - sympy.Float(getattr(fit, field).mpmath(60), 60)) < 1e-45


def test_a_long_sum_on_the_original_scale_is_enclosed(rng):
    x, y = rng.uniform(1, 2, (2, 60))
    fit = oracle.reciprocal_response(x, y)
    assert isinstance(fit.original_rss, oracle.Enclosed)
    assert float(fit.original_rss) == pytest.approx(np.sum((y - np.asarray(fit.fitted)) ** 2))


def test_one_value_of_x_leaves_the_level_line():
    fit = oracle.power([2, 2, 5], [1, 4, 7], weights=[1, 1, 0])
    assert (fit.unique, float(fit.a), float(fit.b)) == (False, 2, 0)


def test_a_rational_intercept_is_rounded_even_at_a_tie():
    fit = oracle.logarithmic([0.5, 2], [1, 1 + 2**-52])
    assert float(fit.a) == float(1 + Fraction(1, 2**53)) == 1


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: oracle.power([1, 0], [1, 2]), r"x\[1\] is 0, which has no logarithm"),
        (lambda: oracle.exponential([1, 2], [1, -2]), r"y\[1\] is -2, which has no logarithm"),
        (lambda: oracle.logarithmic([1, 2], [1, 2]).predict(-1), "x is -1"),
        (lambda: oracle.reciprocal_input([0, 1], [1, 2]), r"x\[0\] is 0, which has no reciprocal"),
        (lambda: oracle.reciprocal_response([1, 2], [1, 0]), r"y\[1\] is 0"),
        (lambda: oracle.reciprocal_response([1, 2], [1, 0.5]).predict([1, 0]), r"x\[1\].* pole"),
        (lambda: float(oracle.exponential([1e15, 1e15 + 1], [1, 2]).a), "past the limit"),
        (lambda: oracle.reciprocal_input(*np.ones((2, 10001))), "the limit is 10000"),
        (lambda: oracle.power([1, 2], [[1], [2]]), "y must be a vector"),
        (lambda: oracle.polynomial([[1, 2]], [1], 1), "x must be a vector"),
        (lambda: oracle.polynomial([1, 2], [1], 1), "x has 2 rows but y has 1"),
        (lambda: oracle.polynomial([1], [1], 1.5), "degree must be a whole number"),
        (lambda: oracle.polynomial([1], [1], 51), "from 0 to 50"),
    ],
)
def test_bad_input(ask, message):
    with pytest.raises(oracle.InputError, match=message):
        ask()
