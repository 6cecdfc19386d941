"""A run that cannot be made gives one line that names the cause, and exit status 2."""

import pytest

import lsqcert

RIGHT = "def fit(X, y): return lstsq(X, y)"
ESTIMATOR = "class Model:\n    def fit(self, X, y): pass\n"


def assert_refused(done, words):
    assert done.exit_code == 2
    assert words in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.output


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["nothing.py:fit"], "there is no file nothing.py"),
        (["no_such_module:fit"], "No module named 'no_such_module'"),
        (["no_such_module::fit"], "install it, or name its file"),
        (["regkit.linear.fit"], "name a function as regkit.linear:fit"),
        (["sklearn.linear_model.Ridge"], "did you mean 'sklearn.Ridge'"),
        (["numpy.linalg.lstqs"], "did you mean 'numpy.linalg.lstsq'"),
        (["numpy.linalg.qr", "--weights"], "does not take that method or option"),
        (["numpy", "--method", "wsl"], "did you mean 'wls'"),
        (["numpy.linalg.lstsq", "--python", "no/such/python"], "cannot run no/such/python"),
        (["numpy.linalg.lstsq", "--json", "no/report.json"], "there is no folder no"),
        (["numpy.linalg.lstsq", "--seed", "-1"], "seed"),
        (["numpy.linalg.lstsq", "--timeout", "nan"], "timeout"),
        (["numpy.linalg.lstsq", "--tol", "0"], "tol"),
        (["numpy.linalg.lstsq", "--exclude", "zero-weight"], "did you mean 'zero-weights'"),
        (["numpy.linalg.lstsq", "--penalty-scale", "2m"], "penalty scale '2m'"),
        (["numpy.linalg.lstsq", "--penalty-scale", "n"], "no penalty to scale"),
        (["numpy.linalg.lstsq", "--data", "nowhere"], "no data folder nowhere"),
    ],
)
def test_the_command(cli, words, message):
    assert_refused(cli("certify", *words), message)


@pytest.mark.parametrize(
    ("source", "flags", "message"),
    [
        ("def solve(X, y): pass", [], "does not define fit; it has lstsq, solve"),
        (ESTIMATOR, [], "does not define fit; it has lstsq, Model"),
        (ESTIMATOR + "fit = Model", [], "no fit_intercept to turn off"),
        (ESTIMATOR + "fit = Model", ["--intercept=last", "--weights"], "no sample_weight"),
        (ESTIMATOR + "fit = Model()", ["--intercept=last", "--method=ridge"], "such as alpha"),
        ("fit = 3", [], "not a function"),
        ("def fit(X, y:", [], "SyntaxError"),
        ("import no_such_library", [], "No module named 'no_such_library'"),
        ("import os; os._exit(4)", [], "does not load: its process exited with status 4"),
        (RIGHT, ["--weights"], "cannot be called as fit(X, y, w)"),
        (RIGHT, ["--method", "qr", "--intercept", "first"], "intercept does not apply to qr"),
        ("def fit(X): pass", ["--method=gram-schmidt", "--require=normwise"], "does not define"),
        (RIGHT, ["--exclude=one-column", "--exclude=several-columns"], "no ordinary problem"),
    ],
)
def test_the_subject(certify_source, source, flags, message):
    assert_refused(certify_source(source, *flags), message)


def test_a_missing_library_says_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "sklearn.py").write_text("raise ImportError('absent')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(lsqcert.InputError, match="pip install scikit-learn"):
        lsqcert.certify("sklearn.LinearRegression", effort="quick")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tool.lsqcert]\nefort = 'quick'", "did you mean 'effort'"),
        ("[tool.lsqcert]\nseed = 'x'", "tool.lsqcert.seed"),
        ("[tool.lsqcert", "pyproject.toml"),
    ],
)
def test_the_settings(cli, tmp_path, text, message):
    (tmp_path / "pyproject.toml").write_text(text)
    assert_refused(cli("certify", "numpy.linalg.lstsq"), message)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"intercpt": "first"}, "did you mean 'intercept'"),
        ({"weights": [1.0, 2.0]}, "weights is an option here"),
        ({"exclude": 3}, "unknown kind of input 3"),
        ({"baseline": True}, "baseline cannot be True: .* path"),
    ],
)
def test_a_keyword(keywords, message):
    with pytest.raises(lsqcert.InputError, match=message):
        lsqcert.certify(lambda X, y: y, **keywords)
