"""Starts an assignment, and writes what the students are given. That never holds the seed."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml

from .. import outputs
from ..oracle.errors import InputError
from ..properties import method_named
from ..properties.core.thresholds import EASY_EXCESS, ORTHOGONAL_ERROR, PRECISIONS
from ..subjects.languages import PYTHON
from . import bundle
from .assignment import VERSION, Assignment, Task, load, new_seed
from .choice import language_of
from .feedback import render


def start(
    folder: Path, title: str | None, methods: Sequence[str], intercept: str | None = None
) -> list[Path]:
    """Write ``assignment.yaml``, with one task for each method, and the handout."""
    if (path := folder / "assignment.yaml").exists():
        raise InputError(f"{path} exists already")
    names = list(dict.fromkeys(method_named(method).name for method in methods))
    taking = [name for name in names if "intercept" in method_named(name).accepts] or names
    tasks = []
    for name in names:
        given = {"intercept": intercept} if intercept and name in taking else {}
        method_named(name).options(**given)
        function = re.sub(r"\W", "_", name) if names[1:] else "fit"
        results = method_named(name).returns
        shares = {"returns": dict.fromkeys(results, 1)} if results[1:] else {}
        tasks.append(
            {"name": name, "method": name, "function": function, **given, **shares, "points": 10}
        )
    head = _yaml({"version": VERSION, "title": title or folder.resolve().name})
    text = render("assignment.yaml", head=head, seed=new_seed(), tasks=_yaml({"tasks": tasks}))
    starters = _starters([Task.model_validate(task) for task in tasks])
    _handout_folder(folder / "handout").check(["README.md", "check.yaml", *starters])
    outputs.make_folder(folder)
    outputs.write(path, text, private=True)
    return [path, *write(load(path), folder / "handout")]


def write(
    assignment: Assignment, folder: Path, inputs: Iterable[Path] = (), include: Collection[str] = ()
) -> list[Path]:
    """Write the instructions, the starter and support files, and the assignment for the self-check.

    That leaves out a task with an ``adapter`` or a ``reference``, unless they are to be included.
    Raises InputError, and writes nothing, if that would replace a file that was edited.
    """
    contents = _contents(assignment, include)
    handout = _handout_folder(folder, [*inputs, *assignment.materials])
    handout.write(contents)
    for pattern in ("*.py", "check.yaml", f"{bundle.FOLDER}/**/*"):
        handout.remove_stale(pattern, contents)
    return [folder / name for name in contents]


def _handout_folder(folder: Path, inputs: Iterable[Path] = ()) -> outputs.Folder:
    """lsqcert 0.1 kept no checksums: its files are unedited if ``check.yaml`` reproduces them."""
    try:
        before = _contents(load(folder / "check.yaml"))
    except InputError:
        before = {}

    def unedited(name: str, content: bytes) -> bool:
        return name in before and outputs.checksum(before[name]) == outputs.checksum(content)

    return outputs.Folder(folder, inputs, unedited)


def _in_python(task: Task) -> bool:
    return language_of(task.file or task.reference or "") is PYTHON


def _starters(tasks: Sequence[Task]) -> dict[str, list[Task]]:
    """Return the tasks that go in each starter file."""
    starters: dict[str, list[Task]] = {}
    functions = [task.function for task in tasks]
    for task in tasks:
        if task.adapter or not _in_python(task):  # the instructor's own handout describes it
            continue
        usual = "solution.py" if functions.count(task.function) == 1 else f"{task.name}.py"
        stem = re.sub(r"[^\w. -]", "_", Path(task.file or usual).stem)
        starters.setdefault(f"{stem}.py", []).append(task)
    return starters


def _contents(assignment: Assignment, include: Collection[str] = ()) -> dict[str, str | bytes]:
    starters = _starters(assignment.tasks)
    checked = [
        task
        for task in assignment.tasks
        if all(key in include or not getattr(task, key) for key in ("adapter", "reference"))
    ]
    public, files = bundle.packed(assignment, checked)
    public.pop("seed", None)
    started = [task for tasks in starters.values() for task in tasks]
    limits = {"EASY_EXCESS": EASY_EXCESS, "ORTHOGONAL_ERROR": ORTHOGONAL_ERROR}
    return {
        "README.md": render(
            "handout.md",
            assignment=assignment,
            starters=starters,
            others=[task for task in assignment.tasks if task not in started],
            unchecked=[task.name for task in assignment.tasks if task not in checked],
            proportional=all(map(assignment.is_proportional, assignment.tasks)),
            PRECISIONS=PRECISIONS,
            **limits,
        ),
        **({"check.yaml": _yaml(public) + "\n"} if checked else {}),
        **{name: render("starter.txt", tasks=tasks) for name, tasks in starters.items()},
        **files,
    }


def _yaml(content: dict[str, Any]) -> str:
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True).rstrip()
