import numpy as np
import pytest

from lsqcert import cases
from lsqcert.engine import plan
from lsqcert.properties import BrokenLawError, method_named, pose
from lsqcert.properties.core.problem import MalformedError
from lsqcert.properties.families.inference import laws
from lsqcert.properties.families.inference.measure import KEYS

X = np.array([[1, 0, 4], [2, 1, 0], [0, 3, 1], [5, 0, 2], [3, 2, 0], [0, 1, 6], [4, 4, 3]], float)
Y = np.array([7, 3, 9, 8, 6, 12, 15], float)


def exam_of(X=X, y=Y, **given):
    return pose("ols-inference", X=X, y=y, **given).exam


def passes(exam, **returned):
    result = exam.read({key: np.asarray(value, float) for key, value in returned.items()})
    return exam.error(result) <= exam.standard.limit


@pytest.mark.parametrize("key", KEYS)
def test_each_key_is_judged_alone(key):
    exam = exam_of(intercept="first")
    assert exam.standard.class_ == "ordinary"
    assert passes(exam, **{key: exam.expected[key], "other": np.nan})
    assert not passes(exam, **{key: exam.expected[key] * 1.001})


@pytest.mark.parametrize("returned", [{"se": np.ones(3)}, {}, np.ones(3), {"t": np.ones(2)}])
def test_malformed_results(returned):
    with pytest.raises(MalformedError):
        exam_of().read(returned)


@pytest.mark.parametrize("scale", [2.0**-30, 2.0**20])
@pytest.mark.parametrize("j", range(4))
def test_no_column_hides_the_standard_error_of_another(scale, j):
    exam = exam_of(X * [1, scale, 1], intercept="first")
    assert exam.standard.class_ == "hard"
    assert not passes(exam, stderr=exam.expected["stderr"] * np.where(np.arange(4) == j, 0.8, 1))


def test_a_residual_of_rounding_error_causes_no_alarm():
    exam = exam_of(y=X @ [0.1, 0.7, -0.3])
    assert 0 < exam.expected["rss"] < 1e-30
    assert exam.standard.class_ == "degenerate"
    for factor in (0, 30):
        assert passes(exam, stderr=factor * exam.expected["stderr"], t=[np.inf] * 3, f=np.nan)
    assert not passes(exam, stderr=[1e-3] * 3)


def test_either_convention_is_right():
    w = np.array([1, 1, 1, 1, 1, 1, 0.0])
    exam, y = exam_of(w=w), Y[:6]
    rss = np.linalg.lstsq(X[:6], y)[1][0]
    assert [passes(exam, sigma2=rss / df) for df in (2, 3, 4, 5)] == [False, True, True, False]
    assert passes(exam, r2=1 - rss / (y @ y))
    assert passes(exam, r2=1 - rss / (6 * y.var()))
    centred = exam_of(intercept="first")
    assert not passes(centred, r2=1 - centred.expected["rss"] / (Y @ Y))


def test_a_singular_problem_is_judged_on_what_it_defines():
    exam = exam_of(X[:, [0, 1, 1]])
    assert passes(exam, stderr=[np.nan] * 3)
    assert passes(exam, rank=2, sigma2=exam.expected["rss"] / 5)
    assert not passes(exam, sigma2=exam.expected["rss"] / 4)


def test_a_small_p_value_is_judged_relatively():
    cdf = pytest.importorskip("scipy.special").stdtr
    for noise in 10.0 ** -np.arange(0, 4, 0.25):
        design = np.tile(X, (3, 1))
        exam = exam_of(design, design @ [1, 0.1, 0] + noise * np.sin(np.arange(21)))
        t, p = abs(exam.expected["t"]), exam.expected["p"]
        for sound in (2 * cdf(18, -t), 2 * (1 - cdf(18, t))):
            assert exam.error({"p": sound}) < exam.standard.limit / 10
        assert passes(exam, p=np.maximum(p, 1e-12)) == (p.min() > 1e-12)
        assert passes(exam, p=np.where(p < 1e-7, 1.1 * p, p)) != any((p > 2.9e-13) & (p < 1e-7))


@pytest.mark.parametrize("dropped", [0, 2, 3])
def test_the_standard_errors_of_the_columns_that_are_kept(dropped):
    design = np.c_[X[:, :2], 1 - X[:, 1]]
    exam, kept = exam_of(design, intercept="first"), np.arange(4) != dropped
    smaller = exam_of(np.c_[np.ones(7), design][:, kept]).expected
    coef, stderr = np.full((2, 4), np.nan)
    coef[kept], stderr[kept] = smaller["coef"], smaller["stderr"]
    assert passes(exam, coef=coef, stderr=stderr)
    counting_the_dropped = exam.read({"coef": coef, "stderr": stderr * np.sqrt(4 / 3)})
    assert exam.symptoms(counting_the_dropped) == ["stderr"]
    assert not passes(exam, stderr=stderr * [1.01, 1, 1.01, 1])


def test_a_pseudo_inverse_is_judged_on_the_estimable_coefficients():
    design = X[:, [0, 1, 1]]
    exam = exam_of(design)
    stderr = np.sqrt(exam.expected["sigma2"]) * np.linalg.norm(np.linalg.pinv(design), axis=1)
    assert passes(exam, stderr=stderr * [1, 5, 7])
    assert not passes(exam, stderr=stderr * [1.01, 1, 1])


@pytest.mark.parametrize(
    ("law", "key"),
    [
        (laws.coefficient_variance, "stderr"),
        (laws.gauss_markov, "cov"),
        (laws.leverages, "leverage"),
        (laws.analysis_of_variance, "f"),
        (laws.t_squared, "p"),
    ],
)
def test_a_law_can_be_broken(law, key):
    exam = exam_of(intercept="first")
    assert law(lambda *_: {key: exam.expected[key]}, exam.problem)
    assert not law(lambda *_: {"rank": 4}, exam.problem)
    with pytest.raises(BrokenLawError):
        law(lambda *_: {key: 1.01 * exam.expected[key]}, exam.problem)


@pytest.mark.parametrize(("name", "count"), [("ols-inference", 11), ("polynomial", 8)])
def test_nists_problems_are_benchmarks(name, count):
    method = method_named(name)
    benchmarks = plan.corpus(method, method.options(), None).benchmarks
    assert len(benchmarks) == count
    exam = benchmarks["NIST Filip"].exam
    off = {key: value * (1 + 1e-9) for key, value in exam.expected.items()}
    assert round(exam.digits(off)) == 9


@pytest.mark.parametrize(
    ("used", "message"),
    [("nist-noint2", None), ("nist-noint3", "unknown case"), ("mine", "itself uses")],
)
def test_a_case_may_use_a_built_in_one(tmp_path, used, message):
    file = tmp_path / "cases.yaml"
    file.write_text(
        f"version: 1\ncases:\n- {{id: mine, method: polynomial, source: s, why: w, uses: {used},\n"
        "   inputs: {x: x, y: 3 * y, degree: 0}, expect: {coef: [11]}}"
    )
    if message:
        with pytest.raises(ValueError, match=f"uses: .*{message}"):
            cases.load(file)
    else:
        assert cases.verify(*cases.load(file)).ok
