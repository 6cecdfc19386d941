"""The assignment file, the handout and the self-check."""

import ast
import re

import pytest

from lsqcert.grading import assignment, handout
from lsqcert.oracle import InputError
from lsqcert.properties import all_methods


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title: x", "a.yaml:1: tasks: this key is required"),
        ("tasks: []", "must not be empty"),
        ("tasks:\n- method: rigde", "a.yaml:2: tasks.0.method: unknown method 'rigde'"),
        ("tasks: [{method: ols, pionts: 1}]", "did you mean 'points'"),
        ("tasks: [{method: ols, points: -1}]", "greater than or equal to 0"),
        ("tasks: [{method: ols, seed: 1}]", "belongs elsewhere"),
        ("tasks: [{method: qr, intercept: first}]", "does not apply to qr"),
        ("tasks: [{method: ols, penalty_scale: n}]", "no penalty"),
        ("tasks: [{method: ols, effort: low}]", "unknown value of effort"),
        ("tasks: [{method: ols}, {method: ols}]", "two tasks are named 'ols'"),
        ("tasks: [{method: ols, ban: np.linalg.lstsq}]", "give its full name"),
        ("tasks: [{method: ols, ban: [numpy.linalg.lstsqq]}]", "give its full name"),
        ("tasks: [{method: ols, ban: [pinv]}]", "give its full name"),
        ("rubric: {runs: 0, examples: 0, general: 0, edges: 0}\ntasks: [{method: ols}]", "weight"),
        ("version: 3\ntasks: [{method: ols}]", "reads version 2, not '3'"),
        ("tasks: [{method: ols, ban: [numpy.f2py.__main__]}]", "not a public Python name"),
        ("tasks:\n\t- method: ols", "(line 2 is indented with a tab: use plain spaces)"),
        ("tasks:\n- method:\xa0ols", "(line 2 has a no-break space: use plain spaces)"),
    ],
)
def test_a_bad_assignment_is_refused(course, text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        assignment.load(course.write("a.yaml", text))


def test_every_method_can_be_set(tmp_path):
    handout.start(tmp_path, "All: of them", list(all_methods()))
    private = assignment.load(tmp_path / "assignment.yaml")
    public = assignment.load(tmp_path / "handout/check.yaml")
    assert public == private.model_copy(update={"seed": None})
    assert not any(str(private.seed) in p.read_text() for p in (tmp_path / "handout").iterdir())
    functions = ast.parse((tmp_path / "handout/solution.py").read_text()).body[1:]
    assert [(f.name, [a.arg for a in f.args.args]) for f in functions] == [
        (task.function, list(task.convention.arguments)) for task in private.tasks
    ]
    with pytest.raises(InputError, match="exists already"):
        handout.start(tmp_path, None, ["ols"])


def test_a_ban_imports_nothing_of_its_own_choosing(course, monkeypatch):
    monkeypatch.syspath_prepend(course.write("loud.py", "raise SystemExit").parent)
    course.assign("ban: [loud.fit]")
    assert assignment.load(course.folder / "a.yaml").tasks[0].ban == ["loud.fit"]


def test_the_intercept_goes_to_the_tasks_that_can_have_one(tmp_path):
    path, *_ = handout.start(tmp_path, None, ["ridge", "qr"], "first")
    assert [task.intercept for task in assignment.load(path).tasks] == ["first", None]
    with pytest.raises(InputError, match="does not apply to qr"):
        handout.start(tmp_path / "other", None, ["qr"], "first")


def test_the_self_check(course):
    assert course.run("assignment", "handout", course.folder / "a.yaml").exit_code == 0
    check = "assignment", "check", course.folder / "handout/check.yaml"
    done = course.run(*check, course.folder / "handout")
    assert done.exit_code == 1
    assert "NotImplementedError" in done.output
    done = course.run(*check, course.write("handout/mine.py", course.right))
    assert done.exit_code == 0
    assert done.output.startswith("t: right, 10 of 10 points (mine.py)")


def test_tasks_are_scored_apart(course):
    tasks = "[{method: ols, effort: quick}, {method: qr, function: qr, points: 5, effort: quick}]"
    course.write("a.yaml", f"seed: 1\ntasks: {tasks}")
    course.submit({"s.py": "import numpy\ndef qr(X): return [-a for a in numpy.linalg.qr(X)]"})
    course.grade()
    (student,) = course.grades["submissions"]
    assert [task["verdict"] for task in student["tasks"]] == ["broken", "certified"]
    assert student["score"] == 5
