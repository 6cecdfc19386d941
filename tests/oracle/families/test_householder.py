"""The second opinion agrees with the exact solvers, and takes irrational data."""

import mpmath
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sympy import E, Matrix, log, pi, sqrt

from lsqcert.oracle import UndecidedError, householder, ols, qr


def assert_close(got, expected, digits=50):
    with mpmath.workdps(digits + 20):
        assert (
            mpmath.mnorm(got - expected, 1) <= mpmath.mnorm(expected, 1) / mpmath.mpf(10) ** digits
        )


@pytest.mark.parametrize("outputs", [(), (2,)], ids=str)
@pytest.mark.parametrize("w", [None, [0, 1, 0.1, 7, 0, 2, 1e-9]])
@pytest.mark.parametrize("intercept", ["none", "first", "last"])
def test_every_option(intercept, w, outputs, rng):
    X, y = rng.normal(size=(7, 3)), rng.normal(size=(7, *outputs))
    exact, second = (solve(X, y, weights=w, intercept=intercept) for solve in (ols, householder))
    for name in ("coef", "fitted", "residuals"):
        assert_close(getattr(second, name), getattr(exact, name).mpmath(70))
    rss = second.rss, exact.rss.mpmath(70)
    assert_close(*(value if outputs else mpmath.matrix([value]) for value in rss))


def test_awkward_floats(awkward):
    X, y = awkward(12, 2), awkward(12, 2)[:, 0]
    assert_close(householder(X, y).coef, ols(X, y).coef.mpmath(70))


@pytest.mark.parametrize("digits", [5, 300])
def test_an_ill_conditioned_problem_at_any_precision(digits):
    X = [[f"1/{i + j + 1}" for j in range(14)] for i in range(16)]
    y = [(-1) ** i for i in range(16)]
    assert_close(householder(X, y, digits=digits).coef, ols(X, y).coef.mpmath(320), digits)


def test_a_light_row_is_not_rounded_away():
    ones = mpmath.matrix([1, 1])
    assert_close(householder([[0, 1e-200], [1, 0]], [1e-200, 1]).coef, ones)
    assert_close(householder([[0, 1], [1, 0]], [1, 1], weights=["1e-400", 1]).coef, ones)


def test_irrational_data():
    X, y, w = Matrix([[1, sqrt(3)], [E, 1], [log(2), pi]]), Matrix([1, sqrt(2), 0]), [1, pi, 2]
    left = X.T * Matrix.diag(w)
    expected = ((left * X).adjugate() * left * y / (left * X).det(method="berkowitz")).evalf(80)
    with mpmath.workdps(80):
        assert_close(householder(X, y, weights=w).coef, mpmath.matrix(expected.tolist()))
        assert_close(
            householder([mpmath.pi], [mpmath.e]).coef, mpmath.matrix([mpmath.e / mpmath.pi])
        )


def test_enclosed_values_are_irrational_data():
    X, y = np.array([[1, 0], [1, 1], [1, 2]]), [1, 2, 2]
    Q, R = qr(X)
    assert_close(householder(Q, X).coef, R.mpmath(70))
    assert_close(householder([R[0, 0]], [3]).coef, R[0, :1].mpmath(70))
    assert_close(householder(R, householder(Q, y).coef).coef, ols(X, y).coef.mpmath(70))


def test_containers_are_read_as_the_exact_solvers_read_them():
    frame = pd.DataFrame({"a": [2**60 + 1, 2**60], "b": [0.5, 0.5]})
    for X in (frame, scipy.sparse.csr_array([[1, 0], [2, 3]])):
        assert_close(householder(X, [1, 2]).coef, ols(X, [1, 2]).coef.mpmath(70))


def test_zero_coefficients():
    assert abs(householder([sqrt(2), sqrt(2)], [1, -1]).coef[0]) < 1e-50
    assert householder([1, 2], [0, 0]).coef[0] == 0


@pytest.mark.parametrize("X", [[[sqrt(2), 2], [1, sqrt(2)]], [[0], [0]], [[1, 2, 3], [4, 5, 7]]])
def test_dependent_columns_are_undecided(X):
    before = mpmath.mp.prec
    with pytest.raises(UndecidedError, match="look dependent"):
        householder(X, [1, 2])
    assert mpmath.mp.prec == before
