"""Paths are judged as functions: what may differ, and what may not."""

from pathlib import Path

import numpy as np
import pytest

import lsqcert
from lsqcert.properties import BrokenLawError, pose
from lsqcert.properties.core.problem import MalformedError
from lsqcert.properties.families.paths import laws
from lsqcert.properties.generate import deck
from lsqcert.properties.registry import method_named

REVERSAL = {"X": [[1, 2], [0, 1]], "y": [2, -1]}
TWINS = {"X": [[1, 2, 2], [0, 1, 1]], "y": [2, -1]}
TIE = {"X": [[0, 1], [1, -2]], "y": [-2, -2]}
OF_SQUARES = ["lar", "lasso-path", "stagewise-path", "linf-path"]
EXHIBIT = Path(__file__).parents[4] / "shared/museum/sklearn-lar-sign-change/subject.py"


def passes(exam, lambdas, coefs):
    result = exam.read((np.array(lambdas, float), np.array(coefs, float)))
    return exam.error(result) <= exam.standard.limit


@pytest.fixture(params=[*OF_SQUARES, "huber-path"])
def method(request):
    return request.param


@pytest.fixture(params=[REVERSAL, TWINS], ids=["full rank", "singular"])
def exam(request, method):
    return pose(method, **request.param, **({"delta": 0.5} if "huber" in method else {})).exam


def test_repeated_and_redundant_knots_are_no_fault(exam):
    knots = np.column_stack(list(exam.expected.values()))
    places = np.sort(np.r_[0 : len(knots), 0 : len(knots), 0 : len(knots) - 1 : 0.137])
    dense = np.column_stack([np.interp(places, range(len(knots)), column) for column in knots.T])
    dense = np.vstack([3 * knots[0], dense])
    assert passes(exam, dense[:, 0], dense[:, 1:])


def test_each_knot_is_needed_and_must_be_in_its_place(exam):
    lambdas, coefs = exam.expected.values()
    # With twin columns a knot further on may only change how they share their coefficient.
    for k in range(len(lambdas)) if exam.full_rank else (0, 1, len(lambdas) - 1):
        assert not passes(exam, np.delete(lambdas, k), np.delete(coefs, k, axis=0))
        assert not passes(exam, lambdas + 1e-3 * (np.arange(len(lambdas)) == k), coefs)


def test_the_complaint_names_the_fault(exam):
    lambdas, coefs = exam.expected.values()
    for rows, words in (([0, 1, 2, 0, -1], "rise"), ([0, 1], "λ = 0"), ([1, -1], "b = 0")):
        assert words in exam.complaint({"lambdas": lambdas[rows], "coefs": coefs[rows]})


def test_wild_answers_miss_without_raising(exam):
    lambdas, coefs = exam.expected.values()
    assert not passes(exam, lambdas, coefs * 1e300)
    assert not passes(exam, lambdas * 1e300, coefs)
    assert not passes(exam, [0], 0 * coefs[:1])


@pytest.mark.parametrize("data", [REVERSAL, TWINS])
def test_no_path_passes_for_another(data):
    exams = [pose(name, **data).exam for name in OF_SQUARES]
    table = [[passes(exam, *other.expected.values()) for other in exams] for exam in exams]
    assert np.array_equal(table, np.eye(len(exams)))


@pytest.mark.parametrize("nudge", [0, 1e-15, -1e-15])
def test_either_choice_at_a_tie_is_lar_but_only_one_is_the_lasso(nudge):
    data = {**TIE, "y": [-2 + nudge, -2]}
    both, first = ([2, 0], [[0, 0], [-6, -2]]), ([2, 2 / 3, 0], [[0, 0], [-4 / 3, 0], [-6, -2]])
    lar, lasso = pose("lar", **data).exam, pose("lasso-path", **data).exam
    assert (lar.standard.class_, lasso.standard.class_) == ("degenerate", "ordinary")
    assert [passes(lar, *both), passes(lar, *first)] == [True, True]
    assert [passes(lasso, *both), passes(lasso, *first)] == [False, True]
    assert not passes(lar, [2, 0], [[0, 0], [0, 0.4]])


def test_twin_columns_may_share_a_coefficient_but_not_oppose_each_other():
    exam = pose("lasso-path", X=[[1, 1], [2, 2]], y=[1, 3]).exam
    assert passes(exam, [7, 0], [[0, 0], [0.4, 1]])
    assert not passes(exam, [7, 0], [[0, 0], [-0.6, 2]])


def test_a_jump_may_be_off_by_rounding():
    exam = pose("huber-path", X=[[1], [1]], y=[3, 3], delta=1).exam
    assert passes(exam, [2 - 1e-15, 2 + 1e-15, 0], [0, 2, 3])
    assert not passes(exam, [2, 1.999, 0], [0, 2, 3])


def test_the_form_of_an_answer_is_explained():
    exam = pose("lasso-path", **REVERSAL).exam
    lambdas, coefs = exam.expected.values()
    assert exam.error(exam.read({"coefs": coefs, "lambdas": lambdas[:, None]})) < 1e-15
    for returned, words in (((lambdas, coefs.T), "one row for each knot"), (coefs, "the pair")):
        with pytest.raises(MalformedError, match=words):
            exam.read(returned)


@pytest.mark.parametrize(
    ("law", "method", "instead"),
    [
        (laws.lasso_optimality, "lasso-path", "lar"),
        (laws.equal_correlations, "lar", "lasso-path"),
        (laws.monotone_steps, "stagewise-path", "lasso-path"),
        (laws.box_optimality, "linf-path", "lar"),
    ],
)
def test_each_law_tells_its_path_from_another(law, method, instead):
    problem = pose(method, **REVERSAL)
    assert law(lambda X, y: problem.exam.expected, problem)
    with pytest.raises(BrokenLawError):
        law(lambda X, y: pose(instead, X=X, y=y).exam.expected, problem)


def test_most_reversals_have_a_column_that_leaves():
    method = method_named("lasso-path")
    (recipe,) = (recipe for recipe in method.recipes if recipe.name == "reversals")
    hand = deck.deal(method, method.options(), recipe, seed=0, scale=1)
    assert sum(min(problem.exam.answer.events) < 0 for problem in hand) >= 30


@pytest.mark.skipif(not EXHIBIT.exists(), reason="the museum is not at hand")
def test_scikit_learns_lar_is_found_to_go_wrong_past_zero():
    (result,) = lsqcert.certify(f"{EXHIBIT}:fit", "lar", effort="quick").results
    assert result.verdict == "wrong"
    assert "come back to zero" in result.findings[0].diagnosis


def test_a_miss_on_a_tie_is_not_called_singular():
    exam = pose("lar", X=[[1, 0], [0, 1], [0, 0]], y=[1, 1, 1]).exam
    short = {name: rows[:1] for name, rows in exam.expected.items()}
    assert exam.complaint(short) == "Choices along the path tie, and the path misses λ = 0"
