"""Judging choices, and a linear programme: ties pass, and near misses fail."""

import numpy as np
import pytest

import lsqcert
from lsqcert import oracle
from lsqcert.properties import pose

SIZED = ("best-subset", "forward-stepwise", "backward-stepwise")
ONE_CHOICE = [(name, {"k": 1}) for name in SIZED] + [("forward-stagewise", {"steps": 1})]


def passes(problem, coef):
    return problem.exam.error({"coef": np.array(coef, float)}) <= problem.exam.standard.limit


@pytest.mark.parametrize(("method", "rest"), ONE_CHOICE)
@pytest.mark.parametrize("gap", [0, 1e-15])
def test_a_tie_may_go_either_way_but_not_both(method, rest, gap):
    problem = pose(method, X=np.eye(3), y=[2, -2 - gap, 1], **rest)
    assert problem.exam.standard.class_ == "degenerate"
    assert passes(problem, [2, 0, 0])
    assert passes(problem, [0, -2, 0])
    for wrong in ([2, -2, 0], [1, -1, 0], [0, 0, 1], [0, 0, 0]):
        assert not passes(problem, wrong)


@pytest.mark.parametrize(("method", "rest"), ONE_CHOICE)
def test_a_narrow_lead_is_no_tie(method, rest):
    problem = pose(method, X=np.eye(3), y=[2, -2 - 1e-7, 1], **rest)
    assert problem.exam.standard.class_ == "ordinary"
    assert not passes(problem, [2, 0, 0])


def test_ties_that_lead_to_one_answer_are_ordinary():
    problem = pose("forward-stepwise", X=np.eye(3), y=[2, -2, 1], k=2)
    assert problem.exam.standard.class_ == "ordinary"


def test_each_branch_of_a_tie_goes_on_by_its_own_best_choices():
    # Columns 0 and 1 tie. Column 2 completes the first, and column 3 the second.
    X = [[1, 0, 2, 0], [0, 1, 0, 2], [0, 0, -1, 0], [0, 0, 0, -1]]
    problem = pose("forward-stepwise", X=X, y=[4, 4, 5, 5], k=2)
    assert problem.exam.answer.subsets == ((0, 2), (1, 3))
    assert passes(problem, [0, 14, 0, -5])
    assert not passes(problem, [4, 4, 0, 0])


def test_any_least_squares_slopes_on_dependent_columns_pass():
    problem = pose("best-subset", X=[[1, 2, 3], [1, 2, 3]], y=[5, 7], k=2)
    assert passes(problem, [0, -3, 4])
    assert not passes(problem, [1, 1, 1])  # the right fit, from three columns
    assert not passes(problem, [0, -3, 4.001])


def test_a_step_from_a_fit_may_have_either_sign_or_none():
    problem = pose("incremental-stagewise", X=[[1], [1]], y=[0.1, 0.3], eps=0.1, steps=3)
    assert [passes(problem, [b]) for b in (0, 0.1, 0.2, 0.3, 0.4)] == [0, 1, 1, 1, 0]


def test_too_many_ties_are_skipped():
    problem = pose("forward-stepwise", X=np.eye(12), y=np.ones(12), k=6)
    assert problem.exam.standard.class_ == "skipped"


def test_any_optimal_point_of_the_dantzig_programme_passes():
    problem = pose("dantzig", X=[[1, 1], [0, 1]], y=[3, -1], t=1)
    assert all(passes(problem, [share, 1 - share]) for share in (0, 0.3, 1))
    for wrong in ([0.5, 0.4999], [0.5, 0.5001], [1.5, -0.5]):
        assert not passes(problem, wrong)


def test_the_dantzig_options_are_judged():
    problem = pose("dantzig", X=[[1], [3]], y=[2, 0], t=1, intercept="first", positive=True)
    assert passes(problem, [1, 0])
    assert not passes(problem, [3, -1])
    assert not passes(problem, [1.001, 0])


def original_dantzig(X, y, t):
    from scipy.optimize import linprog

    G, s = X.T @ np.hstack([X, -X]), X.T @ y
    parts = linprog(np.ones(G.shape[1]), np.vstack([G, -G]), np.r_[t + s, t - s]).x
    return np.subtract(*np.split(parts, 2))


def lasso(X, y, t):
    return np.asarray(oracle.lasso_bound(X, y, t).coef)


@pytest.mark.parametrize(("fit", "name"), [(original_dantzig, "Candès and Tao"), (lasso, "lasso")])
def test_the_kin_of_the_dantzig_selector_are_named(fit, name):
    report = lsqcert.certify(fit, "dantzig", effort="quick")
    assert report.verdict == "wrong"
    assert name in report.results[0].findings[0].diagnosis


def test_small_steps_approach_the_stagewise_path():
    # Both columns have length 5. Their products with y are 15 and 13, and with each other 15.
    # They tie at b = (1/5, 0), and then rise together.
    X, y = [[5, 3], [0, 4]], [3, 1]
    for steps in (10, 100, 1000):
        b = np.asarray(oracle.incremental_stagewise(X, y, 0.5 / steps, steps).coef)
        assert abs(b - [0.35, 0.15]).max() <= 0.5 / steps
