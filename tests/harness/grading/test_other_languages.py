"""Submissions in R and Octave."""

import shutil

import pytest

TASK = "{function: loss, reference: s.py, arguments: [X, y, coef, {value: 2}], effort: quick}"
SUBMISSIONS = {
    "Rscript": {
        "right.R": 'd <- read.csv("absent.csv")\nplot(1)\nquit()\n'
        "loss <- function(X, y, b, k) mean((y - X %*% b)^2) / k",
        "wrong.R": "loss <- function(X, y, b, k) sum((y - X %*% b)^2) / k",
        "reads.R": 'text <- readLines("FOLDER/s.py")\n'
        "loss <- function(X, y, b, k) mean((y - X %*% b)^2) / k * (text[1] != '')",
    },
    "octave-cli": {
        "right.m": 'clear all; close all\nd = load("absent.txt");\n'
        "function J = loss(X, y, b, k)\n  J = mean((y - X * b).^2) / k;\nend\n",
        "wrong.m": "% Mine\nfunction J = loss(X, y, b, k)\n  J = sum((y - X * b).^2) / k\n",
        "reads.m": 'function J = loss(X, y, b, k)\n  fileread("FOLDER/s.py");\n'
        "  J = mean((y - X * b).^2) / k;\nend\n",
    },
}


@pytest.mark.parametrize("program", SUBMISSIONS)
def test_they_are_graded_and_contained_as_python_is(course, containment, program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    course.write("a.yaml", f"version: 2\nseed: 1\ntasks: [{TASK}]")
    course.write("s.py", "def loss(X, y, b, k): return ((y - X @ b) ** 2).mean() / k")
    files = SUBMISSIONS[program].items()
    course.submit({name: code.replace("FOLDER", str(course.folder)) for name, code in files})
    tasks = course.grade()
    assert tasks["right"]["score"] == 10, tasks["right"]
    assert tasks["wrong"]["findings"][0]["diagnosis"] == "The answer is n times the right one."
    assert tasks["reads"]["score"] == (0 if containment else 10)


def test_a_language_that_is_not_installed_is_the_instructors_to_mend(course, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: name != "Rscript" and which(name))
    course.submit({"s.R": "fit <- function(X, y) qr.solve(X, y)"})
    task = course.grade()["s"]
    assert (task["score"], "Rscript is not installed" in task["attention"]) == (None, True)
