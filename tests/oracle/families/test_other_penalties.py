"""The ridge bound, the group lasso, SCAD and the bridge, against routes that share no code."""

import itertools
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, ctx, fmpq

from lsqcert import oracle
from lsqcert.oracle import InputError, ProofError, Rational, UndecidedError
from lsqcert.oracle.enclosures import minimisers as curved
from lsqcert.oracle.exact.numbers import rationals
from lsqcert.oracle.families.other_penalties.solve import bridge as bridge_solver
from lsqcert.oracle.families.other_penalties.solve import scad as scad_solver

LINE = [[1, 0], [1, 1], [1, 2]]


def floats(value):
    return np.asarray(value, float)


def small_problems(rng, count, columns=4):
    """Tall and wide, with ties, repeated columns, zero weights and an intercept."""
    for _ in range(count):
        n, p = rng.integers(2, 7), rng.integers(1, columns + 1)
        X, y = rng.integers(-2, 3, (n, p)) * 1.0, rng.integers(-4, 5, n) * 1.0
        if rng.random() < 0.25:
            X[:, -1] = X[:, 0]
        w = np.append(1, rng.integers(0, 3, n - 1))
        intercept = rng.choice(["none", "last"])
        A, b = ((np.sqrt(w) * (v - (intercept == "last") * (w @ v) / w.sum()).T).T for v in (X, y))
        yield X, y, {"weights": w, "intercept": str(intercept)}, A, b


def scad_penalty(t, lam, a):
    middle = (2 * a * lam * t - t * t - lam * lam) / (2 * (a - 1))
    return np.where(t <= lam, lam * t, np.where(t <= a * lam, middle, (a + 1) * lam * lam / 2))


def grid(p, reach=8, points=161):
    return np.array(list(itertools.product(np.linspace(-reach, reach, points), repeat=p)))


@pytest.mark.parametrize("positive", [False, True])
def test_the_ridge_bound_is_feasible_and_no_point_of_the_ball_is_downhill(rng, positive):
    for X, y, options, A, v in small_problems(rng, 120):
        t = rng.choice([0, 0.25, 1, 2, 50])
        fit = oracle.ridge_bound(X, y, t, positive=positive, **options)
        b = floats(fit.coef)[: X.shape[1]]
        pull = A.T @ (v - A @ b)
        assert b @ b <= t * (1 + 1e-14)
        assert not positive or b.min() >= 0
        farthest = np.sqrt(t) * np.linalg.norm(np.maximum(pull, 0) if positive else pull)
        assert b @ pull == pytest.approx(farthest, abs=1e-10)
        assert fit.lam is None or b @ pull == pytest.approx(float(fit.lam) * t, abs=1e-10)


def test_the_ridge_bound_at_its_edges():
    twins = [[1, 1]], [4]
    assert [oracle.ridge_bound(*twins, t).unique for t in (7, 8, 9)] == [True, True, False]
    assert oracle.ridge_bound(*twins, 9).coef == [2, 2]
    assert oracle.ridge_bound(*twins, 8, positive=True).coef == [2, 2]
    assert oracle.ridge_bound(*twins, 0).lam is None
    barely = oracle.ridge_bound(*twins, 8 - Fraction(1, 10**60))
    assert float(barely.lam) == pytest.approx(1e-60 / 8, rel=1e-12, abs=0)


@pytest.mark.parametrize("positive", [False, True])
def test_the_group_lasso_closes_the_duality_gap(rng, positive):
    for X, y, options, A, v in small_problems(rng, 150, columns=5):
        labels, lam = rng.integers(0, 3, X.shape[1]), rng.choice([0.1, 0.5, 1, 2, 4])
        fit = oracle.group_lasso(X, y, labels, lam, positive=positive, **options)
        b, groups = floats(fit.coef)[: X.shape[1]], np.unique(labels)[:, None] == labels
        r, weights = v - A @ b, lam * np.sqrt(groups.sum(axis=1))
        pull = np.maximum(A.T @ r, 0) if positive else A.T @ r
        assert not positive or b.min() >= 0
        assert (np.linalg.norm(groups * pull, axis=1) <= weights + 1e-12).all()
        assert r @ A @ b == pytest.approx(weights @ np.linalg.norm(groups * b, axis=1), abs=1e-11)
        assert float(fit.rss) == pytest.approx(r @ r, abs=1e-11)
        if fit.unique:
            other = oracle.group_lasso(
                X[:, ::-1], y, labels[::-1], lam, positive=positive, **options
            )
            assert floats(other.coef)[: len(b)][::-1].tolist() == b.tolist()


@pytest.mark.parametrize("side", [-1, 0, 1])
@pytest.mark.parametrize("rows", [3, 4])
def test_a_group_exactly_on_an_inner_knot_and_to_either_side(side, rows):
    """At b = (1/3, 1/3, 0, 0) the residual is e₁, and both groups have Xᵀr = (1, 1)."""
    X = np.array([[1, 1, 1, 1], [1, 0, 2, 0], [0, 1, 0, 3], [1, 1, 0, 1]])[:rows]
    y = [Fraction(int(x), 3) + (i == 0) for i, x in enumerate(X[:, 0] + X[:, 1])]
    fit = oracle.group_lasso(X, y, [0, 0, 1, 1], 1 + Fraction(side, 10**50))
    b = floats(fit.coef)
    assert fit.unique
    assert b[:2].tolist() == [1 / 3, 1 / 3]
    assert abs(b[2:]).max() < 1e-45
    assert side or not b[2:].any()


def test_groups_that_can_stand_in_for_each_other_are_not_unique():
    X = np.array(LINE)
    turned = np.hstack([5 * X, X @ [[3, -4], [4, 3]]])
    assert not oracle.group_lasso(turned, [1, 3, 3], [0, 0, 1, 1], 1).unique
    assert oracle.group_lasso(turned, [1, 3, 3], [0, 0, 1, 1], 100).unique
    assert oracle.group_lasso(np.hstack([X, X]), [1, 3, 3], [0, 0, 0, 0], 1).unique
    assert not oracle.group_lasso([[1, 1]], [3], [0, 1], 1).unique


@pytest.mark.parametrize(("y", "unique"), [([3, 3], False), ([3, -3], False), ([3, 1], True)])
def test_a_group_on_its_knot_beside_copies_of_its_columns(y, unique):
    fit = oracle.group_lasso(np.tile(np.eye(2), 2), y, [0, 0, 1, 2], 1)
    assert fit.unique == unique
    assert fit.fitted == y - np.sign(y)


def test_an_answer_halfway_between_two_floats_is_still_rounded():
    lam = 0.3
    fit = oracle.group_lasso(np.eye(4), [1, 1, 1, 2], [0, 0, 1, 2], lam)
    assert floats(fit.coef).tolist() == [1 - lam, 1 - lam, 1 - lam, 2 - lam]


def test_enclosures_tighten_on_demand():
    with mpmath.workdps(320):
        group = oracle.group_lasso(np.eye(2), [2, 0], [0, 0], "1/3").coef[0]
        assert abs(group.mpmath(300) - (2 - mpmath.sqrt(2) / 3)) < mpmath.mpf(10) ** -299
        bridge = oracle.bridge([1], [4], "1/7", "2/3").coef[0].mpmath(300)
        assert abs(bridge + 2 / mpmath.cbrt(bridge) / 21 - 4) < mpmath.mpf(10) ** -299
        bound = oracle.ridge_bound([[1, 1]], [4], "2/3").coef[1]
        assert abs(bound.mpmath(300) - 1 / mpmath.sqrt(3)) < mpmath.mpf(10) ** -299


def test_no_point_of_a_grid_is_below_scad(rng):
    points = {p: grid(p) for p in (1, 2)}
    for X, y, options, A, v in small_problems(rng, 80, columns=2):
        lam, a, scale = rng.choice([0.5, 1, 2]), rng.choice([2.5, 3, 3.7]), rng.choice([0.25, 1])
        fit = oracle.scad(scale * X, y, lam, a, **options)
        B = np.vstack([floats(fit.coef)[: X.shape[1]], points[X.shape[1]]])
        values = ((v - scale * B @ A.T) ** 2).sum(axis=1) / 2 + scad_penalty(abs(B), lam, a).sum(1)
        assert fit.is_global
        assert values[0] <= values.min() + 1e-12
        level = B[values <= values[0] + 1e-12]
        assert not fit.unique or np.ptp(level, axis=0).max() < 1e-5


def test_a_local_scad_fit_is_a_local_minimiser_and_no_lower_than_the_global_one(rng):
    higher = 0
    for X, y, options, A, v in small_problems(rng, 60):
        fits = [oracle.scad(X / 4, y, 0.5, 3, optimum=o, **options) for o in ("local", "global")]
        local, best = (floats(fit.coef)[: X.shape[1]] for fit in fits)
        steps = 1e-4 * rng.normal(size=(200, len(best))) * rng.integers(0, 2, (200, len(best)))
        B = np.vstack([best, local, local + steps])
        values = ((v - B @ A.T / 4) ** 2).sum(axis=1) / 2 + scad_penalty(abs(B), 0.5, 3).sum(1)
        assert values[0] - 1e-12 <= values[1] <= values[2:].min() + 1e-12
        if values[1] > values[0] + 1e-9:
            higher += 1
            assert not fits[0].is_global
    assert higher


def test_scad_says_when_two_minima_are_level():
    assert not oracle.scad([["1/2"]], [2], 1, 3).unique  # f(0) = f(4)
    assert not oracle.scad([[1, 1]], [9], 1, 3).unique


@pytest.mark.parametrize("q", [0.3, 0.5, 1, 1.01, 1.5, 2, 3.5])
def test_the_bridge_is_no_higher_than_its_neighbours_or_a_grid(rng, q):
    points = {p: grid(p) for p in (1, 2)}
    for X, y, options, A, v in small_problems(rng, 40, columns=3):
        lam, positive, p = rng.choice([0.1, 1, 3, 30]), rng.random() < 0.3, X.shape[1]
        fit = oracle.bridge(X, y, lam, q, positive=positive, **options)
        b = floats(fit.coef)[:p]
        rivals = [b + 1e-5 * rng.normal(size=(100, p)) * rng.integers(0, 2, (100, p))]
        B = np.vstack([b, *rivals, *([points[p]] if fit.is_global and p < 3 else [])])
        B = abs(B) if positive else B
        values = ((v - B @ A.T) ** 2).sum(axis=1) / 2 + lam * (abs(B) ** q).sum(axis=1)
        assert values[0] <= values.min() + 1e-12
        assert B[0].tolist() == b.tolist()
        assert fit.is_global or (q < 1 and p > 1)


def test_the_bridge_jumps_exactly_at_its_threshold():
    below, at, above = (
        oracle.bridge([1], [Fraction(3, 2) + Fraction(side, 10**40)], 1, "1/2")
        for side in (-1, 0, 1)
    )
    assert (below.coef, below.unique, at.unique, above.unique) == ([0], True, False, True)
    assert floats(above.coef) == [1]


@pytest.mark.parametrize(
    ("solve", "extra"),
    [
        (oracle.ridge_bound, lambda lam: (1 / (lam + 1e-9),)),
        (oracle.group_lasso, lambda lam: ([0, 0, 1], lam)),
        (oracle.scad, lambda lam: (lam, 3)),
        (oracle.bridge, lambda lam: (lam, 1.5)),
        (oracle.bridge, lambda lam: (lam, 0.5)),
    ],
)
def test_no_penalty_is_least_squares_and_outputs_are_fitted_alone(rng, solve, extra):
    X, Y = rng.normal(size=(6, 3)), rng.normal(size=(6, 2))
    together = floats(solve(X, Y, *extra(0.3), intercept="first").coef)
    for k, y in enumerate(Y.T):
        assert (floats(solve(X, y, *extra(0.3), intercept="first").coef) == together[:, k]).all()
    X[:, 2] = X[:, 0]
    free = solve(X, Y, *extra(0))
    assert (free.coef, free.unique, free.rank) == (oracle.ols(X, Y).coef, False, 2)


def test_past_the_largest_penalty_the_slopes_are_exactly_zero():
    for fit in (
        oracle.group_lasso(LINE, [0, 1, 0], [0, 0], 1),  # on the knot
        oracle.scad(LINE, [0, 1, 0], 1, 4),
        oracle.bridge(LINE, [0, 1, 0], 9, 0.5),
    ):
        assert isinstance(fit.coef, Rational)
        assert (fit.coef, fit.unique) == ([0, 0], True)


@pytest.mark.parametrize(
    ("enclose", "root"),
    [
        (
            lambda G, c, b: curved.enclose_group_lasso(G, c, [np.arange(2)], fmpq(1), False, b),
            [1, 1],
        ),
        (lambda G, c, b: curved.enclose_bridge(G, c, fmpq(1, 3), fmpq(3), False, b), [1, 1]),
        (lambda G, c, b: curved.enclose_bridge(G, c, fmpq(2), fmpq(1, 2), False, b), [1, 1]),
        (lambda G, c, b: curved.enclose_ridge_bound(G, c, fmpq(2), False, b), [1, 1, 1]),
    ],
)
def test_a_checker_encloses_the_true_root_or_nothing(enclose, root):
    G, c = rationals(np.array([[6.0, 3], [3, 5]])), rationals(np.array([10.0, 9]))
    with ctx.workprec(256):
        for j in range(len(root)):
            point = np.array([arb(x) for x in root])
            point[j] += arb(2) ** -200
            assert all(ball.contains(1) for ball in enclose(G, c, point))
            point[j] += arb(2) ** -100
            with pytest.raises(UndecidedError):
                enclose(G, c, point)


def test_the_checkers_refuse_a_maximum_and_a_group_left_out():
    one, half = rationals(np.ones((1, 1))), fmpq(1, 2)
    with ctx.workprec(256):
        with pytest.raises(UndecidedError):  # 1/16 + 1/(2·√(1/16)) = 33/16
            curved.enclose_bridge(
                one, one[0] * 33 / 16, fmpq(1), half, False, np.array([arb(1) / 16])
            )
        G, c, groups = rationals(np.eye(2)), rationals(np.array([3.0, 2])), list(np.c_[0:2])
        with pytest.raises(UndecidedError):
            curved.enclose_group_lasso(G, c, groups, fmpq(1), False, np.array([arb(2), arb(0)]))


@pytest.mark.parametrize("wrong", [2, 4 + fmpq(1, 10**30)])
def test_a_local_maximum_of_scad_is_refused(wrong, forged):
    fit = oracle.scad([["1/2"]], [2], 1, 3)
    assert forged(fit, coef=Rational([fmpq(4)])).coef == [4]
    with pytest.raises(ProofError):
        _ = forged(fit, coef=Rational([fmpq(wrong)])).coef


def test_a_faulty_search_for_scad_gives_no_answer(monkeypatch):
    monkeypatch.setattr(scad_solver, "_stationary_points", lambda *_: [])
    with pytest.raises(ProofError):
        _ = oracle.scad([["1/2"]], [3], 1, 3).coef  # zero is a local minimiser only


@pytest.mark.parametrize(
    ("name", "wrong", "X"), [("_margin", -1, [[1], [0]]), ("_stays_zero", True, [[1, 1], [0, 1]])]
)
def test_a_faulty_threshold_for_the_bridge_gives_no_answer(name, wrong, X, monkeypatch):
    monkeypatch.setattr(bridge_solver, name, lambda *_: wrong)
    with pytest.raises(ProofError):
        repr(oracle.bridge(X, [9, 1], 1, 0.5))


@pytest.mark.parametrize("positive", [False, True])
@pytest.mark.parametrize(
    ("columns", "groups"),
    [
        ([0, 1, 0, 1, 2, 3], [0, 0, 1, 2, 3, 3]),
        ([0, 1, 0, 2, 3, 1, 3, 2], [0, 0, 1, 1, 2, 2, 3, 3]),
        ([0, 0, 0, 1, 2], [0, 0, 1, 2, 2]),
        ([0, 1, 0, 2, 1, 2], [0, 0, 1, 1, 2, 3]),
    ],
)
def test_groups_that_share_duplicated_columns(columns, groups, positive, rng):
    members = np.unique(groups)[:, None] == groups
    for _ in range(4):
        X = rng.normal(size=(9, 4))
        X, y = X[:, columns], X @ rng.uniform(1, 3, 4) + rng.normal(size=9)
        fit = oracle.group_lasso(X, y, groups, 0.5, positive=positive)
        b, weights = floats(fit.coef), 0.5 * np.sqrt(members.sum(axis=1))
        pull = X.T @ (y - X @ b)
        assert (np.linalg.norm(members * pull, axis=1) <= weights + 1e-11).all()
        assert pull @ b == pytest.approx(weights @ np.linalg.norm(members * b, axis=1), abs=1e-10)
        assert fit.is_global
        assert not fit.unique


def test_groups_that_tie_only_on_these_data():
    X = [[-2, -2, 2, -2, -2], [2, -1, 2, -1, 2]]
    assert not oracle.group_lasso(X, [-4, 2], [0, 0, 1, 1, 2], 2).unique
    held = oracle.group_lasso([[1, 0, 1, 0], [0, 1, 0, 2]], [3, -1], [0, 0, 1, 1], 1, positive=True)
    assert floats(held.fitted) == pytest.approx([3 - 2**0.5, 0])
    assert not held.unique


def test_scad_on_many_columns_with_a_duplicate():
    X = 2 * np.eye(7) + np.eye(7, k=1) / 8
    y = X @ [0.75, 2.25, 5, 5, 5, 5, 5]
    twice, once = oracle.scad(np.c_[X, X[:, 0]], y, 1, 3), oracle.scad(X, y, 1, 3)
    assert twice.fitted == once.fitted
    assert not twice.unique


def test_a_problem_too_large_to_prove_is_refused(rng):
    X, y = rng.normal(size=(9, 7)) / 10, rng.normal(size=9)
    assert not oracle.scad(X, y, 0.05, 3).is_global
    assert oracle.scad(1000 * X, y, 0.05, 3, optimum="global").is_global  # convex
    with pytest.raises(InputError, match="at most 6"):
        oracle.scad(X, y, 0.05, 3, optimum="global")
    with pytest.raises(InputError, match="only on orthogonal columns"):
        oracle.bridge(X, y, 0.05, 0.5, optimum="global")
    with pytest.raises(InputError, match="the limit is 100"):
        oracle.ridge_bound(np.ones((1, 101)), [1], 1)


@pytest.mark.parametrize(
    ("solve", "extra", "message"),
    [
        (oracle.ridge_bound, (-1,), "t is negative"),
        (oracle.group_lasso, ([0], 1), "2 columns but groups has shape"),
        (oracle.group_lasso, ([0, np.nan], 1), r"groups\[1\]"),
        (oracle.group_lasso, ([0, 1], -1), "lam is negative"),
        (oracle.scad, (1, 2), "a must be above 2"),
        (oracle.bridge, (1, 0), "q must be above 0"),
        (oracle.bridge, (1, 33), "at most 32"),
    ],
)
def test_bad_input_is_named(solve, extra, message):
    with pytest.raises(InputError, match=message):
        solve(LINE, [1, 2, 2], *extra)


@pytest.mark.parametrize("container", [list, np.array])
def test_groups_may_have_names(container):
    fit = oracle.group_lasso(np.eye(3), [3, 1, 3], container(["site", "age", "site"]), 2)
    assert np.asarray(fit.coef, float).tolist() == [1, 0, 1]
