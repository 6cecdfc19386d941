"""Floats that are proved from the rows are those of the fractions, and no others pass."""

import gc
import weakref
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq

from lsqcert import InputError, oracle
from lsqcert.oracle import ProofError
from lsqcert.oracle.algorithms import nearest
from lsqcert.oracle.algorithms.convex import convex_fit
from lsqcert.oracle.enclosures import nearest as proofs
from lsqcert.oracle.exact.linalg import entries, solve
from lsqcert.oracle.exact.numbers import rationals
from lsqcert.oracle.exact.rounding import rounded
from lsqcert.oracle.rows.data import Data
from lsqcert.oracle.rows.gram import float_gram
from lsqcert.oracle.rows.terms import Terms


def problem(seed, outputs=2):
    """Any condition up to 10⁵, in one block or several, with unlike units and heavy tails."""
    rng = np.random.default_rng(seed)
    n, p = rng.choice([9, 200, 1024, 2500]), rng.integers(1, 8)
    X = rng.standard_t(rng.choice([1, 30]), (n, p)) * np.logspace(0, -rng.uniform(0, 5), p)
    X = X @ np.linalg.qr(rng.normal(size=(p, p)))[0]
    Y = X @ rng.normal(size=(p, outputs)) + rng.normal(size=(n, outputs)) * rng.choice([1e-6, 1])
    w = rng.uniform(0, 7, n) * (rng.random(n) < 0.9) if seed % 2 else None
    units = 10.0 ** rng.integers(-20, 20, p) if outputs > 1 else 1
    return Data.read(X * units, Y, w, ("none", "first", "last")[seed % 3])


def penalty_of(data, l1=0, l2=0, positive=False):
    slopes = np.zeros(data.shape[0], bool)
    slopes[data.slopes] = True
    return proofs.Penalty(slopes, fmpq(l1), fmpq(l2), positive)


def accepted(data, coef, penalty=None):
    """Ask the checker, with as good an inverse as floats give."""
    table, active = proofs.table_of(data.columns, data.weights), np.flatnonzero(coef.any(axis=1))
    active = active if penalty else np.arange(len(coef))
    shift = np.zeros(len(coef)) if penalty is None else float(penalty.l2) * penalty.slopes
    shift = shift[active] * table.scales[active] ** 2 * table.weight_scale
    inverse = np.linalg.pinv(table.gram[np.ix_(active, active)] + np.diag(shift))
    return proofs.is_nearest(table, coef, inverse, penalty)


def neighbours(coef):
    for index in np.ndindex(coef.shape):
        for way in (-np.inf, np.inf):
            other = coef.copy()
            other[index] = np.nextafter(coef[index], way)
            yield other


def test_least_squares():
    proved = 0
    for data in map(problem, range(40)):
        q = data.shape[0]
        exact = rounded(solve(data.gram[:q, :q], data.gram[:q, q:]))
        if (floats := nearest.nearest_fit(data)) is not None:
            proved += 1
            assert floats.coef.tobytes() == exact.tobytes()
        assert not any(accepted(data, other) for other in neighbours(exact))
    assert 10 < proved < 40


@pytest.mark.parametrize(
    ("l1", "l2", "positive"),
    [(1, 0, False), (1, 1, False), (0, 1, False), (0, 0, True), (1, 1, True)],
)
def test_penalties(l1, l2, positive):
    proved = 0
    for data in (problem(seed, outputs=1) for seed in range(20)):
        size = abs(data.moments.xy).max() / 7
        terms = l1 * size, l2 * size / 3, positive
        exact = np.asarray(convex_fit(data, Terms.even(data, *terms)).coef)
        penalty = penalty_of(data, *terms)
        if (floats := nearest.nearest_fit(data, penalty)) is not None:
            proved += 1
            assert floats.coef.tobytes() == exact.tobytes()
        with np.errstate(all="ignore"):
            assert not any(accepted(data, other, penalty) for other in neighbours(exact))
    assert proved > 10


def test_a_fit_on_the_wrong_columns_is_refused():
    data = Data.read([[1, 0], [0, 1]], [3, -1])
    both = np.array([[3.0], [-1]])
    assert accepted(data, both * [[0.5], [0]], penalty_of(data, fmpq(3, 2)))
    assert not accepted(data, np.array([[2.0], [0]]), penalty_of(data, 1 - fmpq(1, 2**70)))
    assert not accepted(data, both.clip(0))
    assert accepted(data, both.clip(0), penalty_of(data, positive=True))
    assert accepted(data, both)
    assert not accepted(data, both, penalty_of(data, positive=True))


@pytest.mark.parametrize("inverse", [np.zeros((2, 2)), np.eye(2), np.full((2, 2), np.nan)])
def test_one_of_many_minimisers_is_refused(inverse):
    table = proofs.table_of(np.array([[1.0, 2], [1, 2], [2, 4]]), None)
    assert not proofs.is_nearest(table, np.ones((2, 1)), inverse)


@pytest.mark.parametrize("hair", [0, 2.0**-60, -(2.0**-60), 2.0**-100, -(2.0**-100), 2.0**-300])
def test_a_mean_beside_a_tie(hair):
    y = np.array([4, 2.0**-51, hair, 0]).repeat(512)
    mean = float(sum(map(Fraction, y)) / len(y))
    assert float(oracle.ols(np.ones(len(y)), y).coef) == mean
    data = Data.read(np.ones(len(y)), y)
    assert not any(accepted(data, other) for other in neighbours(np.array([[mean]])))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", [(2, 1), (3, 1024), (63, 1024), (64, 30), (5, 3000), (130, 70)])
@pytest.mark.parametrize("alike", [False, True])
def test_the_bounds_on_the_gradient_and_the_gram_matrix(shape, weighted, alike, rng):
    """With entries of one sign and size, sums grow as fast as they can and errors do not cancel."""
    for _ in range(3):
        draw = (lambda *s: np.full(s, rng.uniform(0.9, 1))) if alike else rng.standard_normal
        columns = draw(*shape) if alike else draw(shape)
        w = abs(draw(shape[1])) if weighted else None
        V = (draw(shape[0]) / shape[0])[:, None]
        V /= max(1, 1.01 * abs(V).sum())
        table = proofs.table_of(columns, w)
        scales = rationals(table.scales)
        exact = entries(float_gram(columns, table.weights)) * scales * scales[:, None]
        assert abs(exact - rationals(table.gram)).max() <= rationals(np.array(table.gram_error))
        terms, error = proofs._gradient(table, np.arange(shape[0]), V)
        miss = rationals(terms).sum(axis=0) - exact.dot(rationals(V))
        assert float(abs(miss).max()) <= error < 2.0**-76


def test_awkward_floats_are_proved_or_left_alone(awkward):
    data = Data.read(awkward(40, 3), awkward(40, 1))
    with np.errstate(all="raise"):
        floats = nearest.nearest_fit(data)
    exact = rounded(solve(data.gram[:3, :3], data.gram[:3, 3:]))
    assert floats is None or floats.coef.tobytes() == exact.tobytes()


@pytest.mark.parametrize(
    ("name", "args"),
    [("ols", ()), ("nnls", ()), ("ridge", ("0.1",)), ("lasso", (40,)), ("elastic_net", (40, 3))],
)
def test_floats_need_no_gram_matrix_and_the_fractions_follow(name, args, rng):
    X, y = rng.normal(size=(300, 9)), rng.normal(size=300)
    fit = getattr(oracle, name)(X, y := y + X[:, 0], *args, intercept="first")
    floats = np.asarray(fit.coef)
    assert "gram_matrix" not in vars(fit.data)
    exact = getattr(oracle, name)(rationals(X), y, *args, intercept="first")
    assert floats.tobytes() == rounded(exact.coef.entries()).tobytes()
    assert np.array_equal(np.asarray(fit.coef, np.float32), np.asarray(exact.coef, np.float32))
    assert (fit.coef, fit.rss, fit.rank) == (exact.coef, exact.rss, exact.rank)


def test_a_faulty_solver_costs_only_time(monkeypatch, rng):
    X, y = rng.normal(size=(300, 9)), rng.normal(size=300)
    right, gradient = np.asarray(oracle.ols(X, y).coef), nearest._gradient
    monkeypatch.setattr(nearest, "_gradient", lambda *args: (gradient(*args)[0], 1e-15))
    fit = oracle.ols(X, y)
    assert "gram_matrix" in vars(fit.data)
    assert np.array_equal(np.asarray(fit.coef), right)


@pytest.mark.parametrize(
    "fault",
    [
        lambda data, penalty: (data, None),
        lambda data, penalty: (data, replace(penalty, l1=penalty.l1 + fmpq(1, 10**40))),
        lambda data, penalty: (data, replace(penalty, l1=fmpq(3), l2=fmpq(40))),
        lambda data, penalty: (data, replace(penalty, positive=True)),
        lambda data, penalty: (data, replace(penalty, slopes=penalty.slopes | True)),
        lambda data, penalty: (replace(data, weights=None), penalty),
        lambda data, penalty: (replace(data, weights=data.weights**2), penalty),
        *(
            lambda data, penalty, j=j: (
                replace(data, columns=data.columns * (1 + np.eye(11)[:, [j]])),
                penalty,
            )
            for j in (0, 1, 10)
        ),
    ],
)
def test_floats_proved_for_another_problem_are_refused(fault, monkeypatch, rng):
    X, w, right = rng.normal(size=(300, 9)), rng.random(300), nearest.nearest_fit
    solver = "lsqcert.oracle.families.penalised.solve.nearest_fit"
    monkeypatch.setattr(solver, lambda *args: right(*fault(*args)))
    fit = oracle.elastic_net(X, X[:, 0] + 5 + w, 40, 3, weights=w, intercept="first")
    with pytest.raises(ProofError, match="the floats are proved for"):
        np.asarray(fit.coef)


def test_wls_needs_weights():
    with pytest.raises(InputError, match="w is None"):
        oracle.wls([1, 2], [1, 2], None)


@pytest.mark.parametrize(
    "solve", [oracle.ols, oracle.nnls, lambda X, y: oracle.lasso(X, y, 3, intercept="first")]
)
def test_a_fit_frees_its_copy_of_the_data_without_the_collector(solve, rng):
    X = rng.normal(size=(300, 9))
    gc.disable()
    try:
        fit = solve(X, X.sum(axis=1) + rng.normal(size=300))
        copy, coef = weakref.ref(fit.data.columns), fit.coef
        del fit
        assert np.asarray(coef, float).shape == coef.shape
        del coef
        assert copy() is None
    finally:
        gc.enable()
