"""Bounds from refinement hold the exact solution, and give its very floats."""

import numpy as np
import pytest
from flint import fmpz_mat

from lsqcert import oracle
from lsqcert.oracle.algorithms.refinement import enclose
from lsqcert.oracle.enclosures.linear import error_bounds
from lsqcert.oracle.exact.linalg import solve
from lsqcert.oracle.exact.rounding import rounded
from lsqcert.oracle.rows.data import Data


def problem(seed):
    """Any condition up to 10⁸, with columns of unlike units, and with or without noise."""
    rng = np.random.default_rng(seed)
    p = rng.integers(8, 14)
    U, V = np.linalg.qr(rng.normal(size=(30, p)))[0], np.linalg.qr(rng.normal(size=(p, p)))[0]
    X = U * np.logspace(0, -rng.uniform(0, 8), p) @ V * 10.0 ** rng.integers(-20, 20, p)
    Y = X @ rng.normal(size=(p, 2)) * [1, 1e-30] + rng.normal(size=(30, 2)) * (seed % 2)
    return X, Y, rng.uniform(0, 2, 30)


def test_the_bounds_hold_and_the_floats_are_those_of_the_fractions():
    enclosed = 0
    for seed in range(60):
        X, Y, w = problem(seed)
        data, q = Data.read(X, Y, w, "last"), X.shape[1] + 1
        exact = solve(data.gram[:q, :q], data.gram[:q, q:])
        if bounds := enclose(data.gram_matrix, q):
            enclosed += 1
            rss = (data.gram[q:, q:] - data.gram[q:, :q].dot(exact)).diagonal()
            for (low, high), value in zip(bounds, (exact, rss), strict=True):
                assert ((low <= value) & (value <= high)).all()
        answer = oracle.ols(X, Y, weights=w, intercept="last")
        assert np.asarray(answer.coef, float).tobytes() == rounded(exact).tobytes()
        assert answer.coef == exact
    assert 20 < enclosed < 60


def test_exact_zeros_and_dependent_columns_are_left_to_the_fractions():
    X = np.random.default_rng(0).integers(-9, 9, (40, 10))
    b = np.array([0, 1, 0, -2, 0, 0, 3, 0, 0, 0.5])
    assert np.asarray(oracle.ols(X, X @ b).coef, float).tobytes() == b.tobytes()
    X[:, 9] = 3 * X[:, 0] - X[:, 1]
    assert oracle.ols(X, X @ b).rank == 9


@pytest.mark.parametrize("inverse", [np.zeros((2, 2)), np.eye(2), np.full((2, 2), np.nan)])
def test_the_checker_refuses_an_inverse_that_proves_nothing(inverse):
    gram = np.array([[1, 1, 1], [1, 1, 1], [1, 1, 1]])
    vectors = np.array([[1], [0], [-1]], object)
    assert error_bounds(fmpz_mat(gram.tolist()), 1.0 * gram, vectors, np.ones(3), inverse) is None


def test_the_checker_bounds_a_wrong_guess():
    gram, guess = (
        np.array([[2, 0, 2], [0, 4, 4], [2, 4, 6]]),
        np.array([[1001], [1000], [-1000]], object),
    )
    radii = error_bounds(
        fmpz_mat(gram.tolist()), 1.0 * gram, guess, np.ones(3), np.diag([0.5, 0.25])
    )
    assert 1 <= 1000 * radii[0, 0] < 10
