"""Builds Gradescope's autograder zip, and is what its ``run_autograder`` runs."""

import fnmatch
import sys
import zipfile
from pathlib import Path
from typing import Any

import yaml

from .. import outputs
from ..oracle.errors import InputError
from ..reports import strict_json
from ..subjects.languages import OCTAVE, R
from . import bundle, single, wheel
from .assignment import Assignment, Task, load
from .choice import language_of
from .feedback import render
from .grades import TaskGrade

LIBRARIES = ("scipy", "pandas", "scikit-learn", "statsmodels")
"""Students get those that the instructor has installed."""
CPU_SECONDS = 120
"""The budget of all tasks. Gradescope gives half a core for ten minutes, which must also cover
shrinking the counterexamples."""
_PACKAGES = {R: "r-base-core", OCTAVE: "octave"}
DEADLINE_SECONDS = 570
MAX_OUTPUT_LENGTH = 50_000


def build(assignment_file: Path, target: Path) -> None:
    assignment = load(assignment_file)
    if assignment.seed is None:
        raise InputError(
            f"{assignment_file} has no seed, so each build would pose other problems: "
            "add a line such as 'seed: ' and twenty random digits"
        )
    outputs.check([target], [assignment_file, *assignment.materials])
    name, content = wheel.rebuilt()
    share = CPU_SECONDS / len(assignment.tasks)
    given, files = bundle.packed(assignment, assignment.tasks)
    for task, entry in zip(assignment.tasks, given["tasks"], strict=True):
        entry["budget"] = min(task.budget, share)
    texts = {
        "setup.sh": render(
            "setup.sh",
            python="{}.{}".format(*sys.version_info),
            wheel=name,
            packages=_packages(assignment),
        ),
        "run_autograder": render("run_autograder", seconds=DEADLINE_SECONDS),
        "assignment.yaml": yaml.safe_dump(given, sort_keys=False),
        "requirements.txt": "".join(f"{pin}\n" for pin in wheel.pins(LIBRARIES)),
    }
    if taken := sorted(files.keys() & texts.keys()):
        raise InputError(f"Gradescope's zip has a {taken[0]} of its own: rename that support file")
    contents = {key: text.encode() for key, text in texts.items()}
    outputs.write(target, wheel.zipped({**files, **contents, name: content}), private=True)


def _packages(assignment: Assignment) -> list[str]:
    """Return Debian's package for each other language in which the assignment names a file."""
    names = [path.name for path in assignment.materials] + [t.file or "" for t in assignment.tasks]
    used = set(map(language_of, names))
    return [package for language, package in _PACKAGES.items() if language in used]


def default_target() -> Path:
    """The user did not name this file, so it may replace only a zip that lsqcert built."""
    if (target := Path("autograder.zip")).exists():
        try:
            with zipfile.ZipFile(target) as archive:
                ours = bool(fnmatch.filter(archive.namelist(), "lsqcert-*.whl"))
        except (OSError, zipfile.BadZipFile):
            ours = False
        if not ours:
            raise outputs.foreign(target, edited=False)
    return target


def run(root: Path) -> None:
    """Grade ``root/submission``. The results are complete and valid after every task."""
    assignment = load(root / "source/assignment.yaml")
    tests = {task.name: _unfinished(task) for task in assignment.tasks}
    private = [root / name for name in ("source", "results", "submission_metadata.json")]

    def save() -> None:
        results = {"stdout_visibility": "hidden", "tests": list(tests.values())}
        outputs.write(root / "results/results.json", strict_json.dumps(results))

    save()
    grades = single.graded(assignment, assignment.seed or 0, root / "submission", private)
    for task, grade in zip(assignment.tasks, grades, strict=True):
        tests[task.name] = _test(task, grade)
        save()


def _unfinished(task: Task) -> dict[str, Any]:
    return {
        "name": task.name,
        "name_format": "text",
        "score": 0,
        "max_score": task.points,
        "status": "failed",
        "output": "The grader stopped before it finished this task. Please tell your instructor.",
        "output_format": "text",
    }


def _test(task: Task, grade: TaskGrade) -> dict[str, Any]:
    output = render("task.txt", task=task, result=grade)
    if len(output) > MAX_OUTPUT_LENGTH:
        output = output[:MAX_OUTPUT_LENGTH] + "\n[The rest is left out.]"
    return {
        **_unfinished(task),
        "score": grade.score or 0,
        "status": "passed" if grade.score == round(task.points, 2) else "failed",
        "output": output,
        "extra_data": {"verdict": grade.verdict},
    }
