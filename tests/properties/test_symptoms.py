import numpy as np
import pytest

from lsqcert.properties import pose

rng = np.random.default_rng(0)
X, Y = rng.normal(size=(12, 3)), rng.normal(size=(12, 2))
y = X @ [1, -2, 3] + Y[:, 0]


@pytest.mark.parametrize(
    ("method", "more", "infeasible"),
    [
        ("nnls", {}, [1, -2, 3]),
        ("lasso", {"lam": 1, "positive": True}, [1, -2, 3]),
        ("lasso-bound", {"t": 1}, [0, -0.6, 0.6]),
        ("ridge-bound", {"t": 1}, [0, -0.8, 0.8]),
        ("dantzig", {"t": 1}, [0, -0.6, 0.6]),
        ("best-subset", {"k": 2}, [0.1, -2, 3]),
    ],
)
def test_a_broken_constraint_is_a_symptom_of_its_own(method, more, infeasible):
    exam = pose(method, X=X, y=y, **more).exam
    assert exam.symptoms({"coef": np.array(infeasible, float)}) == ["breaks-constraint"]
    assert exam.symptoms({"coef": np.array([0.5, 0, 0.4])}) == ["wrong-numbers"]


def test_a_path_that_goes_below_zero():
    exam = pose("lasso-path", X=X, y=y, positive=True).exam
    free = pose("lasso-path", X=X, y=y).exam
    assert exam.symptoms(free.expected) == ["breaks-constraint"]
    assert free.symptoms(exam.expected) == ["wrong-numbers"]


@pytest.mark.parametrize(
    ("method", "data"),
    [
        ("ols-inference", {"X": X, "y": y, "intercept": "first"}),
        ("qr", {"X": X}),
        ("gram-schmidt", {"X": X}),
        ("gram-schmidt", {"X": X[:, [0, 1, 1]]}),
        ("cca", {"X": X, "y": Y, "k": 2}),
        ("power", {"x": np.exp(X[:, 0]), "y": np.exp(y)}),
    ],
)
def test_each_wrong_key_is_a_symptom(method, data):
    exam = pose(method, **data).exam
    for key, part in exam.expected.items():
        result = {**exam.expected, key: part + 0.01}
        assert exam.wrong_keys(result) == exam.symptoms(result) == [key]
