"""Each example assignment gives its solution full marks."""

import os
import shutil
from pathlib import Path

import pytest
import yaml

from lsqcert.grading import assignment

EXAMPLES = sorted((Path(__file__).parents[3] / "examples/assignments").glob("*/assignment.yaml"))
PROGRAMS = {"r": "Rscript", "octave": "octave-cli"}
ALWAYS = {
    "descent": ["ridge"],
    "gradients": ["check"],
    "many-outputs": ["classify"],
    "methods-of-a-class": ["rmse", "batch descent"],
    "octave": ["descend with one variable"],
    "r-lasso": ["fit"],
    "tuning": ["tune"],
}
"""One task of each form. All are run if LSQCERT_TEST_SAMPLES is set, which takes a minute."""


def test_they_all_load():
    assert sum(len(assignment.load(path).tasks) for path in EXAMPLES) == 66


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.parent.name)
def test_the_solution_has_full_marks(course, path):
    name, content = path.parent.name, yaml.safe_load(path.read_bytes())
    if (program := PROGRAMS.get(name.partition("-")[0])) and not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    content["tasks"] = [
        entry | {"effort": "quick"}
        for entry, task in zip(content["tasks"], assignment.load(path).tasks, strict=True)
        if os.environ.get("LSQCERT_TEST_SAMPLES") or task.name in ALWAYS.get(name, ())
    ]
    if not content["tasks"]:
        pytest.skip("LSQCERT_TEST_SAMPLES is not set")
    folder = shutil.copytree(path.parent, course.folder / name)
    (folder / path.name).write_text(yaml.safe_dump(content, sort_keys=False))
    done = course.run("assignment", "try", folder / path.name, *folder.glob("solution*"))
    assert done.exit_code == 0, done.output
    assert done.output.count("10 of 10 points") == len(content["tasks"])
