"""Right coefficients pass as any program prints them, and wrong ones do not."""

import numpy as np
import openpyxl
import pytest

# The exact fit is y = 5/4 + 5/4·a − 1/2·b c, with a residual.
DATA = "a,b c,y\n0,0,1.5\n1,0,2.25\n0,1,0.5\n1,1,2.25\n"
PRINTED = {
    "one to a line": "1.25\n1.25\n-0.5\n",
    "a row": "1.25,1.25,-0.5",
    "decimal commas": "1,25\n1,25\n−0,5\n",
    "a row with semicolons": "1,25;1,25;-0,5",
    "typed": "Model 2\nA = 1.25, b c = -.5, Intercept = 1.25",
    "csv": 'term,estimate\n"b c",-0.5\n"(Intercept)",1.25\na,1.25\n',
    "estimates last": "term,std.error,estimate\nb c,9,-0.5\nconst,9,1.25\na,9,1.25\n",
    "names last": "estimate,term\n-0.5,b c\n1.25,a\n1.25,const\n",
    "names between": "estimate,term,std.error\n-0.5,b c,9\n1.25,a,9\n1.25,(Intercept),9\n",
    "names after the errors": "se;coef;term\n9;-0,5;b c\n9;1,25;a\n9;1,25;const\n",
    "names under Coefficient": "Coefficient,Value\nconst,1.25\na,1.25\nb c,-0.5\n",
    "Markdown": "| term | se | estimate |\n|---|---|--:|\n| const | 9 | 1.25 |\n| a | | 1.25 |\n"
    "| b c | 9 | -0.5 |\n",
    "JSON records in any order": '[{"term": "a", "b": 1.25}, {"b": -0.5, "term": "b c"}, '
    '{"term": "const", "b": 1.25}]',
    "errors in brackets": "a 1.25***\n  (0.5)\nb c -0.5\n  (0.5)\nConstant 1.25 (0.43)\n",
    "German csv": "Name;Wert\nconst;1,25\na;1,25\nb c;-0,5\n",
    "R": "(Intercept)           a \n       1.25        1.25 \n   b.c \n -0.50 \n",
    "R's vector": "[1]  1.25  1.25\n[3] -0.50\n",
    "R's summary": """lm(formula = y ~ a + `b c`)
            Estimate Std. Error t value Pr(>|t|)
(Intercept)  1.250e+00  0.433  2.887  0.212
a            1.250e+00  0.500  2.500  0.242 *
`b c`       -5.000e-01  0.500 -1.000  0.500
Residual standard error: 0.5 on 1 degrees of freedom""",
    "Stata": """. regress y a bc
           y | Coefficient  Std. err.      t
-------------+------------------------------
           a |       1.25         .5     2.50
          bc |        -.5         .5    -1.00
       _cons |       1.25   .4330127     2.89""",
    "SQL": " b_c  | a | intercept\n------+---+---\n -0.5 | 1.25 | 1.25\n(1 row)\n",
    "statsmodels": "const 1.2500 0.433\nx1 1.2500 0.500\nx2 -0.5000 0.500\n",
    "statsmodels' intervals": "coef [0.025 0.975]\nIntercept 1.25 0 9\na 1.25 0 9\nx2 -0.5 -9 9\n",
    "pandas": "0    1.25\n1    1.25\n2   -0.50\ndtype: float64\n",
    "NumPy": "array([ 1.25,  1.25, -0.5 ])",
    "JSON": '{"rows": 4, "coef": {"a": 1.25, "b c": -0.5, "(Intercept)": 1.25}}',
    "JSON list": "[1.25, 1.25, -0.5]",
    "JSON records": '[{"term": "a", "b": 1.25}, {"term": "b c", "b": -0.5}, '
    '{"term": "const", "b": 1.25}]',
    "coef_ and intercept_": "[ 1.25 -0.5 ] 1.25\n",
    "intercept_ and coef_": "1.25\n[ 1.25\n -0.5 ]\n",
    "labelled arrays": "Coefficients: [[ 1.25 -0.5 ]]\nIntercept: [1.25]\nScore: 0.9\n",
    "a tuple": "(array([ 1.25, -0.5 ]), np.float64(1.25))",
    "scikit-learn": '{"coef": [1.25, -0.5], "intercept": 1.25}',
}


@pytest.fixture
def check(run, tmp_path):
    def check(coef, *flags, data=DATA):
        (tmp_path / "coef.txt").write_text(coef, encoding="utf-8")
        response = () if "--formula" in flags else ("--y", "y")
        return run("check", data, *response, "--coef", "coef.txt", *flags)

    return check


def as_csv(X, y):
    rows = [[*(f"c{j}" for j in range(X.shape[1])), "y"], *np.column_stack([X, y]).tolist()]
    return "\n".join(",".join(map(str, row)) for row in rows)


def listed(values, form=""):
    return "\n".join(format(float(value), form) for value in values)


@pytest.mark.parametrize("form", PRINTED)
def test_forms(check, form):
    done = check(PRINTED[form])
    assert done.exit_code == 0, done.output
    assert list(map(float, done.report["given"].values())) == [1.25, 1.25, -0.5]
    assert set(done.report["cause"].values()) == {"exact"}


def test_a_workbook_in_reverse(run):
    book = openpyxl.Workbook()
    book.active.append([-0.5, 1.25, 1.25])
    book.save("linest.xlsx")
    flags = "--y", "y", "--coef", "linest.xlsx"
    done = run("check", DATA, *flags)
    assert (done.exit_code, "--reversed" in done.output) == (1, True)
    assert run("check", DATA, *flags, "--reversed").exit_code == 0


@pytest.mark.parametrize(
    ("coef", "message"),
    [
        ("a 1.25\nb c -0.5", "no coefficient for '(Intercept)'; if the fit has none"),
        ("1.25\n-0.5", "2 numbers without names, but the fit has 3"),
        ("const 1\na 1\na 2\nb c 3", "'a' has two coefficients"),
        ("const;1,250\na;1\nb c;3", "ambiguous: give --coef-decimal comma"),
        ("const 1.25\na 1.25\nb c (0.5)", "'b c': '(0.5)' is not a number"),
        ("p 1\nq 2\nr 3", "no coefficient called"),
        ("term,estimate,se\n(Intercept),,9\na,1.25,9\nb c,-0.5,9", "'(Intercept)' is empty"),
        ('["\\u0000"]', "(see --coef-encoding)"),
        ("", "0 numbers"),
    ],
)
def test_faults_are_named(check, coef, message):
    done = check(coef)
    assert (done.exit_code, message in done.output) == (2, True), done.output


def test_a_coefficient_that_the_fit_lacks_is_mentioned(check):
    done = check("const 1.25\na 1.25\nd 7\nb c -0.5\n")
    assert done.report["remarks"] == ["The file also has d, and this fit has not."]
    assert not check(PRINTED["R's summary"]).report["remarks"]


@pytest.mark.parametrize(
    ("coef", "flags"), [('0,0,"1,234.5"', []), ("0\n0\n1,234.5", ["--coef-decimal", "point"])]
)
def test_thousands(check, coef, flags):
    assert list(check(coef, *flags).report["given"].values()) == ["0", "0", "1234.5"]


def test_digits_and_the_printed_precision(check):
    data = "x,y\n0,1\n1,2\n2,2\n"
    right, wrong = check("1.167\n0.5", data=data), check("1.1677\n0.5", data=data)
    assert (right.exit_code, right.report["cause"]["(Intercept)"]) == (0, "printing")
    assert right.report["digits"]["(Intercept)"] == pytest.approx(np.log10(3500))
    assert (wrong.exit_code, wrong.report["cause"]) == (1, {"(Intercept)": "neither", "x": "exact"})


def test_a_bare_zero_is_as_precise_as_its_neighbours(check):
    assert check("1.250000 1.250000 0").exit_code == 1


def test_conditioning_excuses_stable_code_only(check):
    rng = np.random.default_rng(0)
    X = 1 + 1e-7 * rng.standard_normal((40, 2))
    y, A = X @ [2.0, 3.0] + 1, np.column_stack([np.ones(40), X])
    stable = check(listed(np.linalg.lstsq(A, y)[0]), data=as_csv(X, y))
    assert (stable.exit_code, stable.report["cause"]["c0"]) == (0, "conditioning")
    squared = check(listed(np.linalg.solve(A.T @ A, A.T @ y)), data=as_csv(X, y))
    assert (squared.exit_code, "Forming XᵀX" in squared.output) == (1, True)


@pytest.mark.parametrize("seed", range(12))
def test_right_code_is_never_accused_and_a_slip_is(check, seed):
    rng = np.random.default_rng(seed)
    n, p, plain = rng.integers(8, 200), rng.integers(1, 6), seed % 3 == 0
    X = rng.standard_normal((n, p))
    if not plain:
        X = (X + 10.0 ** rng.integers(0, 4, p)) * 10.0 ** rng.integers(-2, 3, p)
    y = X @ rng.standard_normal(p) + rng.standard_normal(n) * (seed % 2)
    A, data = np.column_stack([np.ones(n), X]), as_csv(X, y)
    Q, R = np.linalg.qr(A)
    answers = [np.linalg.lstsq(A, y)[0], np.linalg.solve(R, Q.T @ y), np.linalg.pinv(A) @ y]
    for coef in answers + [np.linalg.inv(A.T @ A) @ A.T @ y] * plain:
        assert check(listed(coef), data=data).exit_code == 0
    assert check(listed(answers[0], ".4g"), data=data).exit_code == 0
    assert check(listed(answers[0] * (1 + (1e-8 if plain else 1e-2))), data=data).exit_code == 1


def test_any_minimiser_of_a_singular_fit(check):
    data = "u,v,y\n0,0,1\n1,2,2\n2,4,2\n"
    for coef in "1.1667 0.5000 NA", "1.1667 0.1000 0.2000", "const 1.1667\nu 0 (omitted)\nv .25":
        assert check(coef, data=data).exit_code == 0
    assert check("1.1667 0.5000 0.2500", data=data).exit_code == 1


def test_another_method(check):
    A, y = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]), np.array([1.5, 2.25, 0.5, 2.25])
    flags = "--method", "ridge", "--set", "lam=0.7", "--intercept", "none"
    for lam, status in (0.7, 0), (0.7 + 1e-12, 0), (0.71, 1):
        coef = np.linalg.solve(A.T @ A + lam * np.eye(2), A.T @ y)
        assert check(listed(coef), *flags).exit_code == status


def test_a_large_mean_does_not_hide_a_flipped_slope_of_ridge(check):
    data, flags = "x,y\n-1,47.59998\n0,47.6\n1,47.60002\n", ("--method", "ridge", "--set", "lam=2")
    assert check("47.600000\n0.000010", *flags, data=data).exit_code == 0
    assert check("47.600000\n-0.000010", *flags, data=data).exit_code == 1


def test_a_long_sum_may_lose_more_than_a_short_one(run, tmp_path):
    """The same four rows, repeated, have the same answer and the same κ."""
    rows = np.loadtxt(DATA.splitlines()[1:], delimiter=",")
    (tmp_path / "coef.txt").write_text(listed([1.25 + 2e-12, 1.25, -0.5], ".16f"))
    for copies, cause in (1, "neither"), (2**18, "conditioning"):
        np.save(path := tmp_path / "long.npy", np.tile(rows, (copies, 1)))
        done = run("check", path, "--y", "V3", "--coef", "coef.txt")
        assert done.report["cause"]["(Intercept)"] == cause


def test_a_less_stable_method_is_excused_only_within_the_tolerance(check):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((30, 1)) + 1e-5 * rng.standard_normal((30, 2))
    y = X @ [2.0, 3.0]
    for error, cause in (1e-6, "method"), (1e-4, "neither"):
        done = check(
            listed([2 + error, 3 - error], ".15f"), "--intercept", "none", data=as_csv(X, y)
        )
        assert set(done.report["cause"].values()) == {cause}


@pytest.mark.parametrize("unit", ["e-400", "e400"])
def test_columns_beyond_the_range_of_floats(check, unit):
    data = f"x,y\n0,1\n1{unit},2\n2{unit},2\n"
    slope = f"e{-int(unit[1:])}"
    assert check(f"1.1666666666666670\n0.5000000000000001{slope}", data=data).exit_code == 0
    assert check(f"1.1666666666666670\n0.5010000000000000{slope}", data=data).exit_code == 1


@pytest.mark.parametrize(
    "coef",
    ["[0.5] 1.1667", "1.1667 [0.5]", "[1.1667] [[0.5]]", "intercept_: [1.1667]\ncoef_: [0.5]"],
)
def test_one_slope_is_told_from_the_intercept(check, coef):
    done = check(coef, data="x,y\n0,1\n1,2\n2,2\n")
    assert done.report["given"] == {"(Intercept)": "1.1667", "x": "0.5"}


def test_the_dots_of_glmnet_are_zeros(check):
    text = '3 x 1 sparse Matrix of class "dgCMatrix"\n s0\n(Intercept) 1.375\nV1 0.500\nV2 .    \n'
    flags = "--method", "lasso", "--set", "lam=0.75"
    assert check(text, *flags).exit_code == 0
    assert check(text.replace("0.500", "."), *flags).exit_code == 1
    assert "coef(fit, s = λ)" in check(text.replace("3 x 1", "3 x 2"), *flags).output


@pytest.mark.parametrize("weighted", [False, True])
def test_the_convention_of_standard_errors_is_named(check, weighted):
    linear = pytest.importorskip("statsmodels.regression.linear_model")
    rng = np.random.default_rng(0)
    X, w = rng.standard_normal((12, 2)), rng.integers(1, 5, 12) if weighted else np.ones(12)
    y, A = 50 * rng.standard_normal(12), np.column_stack([np.ones(12), X])
    model, data = linear.WLS(y, A, w), as_csv(np.column_stack([X, w]), y)

    def conventions(text):
        done = check(text, "--weights" if weighted else "--drop", "c2", data=data)
        assert done.exit_code == 0, done.output
        return done.report["stderr"]["conventions"]

    for kind in "classical", "HC0", "HC1", "HC2", "HC3":
        fit = model.fit(cov_type=kind.replace("classical", "nonrobust"))
        assert conventions(str(fit.summary().tables[1])) == [kind]
    fit = model.fit()
    factors = {"maximum-likelihood": 9 / 12, "unscaled": 1 / fit.scale, None: 1.001}
    for kind, factor in (
        factors | {"frequency-weights": 9 / (w.sum() - 3)} if weighted else factors
    ).items():
        rows = zip(fit.bse * factor**0.5, ["const", "c0", "c1"], fit.params, strict=True)
        text = "std.error,term,estimate\n" + "\n".join(",".join(map(str, row)) for row in rows)
        assert conventions(text) == [kind] * bool(kind)


@pytest.mark.parametrize("form", ["R's summary", "Stata"])
def test_printed_standard_errors(check, form):
    assert "The standard errors are the classical ones" in check(PRINTED[form]).output
    done = check(PRINTED[form].replace(".433", ".453"))
    assert (done.exit_code, "NO CONVENTION" in done.output) == (0, True)


def test_other_brackets_are_not_taken_for_slopes(check):
    assert check("coef [0.025 0.975]\nIntercept 1.25 0 9\np 1 0 9\nq 1 0 9\n").exit_code == 2
    done = check("> coef(fit)\n   [,1]\n(Intercept) 1.1667\nx 0.5\n", data="x,y\n0,1\n1,2\n2,2\n")
    assert done.exit_code == 0


def test_a_factor_as_stata_prints_it(check):
    text = "   y | Coefficient\n   a |\n  1  |  1.25\n     |\n  bc | -.5\n_cons | 1.25\n"
    data = DATA.replace("a,b c,y", "a,bc,y")
    done = check(text, "--formula", "y ~ C(a) + bc", data=data)
    assert done.report["given"] == {"(Intercept)": "1.25", "C(a)[T.1]": "1.25", "bc": "-.5"}
