"""Each law can be broken, and holds for sound code within the budget."""

import numpy as np
import pytest
from hypothesis import Phase, given, settings

from lsqcert import InputError
from lsqcert.properties import (
    BrokenLawError,
    deck_problems,
    kernel_non_uniqueness,
    normal_equations,
    pose,
    problems,
    qr_equivalence,
    weighted_orthogonality,
)
from lsqcert.properties.families.least_squares import laws
from lsqcert.properties.families.orthogonalisation import laws as orthogonalisation


def lstsq(X, y, w=None):
    roots = np.sqrt(np.ones(len(X)) if w is None else w)
    return np.linalg.lstsq((X.T * roots).T, (y.T * roots).T)[0]


def shrunk(X, y):
    return lstsq(X, y) * 0.999


def ignores_weights(X, y, w):
    return lstsq(X, y)


def last_columns_only(X, y):
    """Right at full rank. Otherwise it drops the first column, whether or not that is the spare."""
    spare = int(np.linalg.matrix_rank(X) < X.shape[1])
    return np.append(np.zeros(spare), lstsq(X[:, spare:], y))


def off_the_kernel(X, y):
    return lstsq(X, y) + (np.eye(X.shape[1]) - np.linalg.pinv(X) @ X).sum(axis=1)


def scaled_q(X):
    Q, R = np.linalg.qr(X)
    return 2 * Q, R / 2


def reversed_columns(X):
    Q, R = np.linalg.qr(X[:, ::-1])
    return Q, R[:, ::-1]


FAULTY = [
    (normal_equations, shrunk, "ols", {}),
    (kernel_non_uniqueness, last_columns_only, "ols", {}),
    (qr_equivalence, shrunk, "ols", {}),
    (qr_equivalence, scaled_q, "qr", {}),
    (weighted_orthogonality, lambda X, y, w: lstsq(X, y, w * w), "wls", {}),
    (laws.weights_as_rows, ignores_weights, "wls", {}),
    (laws.mean_point, lambda X, y: np.append(0, lstsq(X, y)), "ols", {"intercept": "first"}),
    (laws.nested_fits, shrunk, "ols", {}),
    (laws.hat_matrix, shrunk, "ols", {}),
    (laws.linearity, lambda X, y: lstsq(X, abs(y)), "ols", {}),
    (laws.row_order, lambda X, y: lstsq(X[1:], y[1:]), "ols", {}),
    (
        laws.column_mix,
        lambda X, y: np.linalg.solve(X.T @ X + np.eye(X.shape[1]), X.T @ y),
        "ols",
        {},
    ),
    (laws.frisch_waugh_lovell, lambda X, y: X.T @ y / (X * X).sum(axis=0), "ols", {}),
    (laws.orthogonal_columns, shrunk, "ols", {}),
    (laws.outputs_decouple, lambda X, y: lstsq(X, y)[:, ::-1], "ols", {"outputs": "many"}),
    (laws.least_norm, off_the_kernel, "min-norm", {}),
    (orthogonalisation.factorisation, reversed_columns, "qr", {}),
    (orthogonalisation.orthonormality, scaled_q, "qr", {}),
    (orthogonalisation.orthogonality, lambda X: (X, np.eye(X.shape[1])), "gram-schmidt", {}),
    (orthogonalisation.nested_spans, reversed_columns, "qr", {}),
]


@pytest.mark.parametrize(
    ("law", "fit", "method", "options"), FAULTY, ids=[str(f[0]) for f in FAULTY]
)
def test_a_faulty_subject_breaks_it(law, fit, method, options):
    @settings(phases=[Phase.generate], report_multiple_bugs=False)
    @given(law.problems(method, **options))
    def check(problem):
        law(fit, problem)

    with pytest.raises(BrokenLawError, match=f"Breaks {law.name}"):
        check()


@pytest.mark.parametrize("class_", ["ordinary", "hard", "degenerate"])
@pytest.mark.parametrize("law", [normal_equations, weighted_orthogonality, laws.linearity], ids=str)
def test_sound_code_keeps_it_on_any_class(law, class_):
    @settings(max_examples=15)
    @given(deck_problems("wls", class_))
    def check(problem):
        assert problem.exam.standard.class_ == class_
        law(lstsq, problem)

    check()


def test_a_law_says_when_it_tested_nothing():
    full_rank = pose("ols", X=[[1], [2]], y=[1, 1])
    assert normal_equations(lstsq, full_rank)
    assert not kernel_non_uniqueness(lstsq, full_rank)
    with pytest.raises(InputError, match="not a law of ols"):
        weighted_orthogonality(lstsq, full_rank)


@pytest.mark.parametrize("rank", ["full", "deficient"])
def test_a_strategy_builds_the_rank_asked_for(rank):
    @given(problems("wls", rank=rank, intercept="last"))
    def check(problem):
        assert problem.exam.answer.unique == (rank == "full")

    check()
