"""Canonical correlation, reduced rank, and curds and whey."""

import numpy as np
import pytest
import sympy

from lsqcert import oracle
from lsqcert.oracle import InputError, textbook

SIGNS = np.array([[a, b, c] for a in (1.0, -1) for b in (1, -1) for c in (1, -1)])
A, B, C = SIGNS.T


def floats(value):
    return np.array(value.tolist() if hasattr(value, "cols") else value, float)


@pytest.mark.parametrize(("p", "K"), [(3, 3), (4, 2), (2, 3), (1, 1)])
def test_against_the_textbook(rng, p, K):
    X, Y, w = rng.normal(1, 1, (10, p)), rng.normal(2, 1, (10, K)), np.arange(10) % 4
    asked = [("cca", min(p, K)), ("curds_whey", 3)]
    for k in range(1, min(p, K) + 1):
        asked += [("reduced_rank", k), ("reduced_rank_sigma", k, np.eye(K) + 1)]
    for name, *arguments in asked:
        answer, due = (
            getattr(each, name)(X, Y, *arguments, weights=w) for each in (oracle, textbook)
        )
        assert answer.unique
        for field in ("corr", "V", "U") if name == "cca" else ("coef",):
            got, wanted = floats(getattr(answer, field)), floats(getattr(due, field))
            assert np.array_equal(
                got * (np.sign(got[0] * wanted[0]) if field in "VU" else 1), wanted
            )


def test_a_zero_correlation_still_has_directions():
    Y = np.column_stack([A + B * C, A * B])
    corr, V, U = answer = oracle.cca(SIGNS[:, :2], Y, 2)
    assert answer.unique
    assert list(corr.exact) == [sympy.sqrt(2) / 2, 0]
    assert np.array_equal(floats(V) != 0, np.eye(2))
    assert np.array_equal(floats(U) != 0, np.eye(2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: oracle.cca(SIGNS, A, 2), "only min"),
        (lambda: oracle.cca(SIGNS * [1, 1, 0], A, 1), "X needs full rank"),
        (lambda: oracle.curds_whey(SIGNS, np.column_stack([A, A + 1]), 0), "y needs full rank"),
        (lambda: oracle.curds_whey(SIGNS, A, -1), "negative"),
        (lambda: oracle.reduced_rank(SIGNS, SIGNS, 1, np.eye(2)), "shape"),
        (lambda: oracle.reduced_rank(SIGNS, SIGNS, 1, np.tri(3)), "symmetric"),
        (lambda: oracle.reduced_rank(SIGNS, SIGNS, 1, np.ones((3, 3))), "positive definite"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
