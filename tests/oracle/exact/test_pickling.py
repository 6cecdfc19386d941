"""Every value survives plain pickle, used or not, and can still be tightened."""

import pickle

import numpy as np
import pytest
from flint import arb, ctx

from lsqcert import oracle
from lsqcert.properties import all_methods
from lsqcert.properties.generate import deck

pytest.importorskip("cloudpickle")


def copied(item):
    return pickle.loads(pickle.dumps(item))


@pytest.mark.parametrize("method", all_methods().values(), ids=str)
def test_the_values_of_every_answer(method):
    options = method.options()
    recipes = deck.recipes_for(method, options)
    problem = next(p for recipe in recipes for p in deck.deal(method, options, recipe, 0, 0.01))
    answer = method.solve(problem.args, options)
    for value in (getattr(answer, name) for name in method.returns):
        if isinstance(value, oracle.Value):
            fresh, entries = copied(value), str(value.entries(128).tolist())
            assert str(fresh.entries(128).tolist()) == entries
            assert str(copied(value).entries(512).tolist()) == str(value.entries(512).tolist())


def test_a_copy_reaches_more_digits_than_were_asked_of_the_original(rng):
    X, y = rng.normal(size=(80, 17)), rng.normal(size=80)
    fit = oracle.ols_inference(X, y)
    np.asarray(fit.stderr)
    assert copied(fit).stderr.mpmath(90) == copied(fit.stderr).mpmath(90) == fit.stderr.mpmath(90)
    assert copied(oracle.ols(X, y)).coef == fit.coef


def test_a_ball_keeps_its_midpoint_at_any_precision():
    with ctx.workprec(500):
        ball = arb(2).sqrt()
    assert copied(ball).contains(ball)
    assert copied(ball).rel_accuracy_bits() > 490
    assert not copied(arb("inf")).is_finite()
