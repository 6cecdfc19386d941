"""Packs an assignment with the files that it names, to be opened in another folder."""

from collections.abc import Sequence
from typing import Any

from .assignment import Assignment, Task, written
from .materials import laid_name

FOLDER = "checks"
"""Where the adapters and references go."""


def packed(
    assignment: Assignment, tasks: Sequence[Task]
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Return the assignment's content with only these tasks, and the files by their new names."""
    content, paths = written(assignment), dict(assignment.tasks[0].materials.support)
    if assignment.files:
        content["files"] = list(map(laid_name, assignment.files))
    entries = dict(zip((task.name for task in assignment.tasks), content["tasks"], strict=True))
    content["tasks"] = [entries[task.name] for task in tasks]
    for number, (task, entry) in enumerate(zip(tasks, content["tasks"], strict=True), 1):
        if task.adapter and (adapter := task.materials.adapter):
            paths[name := f"{FOLDER}/{number}/adapter/{adapter.name}"] = adapter
            entry["adapter"] = f"{name}:{task.adapter.rpartition(':')[2]}"
        if own := {f"{FOLDER}/{number}/{n}": p for n, p in task.materials.reference.items()}:
            paths |= own
            entry["reference"] = next(iter(own))
    return content, {name: path.read_bytes() for name, path in paths.items()}
