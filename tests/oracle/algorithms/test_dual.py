"""Wide fits through the Gram matrix of the rows, and the proof of their rounding."""

from dataclasses import replace

import numpy as np
import pytest
from flint import fmpq

from lsqcert import oracle
from lsqcert.oracle.algorithms import convex, dual
from lsqcert.oracle.enclosures.dual import Guess, dual_of
from lsqcert.oracle.errors import ProofError
from lsqcert.oracle.exact.numbers import rationals
from lsqcert.oracle.exact.rounding import rounded
from lsqcert.oracle.rows.blocks import Column, Rows
from lsqcert.oracle.rows.data import Data
from lsqcert.oracle.rows.stand_in import arguments


def drawn(seed):
    """Wide data in assorted units, some of it ill conditioned, weighted or with a large mean."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(2, 9), rng.integers(16, 22)
    X = rng.normal(size=(n, p)) * 10.0 ** rng.uniform(-1, 1, p) ** rng.choice([1, 3])
    X = (X + rng.normal(size=p) * rng.choice([0, 1, 1e3, 1e6])) * 10.0 ** rng.integers(-9, 9)
    y = rng.normal(size=(n, 2)) + rng.choice([0, 1e4])
    w = rng.uniform(0.1, 3, n) * (np.arange(n) != 2) if seed % 2 else None
    return X, y, w, ("none", "first", "last")[seed % 3]


@pytest.mark.parametrize("l2", [fmpq(0), fmpq(3, 10)])
def test_proved_floats_are_the_fractions_rounded(l2):
    proved = 0
    for seed in range(60):
        data = Data.read(*drawn(seed))
        if (floats := dual.nearest_dual_fit(data, l2)) is not None:
            proved += 1
            assert np.array_equal(floats, rounded(dual.dual_fit(data, l2)[0]))
    assert proved >= 40


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("l1", [0, 1])
def test_the_rows_and_the_columns_give_one_penalised_fit(seed, l1, monkeypatch):
    X, y, w, intercept = drawn(seed)
    X, y = np.round(9 * X / abs(X).max()) + np.eye(*X.shape), np.round(4 * y)

    def fields():
        fit = oracle.elastic_net(X, y, l1, 2, weights=w, intercept=intercept)
        return fit.coef, fit.rss, fit.df, fit.objective, fit.rank, fit.basis

    by_rows = fields()
    monkeypatch.setattr(dual, "FEWEST_COEFFICIENTS", 99)
    assert by_rows == fields()


@pytest.mark.parametrize("intercept", ["none", "first"])
def test_no_matrix_of_the_columns_is_formed(intercept):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(8, 1900)), rng.normal(size=8)
    X[:, 1] = X[:, 0]
    shortest, ridge = (oracle.ridge(X, y, lam, intercept=intercept) for lam in (0, 3))
    fit = oracle.ols(X, y, intercept=intercept)
    assert np.array_equal(np.asarray(fit.coef, float), rounded(shortest.coef.entries()))
    assert (fit.rank, fit.unique, fit.rss, len(fit.basis)) == (8, False, 0, 8)
    assert float(ridge.rss) > 0
    assert 7.9 < float(ridge.df) < 8
    assert not any("gram_matrix" in vars(each.data) for each in (fit, shortest, ridge))


def test_dependent_rows_are_not_taken_for_independent():
    X = np.random.default_rng(0).integers(-9, 9, (30, 40)).astype(float)
    X[-1] = X[0] + X[1]
    data = Data.read(X, X[:, 0] + 1)
    assert dual.nearest_dual_fit(data, fmpq(0)) is None
    assert oracle.ols(X, X[:, 0] + 1).rank == 29


@pytest.mark.parametrize("has_intercept", [False, True])
def test_a_guess_that_is_a_little_off_proves_nothing_false(has_intercept):
    X, y, _, _ = drawn(4)
    data = Data.read(X, y, None, "first" if has_intercept else "none")
    coef, a, _ = dual.dual_fit(data, fmpq(0))
    power = int(np.frexp(abs(rounded(a)).max())[1]) - 120
    whole = np.frompyfunc(lambda x: int((x / fmpq(2) ** power).floor()), 1, 1)(a)
    whole[0] -= whole.sum(axis=0) * has_intercept
    good = Guess(whole, power, coef[0] * int(has_intercept))
    problem = dual_of(X, y, rationals(np.zeros(len(X))), has_intercept)
    outcomes = set()
    for bits in range(0, 100, 2):
        moved = whole.copy()
        moved[:2] += np.array([[2**bits], [-(2**bits)]], object)
        proved = problem.examine(replace(good, whole=moved))[1]
        outcomes.add(proved is None)
        assert proved is None or np.array_equal(proved[1], rounded(coef[int(has_intercept) :]))
    assert outcomes == {False, True}


def test_a_wrong_wide_ridge_fit_is_refused(monkeypatch):
    monkeypatch.setattr(convex, "dual_fit", lambda data, l2: dual.dual_fit(data, 2 * l2))
    X, y, _, _ = drawn(0)
    with pytest.raises(ProofError):
        oracle.ridge(X, y, 1).coef.entries()


@pytest.mark.parametrize("seed", range(6))
def test_dependent_rows_give_the_fit_of_the_normal_equations(seed, monkeypatch):
    X, y, w, intercept = drawn(seed)
    X = np.round(9 * X / abs(X).max()) * (seed != 3) * (seed != 4)
    X[1] = X[0]

    def fields():
        fit = oracle.ols(X, y, weights=w, intercept=intercept)
        return fit.coef, fit.rss, fit.rank, fit.basis

    by_rows = fields()
    monkeypatch.setattr(dual, "FEWEST_COEFFICIENTS", 99)
    assert by_rows == fields()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("l1", "l2", "positive"), [(1, 0, False), (1, 2, False), (0, 0, True)])
def test_working_sets_reach_the_minimum_over_all_columns(seed, l1, l2, positive, monkeypatch):
    X, y, w, intercept = drawn(seed)
    X, y = np.round(9 * X / abs(X).max()) + np.eye(*X.shape), np.round(4 * y)
    options = {"weights": w, "intercept": intercept, "positive": positive}
    whole = oracle.elastic_net(X, y, l1, l2, **options).objective
    monkeypatch.setattr(convex, "FEWEST_TO_SCREEN", 0)
    assert oracle.elastic_net(X, y, l1, l2, **options).objective == whole


class Listed(Rows):
    def __init__(self, table, weighted):
        super().__init__(table.shape[1] - 1 - weighted, 1, weighted)
        self.table = table

    def blocks(self):
        for part in np.array_split(self.table, 2):
            yield [Column([values], [fmpq(1, 10)]) for values in part.T]


@pytest.mark.parametrize("weighted", [False, True])
def test_a_wide_table_in_blocks_is_kept_and_not_summed(weighted):
    table = np.random.default_rng(0).integers(0, 9, (5, 121 + weighted)).astype(float)
    table[2, -1] = 0
    rows, exact = Listed(table, weighted), rationals(table) / 10
    X, y, w = arguments(rows, many=False)
    fit = oracle.ridge(X, y, 2, weights=w, intercept="first")
    w = exact[:, -1] if weighted else None
    assert (
        fit.coef
        == oracle.ridge(exact[:, :120], exact[:, 120], 2, weights=w, intercept="first").coef
    )
    assert "gram" not in vars(rows.sums)
    summed = rows.add_up()
    assert (rows.sums.rows, rows.sums.counted) == (summed.rows, summed.counted)
    assert np.array_equal(rows.sums.gram, summed.gram)
