"""What is free in an answer passes, and nothing else does."""

import canonical
import directions
import numpy as np
import pytest

import lsqcert
from lsqcert.properties import pose

SIGNS = np.array([[a, b, c] for a in (1.0, -1) for b in (1, -1) for c in (1, -1)])
A, B, C = SIGNS.T
TIED = np.column_stack([A + A * B, B + B * C])


def passes(exam, **result):
    return (
        exam.error({name: np.asarray(a, float) for name, a in result.items()})
        <= exam.standard.limit
    )


@pytest.mark.parametrize("angle", [0, 0.3, 1, 2.5])
def test_any_tied_component_is_right_but_not_both(angle):
    exam = pose("pcr", X=SIGNS * [2, 1, 1], y=2 * A + 3 * B + C + 5, k=2).exam
    v = np.array([np.cos(angle), np.sin(angle)])
    chosen = v * (v @ [3, 1])
    assert exam.standard.class_ == "degenerate"
    assert passes(exam, coef=[5, 1, *chosen])
    assert not passes(exam, coef=[5, 1, *(1.001 * chosen)])
    assert not passes(exam, coef=[5, 0, *chosen])
    assert not passes(exam, coef=[5.001, 1, *chosen])


@pytest.mark.parametrize("angle", [0, 0.3, 2.5])
def test_any_tied_direction_of_reduced_rank_is_right(angle):
    exam = pose("reduced-rank", X=SIGNS[:, :2], y=TIED, k=1).exam
    v = np.array([np.cos(angle), np.sin(angle)])
    assert passes(exam, coef=[[0, 0], *np.outer(v, v)])
    assert not passes(exam, coef=[[0, 0], *np.outer(v, v + 0.001)])
    assert not passes(exam, coef=[[0, 0], *np.eye(2)])


def test_canonical_signs_and_scales_are_free():
    rng = np.random.default_rng(0)
    exam = pose("cca", X=rng.normal(size=(12, 3)), y=rng.normal(size=(12, 2)), k=2).exam
    corr, V, U = exam.expected.values()
    assert exam.standard.class_ == "ordinary"
    assert passes(exam, corr=corr, V=V * [-1e200, 3], U=U * [1e-200, -1])
    assert not passes(exam, corr=corr, V=V[:, ::-1], U=U[:, ::-1])
    assert not passes(exam, corr=corr, V=V * [1, 0], U=U)
    assert not passes(exam, corr=corr + 1e-5, V=V, U=U)


def test_tied_canonical_pairs_may_turn_but_only_together():
    exam = pose("cca", X=SIGNS[:, :2], y=TIED, k=2).exam
    corr, turn = [0.5**0.5] * 2, np.array([[3, 4], [-4, 3]])
    assert passes(exam, corr=corr, V=turn, U=turn)
    assert not passes(exam, corr=corr, V=turn, U=np.eye(2))
    assert not passes(exam, corr=corr, V=turn[:, [0, 0]], U=turn[:, [0, 0]])


@pytest.mark.parametrize(
    ("X", "y", "k", "class_", "must_answer"),
    [
        (SIGNS * [1, 2, 3], A + B + C, 3, "ordinary", False),
        (SIGNS * [1, 2, 3], A + B + C, 4, "degenerate", False),
        (SIGNS * [1, 2, 0] + 5, A + B + C, 3, "degenerate", True),
        (SIGNS, A + B + C, 2, "degenerate", True),
        (SIGNS, A * B, 1, "degenerate", True),
        (SIGNS * [1, 1, 1 + 1e-14], A + B + C, 2, "skipped", False),
        (SIGNS, TIED, 1, "skipped", False),
    ],
)
def test_pls_is_ordinary_only_while_each_step_has_a_direction(X, y, k, class_, must_answer):
    exam = pose("pls", X=X, y=y, k=k).exam
    assert (exam.standard.class_, exam.must_answer) == (class_, must_answer)


def test_an_output_from_which_nipals_cannot_start_is_not_ordinary():
    exam = pose("pls", X=A[:, None], y=np.column_stack([B, A]), k=1).exam
    assert exam.standard.class_ == "hard"


@pytest.mark.parametrize(
    ("example", "method", "named"),
    [
        (directions.pcr_on_uncentred_axes, "pcr", "before it is centred"),
        (canonical.reduced_rank_by_cca, "reduced-rank-sigma", "not recomputed"),
    ],
)
def test_the_mistake_is_named(example, method, named):
    (result,) = lsqcert.certify(example, method=method, effort="quick").results
    assert named in result.findings[0].diagnosis


@pytest.mark.parametrize("units", [0.1, 1, 8])
@pytest.mark.parametrize(("k", "class_"), [(1, "ordinary"), (2, "ordinary"), (3, "hard")])
def test_pls_is_not_ordinary_where_the_powers_point_one_way(k, class_, units):
    exam = pose("pls", X=SIGNS * [20, 2, 1] * units, y=A + B + C, k=k).exam
    assert exam.standard.class_ == class_


def test_normal_equations_on_the_powers_are_fragile_and_not_wrong():
    def fit(X, y, k):
        E = X - X.mean(axis=0)
        powers = [E.T @ (y - y.mean())]
        while len(powers) < k:
            powers.append(E.T @ (E @ powers[-1]))
        Z = E @ np.transpose(powers)
        b = np.linalg.solve(Z.T @ Z, Z.T @ (y - y.mean())) @ powers
        return np.r_[y.mean() - X.mean(axis=0) @ b, b]

    (result,) = lsqcert.certify(fit, method="pls", effort="quick").results
    assert result.verdict == "fragile"
