"""A failure that is known, to a baseline or by name, must not hide a new one."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lsqcert


def solver(also_crashes=lambda X, w: False, message="needs 3 rows"):
    def fit(X, y, w):
        if len(X) < 3:
            raise IndexError("needs 3 rows")
        if also_crashes(X, w):
            raise IndexError(message)
        return np.linalg.lstsq(X * np.sqrt(w)[:, None], y * np.sqrt(w))[0]

    return fit


def on_zero_weights(X, w):
    return not w.all()


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    path = tmp_path_factory.mktemp("known") / "base.json"
    lsqcert.certify(solver(), "wls", effort="quick", baseline=path, update_baseline=True)
    return path


def regressions(fit, baseline, seed=0):
    report = lsqcert.certify(fit, "wls", effort="quick", baseline=baseline, seed=seed)
    return " ".join(report.results[0].regressions)


@pytest.mark.parametrize("seed", range(3))
def test_unchanged_code_raises_no_alarm(baseline, seed):
    assert not regressions(solver(), baseline, seed)


def test_a_crash_with_the_same_message_is_caught_on_another_seed(baseline):
    assert "in the group zero-weights" in regressions(solver(on_zero_weights), baseline, seed=1)


def test_a_rare_crash_is_caught_on_the_same_seed(baseline):
    rare = solver(lambda X, w: X.shape == (8, 2))
    assert "crash is new on" in regressions(rare, baseline)


def test_a_baseline_without_outcomes_compares_its_cases(baseline, tmp_path):
    document = json.loads(baseline.read_bytes())
    for key in ("outcomes", "failure_counts"):
        document["results"][0].pop(key, None)
    (old := tmp_path / "old.json").write_text(json.dumps(document))
    assert not regressions(solver(), old, seed=1)
    worse = solver(lambda X, w: len(X) == 3)
    assert "crash is new on these cases" in regressions(worse, old, seed=1)


def run_suite(folder, fit, known, *flags):
    source = f"""
import runpy, lsqcert
globals().update(solver=(own := runpy.run_path({str(Path(__file__))!r}))["solver"])
known = dict.fromkeys([{known!r}, "singular"], "as designed")
TestFit = lsqcert.suite({fit}, "wls", effort="quick", known_failures=known)
"""
    (folder / "test_it.py").write_text(source)
    command = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", *flags]
    selected = ["-k", "not singular"]
    return subprocess.run([*command, *selected], cwd=folder, capture_output=True, encoding="utf-8")


def test_a_suite_with_a_baseline_fails_and_an_update_says_why(tmp_path):
    flag, update = "--lsqcert-baseline=base.json", "--lsqcert-update-baseline"
    done = run_suite(tmp_path, "solver()", "crash", flag, update)
    assert done.returncode == 0, done.stdout
    worse = "solver(own['on_zero_weights'])"
    assert (
        "FAILED test_it.py::TestFit::test_baseline"
        in run_suite(tmp_path, worse, "crash", flag).stdout
    )
    done = run_suite(tmp_path, worse, "crash", flag, update)
    assert done.returncode == 0
    assert "makes the baseline WORSE: crash is new on" in done.stdout


def test_a_crash_that_is_known_by_its_message_needs_no_baseline(tmp_path):
    done = run_suite(tmp_path, "solver()", "crash: needs 3 rows")
    assert done.returncode == 0, done.stdout
    done = run_suite(tmp_path, "solver(own['on_zero_weights'], 'a zero')", "crash: needs 3 rows")
    assert done.returncode == 1
    assert "Not a known failure: IndexError: a zero" in done.stdout
