"""Verifying cases with the textbook solvers."""

import pytest
from click.testing import CliRunner

from lsqcert.cases import UnsupportedError, load, verify
from lsqcert.cli import main
from lsqcert.oracle import InputError

WIDE = {"X": [[1] * 13], "y": [1]}
LAR = {"method": "lar", "expect": {"lambdas[0]": 6, "unique": 1}}


def test_the_textbook_agrees_with_the_corpus():
    results = [verify(case, oracle="textbook") for case in load() if not case.needs_data]
    assert [str(check) for result in results for check in result.mismatches] == []
    assert sum(result.ok for result in results) >= 140


def test_a_wrong_figure_is_a_mismatch(case):
    claims = {"coef": ["7/6", "1/2"], "stderr[1]": "sqrt(3)/6", "p[1]": "1/3 + 1e-200"}
    result = verify(case(method="ols-inference", expect=claims), oracle="textbook")
    outcomes = [(check.ok, check.exact) for check in result.checks]
    assert outcomes == [(True, True), (True, False), (False, False)]


def test_a_field_that_it_lacks_is_not_verified(case):
    lacking = case(method="lar", let={"u": "unique"}, expect={"lambdas[0]": 6, "u": 1})
    result = verify(lacking, oracle="textbook")
    assert (result.ok, len(result.checks), len(result.unchecked)) == (False, 1, 1)
    assert verify(lacking).ok


def test_a_misspelt_field_is_still_an_error(case):
    with pytest.raises(InputError, match="did you mean 'coef'"):
        verify(case(expect={"ceof": 1}), oracle="textbook")


def test_what_it_cannot_solve_is_unsupported(case):
    with pytest.raises(UnsupportedError, match="at most 12 columns"):
        verify(case(inputs=WIDE), oracle="textbook")
    with pytest.raises(UnsupportedError, match="no solver for householder"):
        verify(case(method="householder"), oracle="textbook")
    with pytest.raises(InputError, match="unknown oracle"):
        verify(case(), oracle="slow")


def test_the_command_counts_each_outcome(case_file):
    files = case_file("a.yaml", id="wide", inputs=WIDE), case_file("b.yaml", **LAR)
    words = ["cases", "verify", "--oracle", "textbook", "mean", *map(str, files)]
    done = CliRunner().invoke(main, words)
    assert done.exit_code == 0
    assert "skipped   wide: the textbook solver takes at most 12 columns" in done.output
    assert "partial   mine\n  ? expect unique: the textbook does not give unique" in done.output
    assert "1 verified, 0 mismatched, 1 partly checked, 1 skipped" in done.output
