"""The Dantzig selector, against every vertex of its programme."""

import itertools

import numpy as np
import pytest
from flint import fmpq, fmpq_mat

from lsqcert import oracle
from lsqcert.oracle import InputError, ProofError


def vertices(G, s, t, positive):
    """Yield each vertex (b, z) of |s − Gb| ≤ z, with a face of the ball for each sign pattern."""
    p = len(s)
    faces = [[*(sign * G[j]), -1, sign * s[j]] for j in range(p) for sign in (1, -1)]
    faces += [[*signs, 0, t] for signs in itertools.product((1, -1)[: 2 - positive], repeat=p)]
    faces += [[*row, 0, 0] for row in (-np.eye(p, dtype=int)).tolist() if positive]
    for chosen in itertools.combinations(faces, p + 1):
        square = fmpq_mat([face[:-1] for face in chosen])
        if square.det():
            point = square.solve(fmpq_mat([face[-1:] for face in chosen])).entries()
            if all(np.dot(face[:-1], point) <= face[-1] for face in faces):
                yield tuple(point)


@pytest.mark.parametrize("seed", range(72))
def test_it_agrees_with_the_best_vertices(seed):
    rng = np.random.default_rng(seed)
    n, p, t = rng.integers(2, 6), rng.integers(1, 4), fmpq(int(rng.choice([0, 1, 2, 3, 20])), 2)
    X, y = rng.integers(-2, 3, (n, p)), rng.integers(-3, 4, n)
    w, positive = np.r_[1, rng.integers(0, 3, n - 1)], seed % 2 == 1
    intercept = ("none", "first", "last")[seed % 3]
    answer = oracle.dantzig(X, y, t, weights=w, intercept=intercept, positive=positive)

    X, y, w = (a.astype(object) * fmpq(1) for a in (X, y, w))
    if intercept != "none":
        X, y = (a - w @ a / w.sum() for a in (X, y))
    points = set(vertices(X.T * w @ X, X.T * w @ y, t, positive))
    least = min(point[-1] for point in points)
    assert answer.objective == least
    assert answer.unique == (sum(point[-1] == least for point in points) == 1)


def test_each_output_is_fitted_alone(rng):
    X, Y = rng.normal(size=(9, 4)), rng.normal(size=(9, 3))
    together = oracle.dantzig(X, Y, 0.5, intercept="first").coef
    for i, y in enumerate(Y.T):
        assert together[:, i] == oracle.dantzig(X, y, 0.5, intercept="first").coef


@pytest.mark.parametrize(
    ("positive", "coef", "objective", "dual"),
    [
        (False, [2, 0], 2, ["1/2", "-1/2"]),  # feasible, but not optimal
        (False, [2, -1], 1, ["1/3", "-1/3"]),  # past the bound
        (False, [2, 0], 2, ["2/3", "-2/3"]),  # no gap, but the dual point is too long
        (False, [2, 0], "3/2", ["1/2", "-1/2"]),  # the least value, but not this point's
        (True, ["3/2", "-1/2"], "3/2", ["1/2", "-1/2"]),
    ],
)
def test_the_checker_refuses_wrong_answers(positive, coef, objective, dual, forged):
    fields = {"coef": coef, "objective": objective, "dual": dual}
    fields = {name: oracle.Rational(np.vectorize(fmpq, "O")(x)) for name, x in fields.items()}
    with pytest.raises(ProofError):
        _ = forged(oracle.dantzig(np.eye(2), [3, -2], 2, positive=positive), **fields).coef


@pytest.mark.parametrize(
    ("p", "t", "message"), [(2, -1, "t is negative"), (2, np.inf, "finite"), (41, 1, "40")]
)
def test_bad_input_is_named(p, t, message):
    with pytest.raises(InputError, match=message):
        oracle.dantzig(np.eye(p), np.ones(p), t)
