import numpy as np
from hypothesis import given, settings
from tinyfit import fit

import lsqcert
from lsqcert.properties import weighted_orthogonality

TestFit = lsqcert.suite(fit, "wls", intercept="first")


def test_our_own_data():
    X = np.array([[1950.0, 3.1], [1960, 2.7], [1970, 5.9], [1980, 9.4], [1990, 6.2]])
    y, w = np.array([61.0, 66, 71, 76, 78]), np.array([1.0, 1, 2, 3, 5])
    lsqcert.assert_solves("wls", fit(X, y, w), X, y, w, intercept="first")


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(weighted_orthogonality.problems("wls", intercept="first"))
def test_residuals_are_orthogonal(problem):
    weighted_orthogonality(fit, problem)
