import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from lsqcert.reports import json_report
from lsqcert.reports.baseline import Baseline

RIGHT = "def fit(X, y): return lstsq(X, y)"
BASELINE = ("--baseline", "base.json")


@pytest.fixture
def stored(certify_source, tmp_path):
    assert certify_source(RIGHT, *BASELINE, "--update-baseline").exit_code == 0
    return tmp_path / "base.json"


def test_another_deck_does_not_trip_it(certify_source, stored):
    for seed in range(1, 5):
        assert certify_source(RIGHT, *BASELINE, f"--seed={seed}").exit_code == 0


@pytest.mark.parametrize(
    "machine", [{"OPENBLAS_CORETYPE": "Nehalem"}, {"OPENBLAS_NUM_THREADS": "2"}], ids=str
)
def test_another_blas_does_not_trip_it(stored, machine):
    command = [
        sys.executable,
        "-m",
        "lsqcert",
        "certify",
        "subject.py",
        "--effort=quick",
        *BASELINE,
    ]
    done = subprocess.run(command, env={**os.environ, **machine}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("lstsq(X, y) * (1 + 4e-14)", "accuracy has dropped"),
        ("np.linalg.pinv(X) @ y", "stability was normwise, and is forward"),
        ("np.linalg.solve(X.T @ X, X.T @ y)", "verdict was certified, and is fragile"),
        ("lstsq(X, y) if np.linalg.cond(X) < 2000 else np.nan * X[0]", "share of hard problems"),
    ],
)
def test_a_regression_fails(certify_source, stored, answer, words):
    before = stored.read_bytes()
    source = f"def fit(X, y): return {answer}"
    done = certify_source(source, *BASELINE, "--require=right", "--junit=junit.xml")
    assert done.exit_code == 1
    assert words in " ".join(done.stdout.split())
    assert stored.read_bytes() == before
    (failure,) = ElementTree.parse("junit.xml").findall(".//failure")
    assert words in failure.text


def test_an_update_keeps_other_results(cli, stored):
    cli("certify", "numpy.linalg.qr", "--effort=quick", *BASELINE, "--update-baseline")
    assert [r["method"] for r in json.loads(stored.read_bytes())["results"]] == ["ols", "qr"]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:500], "not a readable lsqcert report"),
        (lambda text: "[]", "no schema"),
        (lambda text: "[" * 10**5, "not a readable lsqcert report"),
        (lambda text: text.replace('"schema": 1', '"schema": 9'), "reads version 1, not 9"),
        (lambda text: text.replace('"normwise"', '"fine"'), "results.0.stability"),
    ],
)
def test_a_damaged_one_is_refused_and_left(certify_source, stored, damage, words):
    stored.write_text(text := damage(stored.read_text()))
    for flags in ([], ["--update-baseline"]):
        done = certify_source(RIGHT, *BASELINE, *flags)
        assert (done.exit_code, stored.read_text()) == (2, text)
        assert words in done.stderr


def test_one_for_other_options_is_refused(certify_source, stored):
    done = certify_source(RIGHT, *BASELINE, "--intercept=first")
    assert done.exit_code == 2
    assert "It holds subject.py:fit as ols" in done.stderr


def test_a_report_cannot_overwrite_it_by_accident(certify_source, stored):
    assert "explicit update" in certify_source(RIGHT, *BASELINE, "--json=base.json").stderr


def test_junit_and_markdown_keep_a_subjects_words_as_text(certify_source, tmp_path):
    (tmp_path / "page.md").write_text("earlier\n")
    source = "def fit(X, y): raise ValueError('<b>```\\x00')"
    done = certify_source(source, "--junit=junit.xml", "--markdown=page.md")
    root = ElementTree.parse("junit.xml").getroot()
    assert int(root.get("tests")) == len(done.result["checks"])
    assert "<b>```\\x00" in root.find(".//failure").text
    page = (tmp_path / "page.md").read_text(encoding="utf-8")
    assert page.startswith("earlier\n")
    assert "<b>" in page.split("````")[1]


def test_an_update_says_what_it_made_worse(certify_source, stored):
    source = "def fit(X, y): return np.linalg.pinv(X) @ y"
    done = certify_source(source, *BASELINE, "--update-baseline", "--require=right")
    assert done.exit_code == 0
    assert "makes the baseline WORSE: the stability was normwise" in done.stdout
    assert "WORSE" not in certify_source(source, *BASELINE, "--update-baseline").stdout


def test_updates_at_the_same_time_lose_nothing_and_leave_no_lock(stored, tmp_path):
    report = json_report.load(stored)
    opened = [Baseline(stored, updating=True) for _ in range(8)]

    def update(number):
        results = [replace(report.results[0], subject=f"fit{number}")]
        opened[number].update(replace(report, results=results))

    before = set(tmp_path.iterdir())
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(update, range(8)))
    assert len(json_report.load(stored).results) == 9
    assert set(tmp_path.iterdir()) == before


def test_a_lone_result_serves_a_renamed_subject_but_not_a_second_one(cli, stored, tmp_path):
    shutil.copy(tmp_path / "subject.py", tmp_path / "other.py")
    done = cli("certify", "other.py:fit", "--effort=quick", *BASELINE)
    assert done.exit_code == 2
    assert "no result for other.py:fit" in done.stderr
    assert cli("certify", "./subject.py", "--effort=quick", *BASELINE).exit_code == 0
    (tmp_path / "subject.py").unlink()
    done = cli("certify", "other.py:fit", "--effort=quick", *BASELINE)
    assert done.exit_code == 0
    assert "that of subject.py:fit" in done.stdout


def test_one_built_in_is_not_compared_with_another(cli):
    cli("certify", "numpy.linalg.pinv", "--effort=quick", *BASELINE, "--update-baseline")
    assert cli("certify", "numpy.linalg.lstsq", "--effort=quick", *BASELINE).exit_code == 2
