"""The routes that only larger problems take give the answers of the plain one."""

import numpy as np
import pytest
from flint import arb_mat, ctx, fmpq

from lsqcert import InputError, oracle
from lsqcert.oracle import ProofError
from lsqcert.oracle.algorithms import dual
from lsqcert.oracle.algorithms.refinement import enclose_inverse
from lsqcert.oracle.enclosures.linear import solution_error
from lsqcert.oracle.exact.numbers import array
from lsqcert.oracle.families.inference import solve as inference
from lsqcert.oracle.families.least_squares import solve as least_squares
from lsqcert.oracle.rows.bulk import bulk_array

STATISTICS = "coef", "rss", "sigma2", "r2", "adj_r2", "f", "stderr", "t", "p", "ci"


def regression(rng, kind):
    X = rng.integers(-9, 9, (40, 17)) * 1.0
    y = X @ rng.integers(-2, 3, 17) + (kind != "perfect") * rng.normal(size=40)
    if kind == "a zero":
        X[:, 0], X[:2], y[:2] = 0, np.eye(1, 17) * [[1], [-1]], 1
    if kind == "ill conditioned":
        X[:, 0] = X[:, 1] + 1e-13 * X[:, 0]
    return X * np.logspace(-80, 80, 17) if kind == "units" else X, y


@pytest.mark.parametrize("kind", ["plain", "perfect", "a zero", "ill conditioned", "units"])
def test_statistics_from_balls_are_those_from_fractions(kind, rng, monkeypatch):
    def floats():
        fit = oracle.ols_inference(X, y, intercept="last")
        fields = (getattr(fit, name) for name in STATISTICS)
        return [None if field is None else np.asarray(field).tolist() for field in fields]

    X, y = regression(rng, kind)
    with monkeypatch.context() as patch:
        patch.setattr(inference, "solve", None)  # the exact inverse
        from_balls = floats()
    monkeypatch.setattr(inference, "FEWEST_TO_ENCLOSE", 99)
    monkeypatch.setattr(least_squares, "FEWEST_TO_ENCLOSE", 99)
    assert from_balls == floats()


@pytest.mark.parametrize("bits", [2, 30, 200])
@pytest.mark.parametrize("kind", ["plain", "ill conditioned", "units"])
def test_the_balls_hold_the_fractions(kind, bits, rng):
    fit = oracle.ols_inference(*regression(rng, kind))
    with ctx.workprec(bits):
        balls = enclose_inverse(fit.data.gram)
    assert balls or (kind == "ill conditioned" and bits < 200)
    exact = [*fit.unscaled.entries().diagonal(), *fit.coef.entries(), fit.rss.entries().item()]
    for ball, value in zip(np.hstack(balls), exact, strict=True) if balls else ():
        assert abs(ball.mid().fmpq() - value) <= ball.rad().fmpq()


def test_an_ill_conditioned_fit_is_rounded_from_balls(rng, monkeypatch):
    X, y = regression(rng, "ill conditioned")
    exact = oracle.ols(X, y)
    monkeypatch.setattr(least_squares, "FEWEST_FOR_BALLS", 8)
    fit = oracle.ols(X, y)
    for value, due in (fit.coef, exact.coef), (fit.rss, exact.rss):
        low, high = value.bounds
        assert np.all(
            (low <= due.entries()) & (due.entries() <= high) & (high - low < fmpq(1, 10**40))
        )
    X[:, 0] = X[:, 1]
    assert oracle.ols(X, y).rank == 16


def test_the_bound_on_a_wrong_inverse():
    A, right = arb_mat([[2, 0], [0, 4]]), arb_mat([[1, 0, 2], [0, 1, 4]])
    assert 2**-7 <= solution_error(A, right, arb_mat([[0.5, 0, 1 + 2**-7], [0, 0.25, 1]])) < 0.05
    assert solution_error(A, right, arb_mat([[0.5, 0, 1], [0, 0, 1]])) is None
    assert solution_error(A, right, arb_mat([[0.5, 0, 1], [0, 0.25, float("nan")]])) is None


@pytest.mark.parametrize("intercept", ["none", "first", "last"])
@pytest.mark.parametrize("rows", [1, 6])
def test_wide_data(intercept, rows, rng, monkeypatch):
    X, Y, w = rng.normal(size=(rows, 17)), rng.normal(size=(rows, 2)), [1, 0, 2, 3, 4, 5][:rows]
    fit = oracle.ols(X, Y, weights=w, intercept=intercept)
    assert least_squares.from_gram(fit.data).multipliers is not None
    monkeypatch.setattr(dual, "FEWEST_COEFFICIENTS", 99)
    plain = oracle.ols(X, Y, weights=w, intercept=intercept)
    for name in "coef", "rss", "rank", "basis", "kernel", "unique", "fitted":
        assert getattr(fit, name) == getattr(plain, name)


def test_wide_data_that_come_in_blocks(rng):
    dask = pytest.importorskip("dask.array")
    X, y, w = rng.normal(size=(5, 17)), rng.normal(size=5), np.array([1, 0, 2, 3, 4])
    fit = oracle.ols_inference(dask.from_array(X, 2), y, weights=w, intercept="first")
    assert least_squares.from_gram(fit.data).multipliers is not None
    assert (fit.coef, fit.df) == (oracle.ols(X, y, weights=w, intercept="first").coef, 0)


def test_wide_data_with_dependent_rows_or_leading_columns(rng, plain):
    X, y = rng.normal(size=(3, 16)), rng.normal(size=3)
    for design, basis in (X[[0, 1, 1]], (0, 1)), (X * (np.arange(16) != 1), (0, 2, 3)):
        fit = oracle.ols(design, y)
        assert fit.basis == basis
        assert np.array_equal(plain.fractions(fit.coef), plain.coef(design, y))


def test_a_longer_interpolant_gives_no_answer(rng, monkeypatch):
    X, product = rng.normal(size=(2, 16)) * (np.arange(16) < 15), dual.product
    nudge = np.eye(16, 1, -15, dtype=object) * fmpq(1, 10**99)
    monkeypatch.setattr(dual, "product", lambda a, b: product(a, b) + nudge)
    with pytest.raises(ProofError, match="span of the rows"):
        _ = oracle.ols(X, [1, 2]).coef


@pytest.mark.parametrize(
    "values",
    [
        np.array([["-0.50", "7"], ["-0", "0012.3400000000000000000000001"]]).T,
        np.array(["1.5", "2e3", "1/3", " 4", ".5", "5.", "+6"]),
        np.array("2.5"),
        np.array([[-(2**63), 1], [3, 2**53 + 1]]).T,
        np.array([2**64 - 1, 0], np.uint64),
        np.array([2**53, -(2**53)]),
    ],
)
def test_arrays_that_are_read_in_bulk(values):
    got, due = bulk_array("X", values), array("X", values)
    assert (got.dtype, got.tolist()) == (due.dtype, due.tolist())


@pytest.mark.parametrize("cells", [["1 2", "3"], ["1 2", ""], ["", "1"], ["1.2.3"], ["1_0"], ["٣"]])
def test_text_that_is_no_number_is_still_refused(cells):
    with pytest.raises(InputError, match=r"X\[0\]"):
        bulk_array("X", np.array(cells))


def test_too_many_outputs_are_refused_before_they_are_read():
    with pytest.raises(InputError, match="2002 columns"):
        oracle.ols(np.ones((3, 2)), np.full((3, 2000), np.nan))
