"""The results folder's memory: the seed, and each mark from the moment that it is made."""

import hashlib
import json
import sys
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ..oracle.errors import InputError
from ..reports import files
from .archives import Files
from .assignment import Assignment, Task, new_seed
from .marks import Mark


class Store:
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for name in ("marks", "feedback"):
                (folder / name).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
        self.folder = folder

    def seed(self, assignment: Assignment) -> int:
        """Return the assignment's seed, or else the one drawn on the first run."""
        if assignment.seed is not None:
            return assignment.seed
        if not (path := self.folder / "seed").exists():
            files.write(path, f"{new_seed()}\n")
            path.chmod(0o600)
        if not (digits := path.read_bytes().strip()).isdigit():
            raise InputError(f"{path} should hold the seed, a whole number")
        return int(digits)

    def recall(self, key: str) -> Mark | None:
        try:
            return Mark(**json.loads((self.folder / "marks" / f"{key}.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def keep(self, key: str, mark: Mark) -> None:
        files.write(self.folder / "marks" / f"{key}.json", json.dumps(asdict(mark)))


def key(student: str, task: Task, seed: int, file: str, submitted: Files, python: str) -> str:
    """Digest all that a mark depends on. Points and the rubric are not among it."""
    contents = {name: hashlib.sha256(p.read_bytes()).hexdigest() for name, p in submitted.items()}
    asked = task.model_dump(exclude={"points", "rubric"})
    facts = [student, asked, seed, file, contents, python, _versions()]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:32]


@cache
def _versions() -> list[str]:
    return [version("lsqcert"), version("numpy"), sys.version]
