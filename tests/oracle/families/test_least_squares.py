"""Least squares with every option, at every rank."""

import numpy as np
import pytest
from sympy import Rational as Q

from lsqcert.oracle import min_norm, ols, wls

INTERCEPTS = ["none", "first", "last"]


@pytest.mark.parametrize("outputs", [(), (1,), (3,)], ids=str)
@pytest.mark.parametrize("weights", ["none", "positive", "some zero"])
@pytest.mark.parametrize("intercept", INTERCEPTS)
@pytest.mark.parametrize(("n", "p"), [(1, 1), (6, 3), (3, 3), (2, 4)])
def test_every_field_at_every_rank(n, p, intercept, weights, outputs, plain, rng):
    def design(X):
        return {"none": X, "first": np.insert(X, 0, 1, 1), "last": np.insert(X, p, 1, 1)}[intercept]

    for inner in range(min(n, p) + 1):
        X = rng.integers(-3, 4, (n, inner)) @ rng.integers(-2, 3, (inner, p)) / 4
        y, w = rng.normal(size=(n, *outputs)), np.ones(n) if weights == "none" else rng.random(n)
        if weights == "some zero":
            w[1::2] = 0
        fit = ols(X, y, weights=None if weights == "none" else w, intercept=intercept)

        A, coef = plain.fractions(design(X)), plain.coef(X, y, w, intercept)
        residuals, seen = plain.fractions(y) - A @ coef, A[w > 0]
        assert np.array_equal(plain.fractions(fit.coef), coef)
        assert fit.min_norm == fit.coef
        assert np.array_equal(plain.fractions(fit.fitted), A @ coef)
        assert np.array_equal(plain.fractions(fit.residuals), residuals)
        assert np.array_equal(plain.fractions(fit.rss), plain.fractions(w) @ residuals**2)

        rank, kernel = plain.rank(seen), plain.fractions(fit.kernel)
        assert fit.rank == rank == len(fit.basis) == plain.rank(seen[:, list(fit.basis)])
        assert fit.unique == (rank == len(coef))
        assert kernel.shape == (len(coef), len(coef) - rank)
        assert plain.rank(kernel) == kernel.shape[1]
        assert not (seen @ kernel).any()

        new = np.vstack([X[-2:], rng.integers(-3, 4, (1, p))])
        rows, prediction = plain.fractions(design(new)), fit.predict(new)
        assert np.array_equal(plain.fractions(prediction), rows @ coef)
        assert list(prediction.unique) == [plain.rank(np.vstack([seen, r])) == rank for r in rows]


@pytest.mark.parametrize("intercept", ["none", "last"])
def test_awkward_floats(awkward, intercept, plain):
    X, y, w = awkward(6, 2), awkward(6, 1), abs(awkward(6, 1)[:, 0])
    for design in (X, np.column_stack([X, -X[:, 0]])):
        fit = wls(design, y, w, intercept=intercept)
        assert np.array_equal(plain.fractions(fit.coef), plain.coef(design, y, w, intercept))


@pytest.mark.parametrize("y", ["zero", "random"])
@pytest.mark.parametrize("rank", [29, 30])
def test_many_columns(rank, y, plain, rng):
    """FLINT changes its algorithm with the size."""
    X = rng.integers(-3, 4, (40, rank)) @ rng.integers(-3, 4, (rank, 30))
    b = X.T @ rng.integers(-3, 4, 40) * (y == "random")  # in the row space, so of least norm
    fit = min_norm(X, X @ b)
    assert (fit.rank, fit.coef, fit.rss) == (rank, b, 0)


@pytest.mark.parametrize("intercept", INTERCEPTS[1:])
def test_an_intercept_alone_is_the_mean(intercept):
    fit = wls(np.empty((3, 0)), [1, 2, 6], [1, 1, 2], intercept=intercept)
    assert (fit.coef, fit.rank, fit.rss) == (["15/4"], 1, "83/4")
    assert fit.fitted == ["15/4"] * 3
    assert fit.predict([]) == "15/4"


def test_the_intercept_is_left_out_of_the_norm():
    assert min_norm([2, 2], [4, 6], intercept="first").coef == [5, 0]
    assert min_norm([[1, 2], [1, 2]], [4, 6]).coef == [1, 2]


def test_one_bit_decides_the_rank():
    assert ols([[1, 1], [1, 1 + 2.0**-52]], [0, 1]).coef == [-(2**52), 2**52]
    assert ols([["0.1", "0.3"], [1, 3]], [0, 1]).rank == 1
    assert ols([[0.1, 0.3], [1, 3]], [0, 1]).rank == 2


def test_a_determinant_that_the_checkers_prime_divides():
    assert ols([2**61 - 1], [1]).coef == [Q(1, 2**61 - 1)]


def test_predicting_one_row():
    fit = ols([[1, 1], [2, 2]], [[1, 3], [2, 6]])
    assert (fit.predict([3, 3]), fit.predict([3, 3]).unique) == ([3, 9], True)
    assert fit.predict([1, 0]).unique is False
    assert repr(fit.predict([1, 0])) == "[1/2, 3/2] (not unique)"
    assert fit.predict(np.empty((0, 2))).shape == (0, 2)
