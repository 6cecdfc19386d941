"""The autograder zip's own scripts, run in Gradescope's folder layout."""

import json
import os
import shlex
import subprocess
import sys
import zipfile
from importlib.metadata import version

import pytest

WRONG = "def fit(X, y): print('<b>'); return X[0] * float('nan')"


@pytest.fixture
def root(course, open_folder):
    target = course.folder / "autograder.zip"
    done = course.run("assignment", "gradescope", course.folder / "a.yaml", "--out", target)
    assert done.exit_code == 0, done.output
    with zipfile.ZipFile(target) as archive:
        for member in archive.infolist():
            archive.extract(member, open_folder / "source")
            (open_folder / "source" / member.filename).chmod(member.external_attr >> 16 & 0o777)
    (open_folder / "submission").mkdir()
    return open_folder


def script(root, name):
    env = {**os.environ, "AUTOGRADER": str(root)}
    subprocess.run([root / "source" / name], cwd=root, env=env, check=True)


def results(root, code):
    (root / "submission/hw.py").write_text(code)
    script(root, "run_autograder")
    return json.loads((root / "results/results.json").read_text(), parse_constant=pytest.fail)


def test_the_zip_holds_a_whole_wheel_and_pins(root):
    (wheel,) = (root / "source").glob("lsqcert-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert names >= {"lsqcert/oracle/rows/gram.py", "lsqcert/grading/templates/task.txt"}
    assert f"numpy=={version('numpy')}\n" in (root / "source/requirements.txt").read_text()


def test_there_are_results_even_if_nothing_was_installed(root):
    assert results(root, "")["score"] == 0


def test_run_autograder(root, containment):
    if not containment:
        pytest.skip("code cannot be contained here")
    (python := root / "environment/bin/python").parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o755)
    (test,) = results(root, WRONG)["tests"]
    assert (test["score"], test["max_score"], test["status"]) == (1, 10, "failed")
    assert test["output_format"] == "text"
    assert "not finite" in test["output"]


@pytest.mark.skipif(
    not os.environ.get("LSQCERT_TEST_SETUP"), reason="LSQCERT_TEST_SETUP is not set"
)
def test_setup_then_run_autograder(root, course):
    """This downloads packages."""
    script(root, "setup.sh")
    assert results(root, course.right)["tests"][0]["score"] == 10
    assert results(root, WRONG)["tests"][0]["score"] == 1
    again = root / "again.zip"  # now from an installed lsqcert, with no checkout
    command = ["assignment", "gradescope", root / "source/assignment.yaml", "--out", again]
    subprocess.run([root / "environment/bin/lsqcert", *command], check=True, cwd=root)
    (wheel,) = (root / "source").glob("lsqcert-*.whl")
    with zipfile.ZipFile(again) as archive:
        assert archive.read(wheel.name) == wheel.read_bytes()


def test_a_zip_needs_a_seed(course):
    course.assign(head="")
    done = course.run("assignment", "gradescope", course.folder / "a.yaml")
    assert done.exit_code == 2
    assert "has no seed" in done.output
