"""Selection and stagewise, against the textbook and every sequence of tied steps."""

import itertools
from fractions import Fraction

import numpy as np
import pytest

from lsqcert import oracle
from lsqcert.oracle import InputError, ProofError, UndecidedError, textbook
from lsqcert.oracle.families.selection.solve import subsets

GREEDY_TRAP = [[1, 0, 1], [0, 1, 1], [0, 0, 1]], [3, 4, 1]


class Problem:
    """Small whole numbers, so that ties, dependent columns and wide designs are common."""

    def __init__(self, plain, seed):
        rng = np.random.default_rng(seed)
        n, self.p = rng.integers(2, 9), int(rng.integers(1, 5))
        X, y = rng.integers(-1, 2, (n, self.p)), rng.integers(-2, 3, n)
        w = np.r_[1, rng.integers(0, 3, n - 1)] if seed % 2 else np.ones(n, int)
        intercept = ("none", "first", "last")[seed % 3]
        self.data, self.options = (X, y), {"weights": w, "intercept": intercept}
        self.slopes = slice(int(intercept == "first"), int(intercept == "first") + self.p)
        self.X, self.y, self.w = map(plain.fractions, (X, y, w))
        if intercept != "none":
            self.X, self.y = (a - self.w @ a / self.w.sum() for a in (self.X, self.y))

    def stagewise(self, b, eps, steps):
        inner, squares = self.w * (self.y - self.X @ b) @ self.X, self.w @ self.X**2
        if not (steps and any(inner)):
            return {tuple(b)}
        found = set()
        for j in least(np.flatnonzero(squares), lambda j: -(inner[j] ** 2) / squares[j]):
            moved = b.copy()
            moved[j] += inner[j] / squares[j] if eps is None else eps * np.sign(inner[j])
            found |= self.stagewise(moved, eps, steps - 1)
        return found

    def agrees(self, answer, name, *arguments):
        due = getattr(textbook, name)(*self.data, *arguments, **self.options)
        assert (answer.subsets, answer.unique, answer.rank) == (due.subsets, due.unique, due.rank)
        assert answer.subset in due.subsets
        assert answer.coef == due.coef or not due.unique


def least(items, key):
    return [item for item in items if key(item) == min(map(key, items))]


@pytest.fixture(params=range(48))
def small(request, plain):
    return Problem(plain, request.param)


def test_best_subset_finds_every_optimum(small):
    for k, answer in enumerate(oracle.best_subsets(*small.data, **small.options)):
        small.agrees(answer, "best_subset", k)


def test_stepwise_searches_follow_every_tie(small):
    small.agrees(oracle.stepwise(*small.data, **small.options), "stepwise")
    for name, k in itertools.product(["forward_stepwise", "backward_stepwise"], range(small.p + 1)):
        small.agrees(getattr(oracle, name)(*small.data, k, **small.options), name, k)


@pytest.mark.parametrize("eps", [None, Fraction(1, 2)])
def test_stagewise_follows_every_tie(small, plain, eps):
    solve = oracle.incremental_stagewise if eps else oracle.forward_stagewise
    answer = solve(*small.data, *[eps] * bool(eps), 4, **small.options)
    expected = small.stagewise(plain.fractions(np.zeros(small.p)), eps, 4)
    assert tuple(plain.fractions(answer.coef)[small.slopes]) in expected
    assert answer.unique == (len(expected) == 1)


def test_pruning_loses_no_subset_of_correlated_columns(rng):
    X, y = rng.normal(size=(14, 9)) + 2 * rng.normal(size=(14, 1)), rng.normal(size=14)
    for k, answer in enumerate(oracle.best_subsets(X, y)[1:], 1):
        choices = itertools.combinations(range(9), k)
        assert answer.subset == min(choices, key=lambda s: np.linalg.lstsq(X[:, s], y)[1][0])


def test_a_tie_too_close_for_floats_is_decided():
    y = [1, 1 + Fraction(1, 10**40)]
    assert oracle.best_subset(np.eye(2), y, 1).subsets == ((1,),)
    assert oracle.forward_stagewise(np.eye(2), y, 1).columns == (1,)


@pytest.mark.parametrize(("last_digits", "subset"), [("1", ()), ("2", (0,))])
def test_aic_is_decided_past_double_precision(last_digits, subset):
    # With two rows the column enters if 1 + w > e = 2.71828 18284 59045 23536 02874 71...
    w = ["1.7182818284590452353602874" + "7" + last_digits, 1]
    assert oracle.stepwise([1, 0], [1, 1], weights=w).subset == subset


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("best_subset", [2]), ("stepwise", []), ("incremental_stagewise", [0.25, 5])],
)
def test_each_output_is_fitted_alone(name, arguments, rng):
    X, Y, solve = rng.normal(size=(9, 4)), rng.normal(size=(9, 3)), getattr(oracle, name)
    together = solve(X, Y, *arguments, intercept="last").coef
    for i, y in enumerate(Y.T):
        assert together[:, i] == solve(X, y, *arguments, intercept="last").coef


def test_stagewise_converges_to_least_squares(rng):
    X, y = rng.normal(size=(12, 3)), rng.normal(size=12)
    end = np.asarray(oracle.forward_stagewise(X, y, 60).coef)
    assert abs(end - np.asarray(oracle.ols(X, y).coef)).max() < 1e-12


def test_too_many_ties_still_leave_one_proven_answer(monkeypatch):
    monkeypatch.setattr(subsets, "MAX_STATES", 100)
    answer = oracle.best_subset(np.eye(20), np.eye(20)[7], 10)
    assert answer.coef == np.eye(20)[7]
    with pytest.raises(UndecidedError, match="100 fits"):
        _ = answer.subsets


TIED = np.eye(3), [3, 2, -2]


@pytest.mark.parametrize(
    ("name", "problem", "field", "wrong"),
    [
        ("best_subset", (*GREEDY_TRAP, 2), "subset", (1, 2)),
        ("best_subset", (*GREEDY_TRAP, 2), "subset", (0, 1, 2)),
        ("forward_stepwise", (*GREEDY_TRAP, 2), "subset", (0, 1)),
        ("backward_stepwise", (*GREEDY_TRAP, 1), "subset", (2,)),
        ("stepwise", GREEDY_TRAP, "subset", ()),
        ("best_subset", (*TIED, 2), "subsets", ((0, 1),)),
        ("forward_stepwise", (*TIED, 2), "subsets", ((0, 1),)),
    ],
)
def test_the_checker_refuses_wrong_choices(name, problem, field, wrong, forged):
    with pytest.raises(ProofError):
        getattr(forged(getattr(oracle, name)(*problem), **{field: wrong}), field)


@pytest.mark.parametrize(
    ("steps", "columns", "coef"), [(1, (0,), [1, 0]), (2, (1,), [0, 1.5]), (1, (1,), [0, 3])]
)
def test_the_stagewise_checker_refuses_wrong_steps(steps, columns, coef, forged):
    answer = oracle.forward_stagewise([[1, 1], [0, 1]], [1, 2], steps)
    with pytest.raises(ProofError):
        _ = forged(answer, columns=columns, coef=oracle.Rational(np.array(coef, float))).coef


@pytest.mark.parametrize(
    ("name", "p", "arguments", "message"),
    [
        ("best_subset", 3, [4], "k must be a whole number from 0 to 3"),
        ("forward_stepwise", 3, [1.5], "k must be a whole number"),
        ("backward_stepwise", 3, [-1], "k must be a whole number from 0 to 3, not -1"),
        ("best_subset", 3, [[1, 2]], "k must be a whole number"),
        ("best_subsets", 25, [], "limit for best subset is 24"),
        ("forward_stepwise", 100, [26], "is 2500"),
        ("backward_stepwise", 51, [1], "is 2500"),
        ("stepwise", 51, [], "is 2500"),
        ("forward_stagewise", 3, [1001], "steps must be a whole number from 0 to 1,000"),
        ("incremental_stagewise", 3, [-0.1, 5], "eps is negative"),
    ],
)
def test_bad_input_is_named(name, p, arguments, message):
    with pytest.raises(InputError, match=message):
        getattr(oracle, name)(np.eye(p), np.ones(p), *arguments)
