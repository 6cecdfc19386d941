"""All 66 cells of Table 3.3 in The Elements of Statistical Learning, second edition.

The book scales the predictors over all 97 rows and then splits them, so the training rows ``Z``
are not centred. Four columns follow recipes, inferred from the digits, that are not the textbook
methods. Rows stacked on their negatives have mean zero, so a method that centres leaves them alone.
"""

import os

import numpy as np
import pytest

from lsqcert import cases, oracle

pytestmark = pytest.mark.skipif(
    not os.environ.get("LSQCERT_DATA"), reason="LSQCERT_DATA is not set"
)


def floats(value):
    return np.asarray(value, float)


def mirrored(values):
    return np.concatenate([values, -values])


def least_squares(Z, y):
    return floats(oracle.ols(Z, y, intercept="first").coef)


def best_subset(Z, y):
    return floats(oracle.best_subset(Z, y, 2, intercept="first").coef)


def ridge(Z, y):
    """Five degrees of freedom, with the intercept ȳ."""
    fit = oracle.ridge(Z, y - y.mean(), "24.176431")
    assert float(fit.df) == pytest.approx(5, abs=1e-6)
    return np.r_[y.mean(), floats(fit.coef)]


def lasso(Z, y):
    """Columns of equal length, at 0.375 of the norm with which the path ends."""
    lengths = np.linalg.norm(Z - Z.mean(axis=0), axis=0)
    end = oracle.lasso_path(Z / lengths, y, intercept="first").coefs[-1]
    bound = 0.375 * abs(floats(end)[1:]).sum()
    fit = oracle.lasso_bound(Z / lengths, y, bound, intercept="first")
    assert float(fit.lam) == pytest.approx(1.711110, abs=1e-6)
    return floats(fit.coef) / np.r_[1, lengths]


def pcr(Z, y):
    """Seven directions of the uncentred rows, and then a fit with an intercept."""
    V = floats(oracle.pcr(mirrored(Z), mirrored(y), 7).directions)
    intercept, *slopes = least_squares(Z @ V, y)
    return np.r_[intercept, V @ slopes]


def pls(Z, y):
    """Two steps on the uncentred rows, with the intercept ȳ."""
    return np.r_[y.mean(), floats(oracle.pls(mirrored(Z), mirrored(y - y.mean()), 2).coef)[1:]]


_ = None  # a blank, which is exactly zero
# The intercept, lcavol, lweight, age, lbph, svi, lcp, gleason, pgg45, test error and its error.
TABLE = {
    least_squares: [2.465, 0.680, 0.263, -0.141, 0.210, 0.305, -0.288, -0.021, 0.267, 0.521, 0.179],
    best_subset: [2.477, 0.740, 0.316, _, _, _, _, _, _, 0.492, 0.143],
    ridge: [2.452, 0.420, 0.238, -0.046, 0.162, 0.227, 0.000, 0.040, 0.133, 0.492, 0.165],
    lasso: [2.468, 0.533, 0.169, _, 0.002, 0.094, _, _, _, 0.479, 0.164],
    pcr: [2.497, 0.543, 0.289, -0.152, 0.214, 0.315, -0.051, 0.232, -0.056, 0.449, 0.105],
    pls: [2.452, 0.419, 0.344, -0.026, 0.220, 0.243, 0.079, 0.011, 0.084, 0.528, 0.152],
}


@pytest.fixture(scope="module")
def prostate():
    (case,) = (case for case in cases.load() if case.id == "prostate")
    values = case.scope().values
    X, y, test_X, test_y = (
        floats(oracle.Rational(values[name])) for name in ("X", "y", "testX", "testy")
    )
    everyone = np.vstack([X, test_X])
    mean, spread = everyone.mean(axis=0), everyone.std(axis=0, ddof=1)
    return (X - mean) / spread, y, (test_X - mean) / spread, test_y


@pytest.mark.parametrize("recipe", TABLE, ids=lambda recipe: recipe.__name__)
def test_each_cell_is_reproduced_to_its_last_digit(prostate, recipe):
    Z, y, test_Z, test_y = prostate
    coef = recipe(Z, y)
    squares = (test_y - coef[0] - test_Z @ coef[1:]) ** 2
    cells = [*coef, squares.mean(), squares.std(ddof=1) / np.sqrt(len(squares))]
    assert [round(cell, 3) if cell else None for cell in cells] == TABLE[recipe]
