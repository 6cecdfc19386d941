"""Any local minimiser passes, nothing else does, and the quick perturbed solves are right."""

import numpy as np
import pytest

from lsqcert.properties import all_methods, pose
from lsqcert.properties.core.exams.coefficients import CoefficientExam
from lsqcert.properties.core.thresholds import Class
from lsqcert.properties.generate import deck


def passes(problem, *coef):
    return problem.exam.error({"coef": np.array(coef, float)}) <= problem.exam.standard.limit


def test_scad_accepts_both_minima_and_not_the_maximum_between_them():
    problem = pose("scad", X=[[0.5], [0]], y=[1.8, 0], lam=1, a=3)
    assert problem.exam.standard.class_ is Class.ORDINARY
    assert [passes(problem, b) for b in (0, 1e-9, 3.6)] == [True] * 3
    assert [passes(problem, b) for b in (2.4, 3.6001, 1e-4, -3.6, 1e200)] == [False] * 5


def test_a_weak_signal_may_be_dropped_by_the_bridge_but_not_a_strong_one():
    weak = pose("bridge", X=np.eye(2), y=[4.25, 0], lam=1, q=0.5)
    assert passes(weak, 4, 0)
    assert passes(weak, 0, 0)
    assert passes(weak, 4, 1e-12)
    assert not passes(weak, 4.001, 0)
    strong = weak.replace(y=[16.125, 4.25])
    assert passes(strong, 16, 4)
    assert passes(strong, 16, 0)
    assert not passes(strong, 0, 4)
    assert strong.exam.excess({"coef": np.zeros(2)}) > 0.5


def test_the_bridge_does_not_accept_the_smaller_root():
    assert not passes(pose("bridge", X=[[1], [0]], y=[33 / 16, 0], lam=1, q=0.5), 1 / 16)


@pytest.mark.parametrize(
    ("name", "extra"),
    [("scad", {"a": 3}), ("bridge", {"q": 1}), ("group-lasso", {"groups": [0, 1]})],
)
def test_slow_convergence_on_a_knot_is_not_taken_for_a_wrong_formula(name, extra):
    assert pose(name, X=np.eye(2), y=[0.5, 4], lam=1, **extra).exam.orthogonal
    assert not pose(name, X=np.eye(2), y=[1, 4], lam=1, **extra).exam.orthogonal


def test_any_share_between_twin_groups_passes():
    X = [[1, 0, 1, 0], [1, 1, 1, 1], [1, 2, 1, 2]]
    problem = pose("group-lasso", X=X, y=[1, 3, 3], groups=[0, 0, 1, 1], lam=1)
    assert all(passes(problem, s, s, 1 - s, 1 - s) for s in (0, 0.3, 1))
    assert not passes(problem, 1, 0, 0, 1)  # the same fit, at a higher cost


def test_under_a_slack_bound_any_least_squares_fit_within_it_passes():
    problem = pose("ridge-bound", X=[[1, 1], [1, 1]], y=[2, 2], t=4)
    assert passes(problem, 1, 1)
    assert passes(problem, 2, 0)
    assert not passes(problem, 3, -1)


@pytest.mark.parametrize("positive", [False, True])
@pytest.mark.parametrize("name", ["ridge-bound", "group-lasso", "bridge"])
def test_one_newton_step_moves_the_answer_as_the_oracle_does(name, positive):
    method, rng = all_methods()[name], np.random.default_rng(0)
    (recipe,) = (f for f in method.recipes if f.name == "entangled")
    for problem in deck.deal(method, method.options(positive=positive), recipe, 0, 1):
        if (exam := problem.exam).answer.is_global and problem.args.get("q", 1) >= 1:
            X, Y = (part + 1e-7 * rng.normal(size=part.shape) for part in (exam.A, exam.Y))
            exact = CoefficientExam.slopes(exam, X, Y)
            moved = exam.gap(exact, exam.columns(exam.expected))
            assert exam.gap(exam.slopes(X, Y), exact) <= moved / 100 + 1e-14


def test_the_budget_covers_the_slack_side_of_a_bound_that_is_barely_tight():
    """There the fit is as sensitive as least squares, which on the tight side it is not."""
    for seed in range(40):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(4, 1)) + 1e-9 * rng.normal(size=(4, 2))
        y = X @ [-25, 30]
        b = pose("ols", X=X, y=y).exam.expected["coef"]
        assert passes(pose("ridge-bound", X=X, y=y, t=b @ b * (1 - 1e-8)), *b * (1 - 1e-6))


@pytest.mark.parametrize(("name", "size"), [("ridge-bound", 5.0), ("lasso-bound", 3.0)])
@pytest.mark.parametrize(
    ("share", "strict"), [(0.999, True), (1 - 1e-15, False), (1, False), (1.001, True)]
)
def test_a_root_finder_may_fail_only_where_the_free_fit_is_on_the_bound(name, size, share, strict):
    exam = pose(name, X=[[1, 1], [1, -1]], y=[3, 1], t=size * share).exam
    assert exam.standard.class_ is Class.ORDINARY
    assert (exam.easy, exam.orthogonal) == (strict, strict)
