"""The active-set solver, against every pattern of signs."""

import itertools

import numpy as np
import pytest
from flint import fmpq

from lsqcert.oracle import InputError, ProofError
from lsqcert.oracle.algorithms.active_set import approximate, minimise
from lsqcert.oracle.checks.fits import optimal


def objective(G, c, penalties, b):
    return b @ G @ b / 2 - c @ b + penalties @ abs(b)


def least(plain, G, c, penalties, lower_zero):
    """Some minimiser is the stationary point for its signs, and no feasible point is lower."""
    values = [0]
    for support in itertools.product((False, True), repeat=len(c)):
        if (S := np.flatnonzero(support)).size:
            inverse = plain.pinv(G[np.ix_(S, S)])
            for signs in itertools.product((1, -1), repeat=len(S)):
                b = 0 * c
                b[S] = inverse @ (c[S] - signs * penalties[S])
                if (b[lower_zero] >= 0).all():
                    values.append(objective(G, c, penalties, b))
    return min(values)


def test_ties_and_dependent_columns_from_any_guess(plain, rng):
    for _ in range(120):
        n, p = rng.integers(1, 5, 2)
        X, y = rng.integers(-2, 3, (n, p)) * 1.0, rng.integers(-4, 5, n)
        problem = X.T @ X, X.T @ y, rng.integers(0, 3, p) * rng.choice([0, 0.5, 1, 1])
        lower_zero = rng.random(p) < rng.choice([0, 0.5, 1])
        exact = [plain.fractions(part) for part in problem]
        minimum = least(plain, *exact, lower_zero)
        for guess in (None, np.zeros(p), rng.normal(size=p)):
            b = plain.fractions(minimise(*problem, lower_zero, guess))
            assert objective(*exact, b) == minimum
            assert (b[lower_zero] >= 0).all()
            assert plain.rank(X[:, b != 0]) == np.count_nonzero(b)


@pytest.mark.parametrize("shape", [(60, 20), (10, 30)])
def test_the_floats_guess_the_signs(rng, shape):
    X, y = rng.integers(-99, 99, shape) * 1.0, rng.integers(-99, 99, shape[0])
    problem = X.T @ X, X.T @ y, np.full(shape[1], 3000.0), np.zeros(shape[1], bool)
    assert np.array_equal(np.sign(approximate(*problem)), np.sign(minimise(*problem)))


def test_numbers_past_the_range_of_floats():
    huge = fmpq(10) ** 400
    G, c = np.array([[2 * huge, huge], [huge, 2 * huge]]), np.array([4 * huge, -huge])
    assert minimise(G, c, np.array([huge, huge]), np.zeros(2, bool)).tolist() == [2, -1]


def test_no_columns():
    assert not minimise(np.zeros((0, 0)), np.zeros(0), np.zeros(0), np.zeros(0, bool)).size


def test_an_unbounded_objective_is_refused():
    with pytest.raises(InputError, match="no minimum"):
        minimise(np.ones((2, 2)), np.array([3.0, -3]), np.ones(2), np.zeros(2, bool))


@pytest.mark.parametrize(
    ("b", "bounded"),
    [([2, -1 + 2**-50], False), ([1.5, 0], False), ([2, -1], True), ([0, 0], True)],
)
def test_the_checker_refuses(b, bounded):
    G, c = np.array([[2.0, 1], [1, 2]]), np.array([4.0, -1])
    with pytest.raises(ProofError):
        optimal(G, c, np.ones(2), np.full(2, bounded), np.array(b, float))
