"""An assignment: its tasks, their points and the rubric."""

import importlib.util
import keyword
import pkgutil
import secrets
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from ..cases.document import Document
from ..engine.settings import Settings
from ..oracle.errors import InputError
from ..properties import Method, Options, method_named
from ..properties.core.convention import Convention, Declarations
from .forms import Form, Weight

VERSION = 1
MAX_TASKS = 100
LIBRARIES = ("numpy", "scipy", "pandas", "sklearn", "statsmodels")
"""A ban within one of these is checked by importing it. No other name is ever imported."""

Seconds = Annotated[float, Field(gt=0, le=3600)]


def _dotted(name: str) -> str:
    for part in name.split("."):
        if not part.isidentifier() or keyword.iskeyword(part) or part.startswith("__"):
            raise InputError(f"{name!r} is not a public Python name")
    return name


Dotted = Annotated[str, Field(max_length=200), AfterValidator(_dotted)]
_ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class Rubric(Form):
    """The weight of each line. A task's points are shared out in proportion."""

    runs: Weight = 1
    examples: Weight = 2
    general: Weight = 4
    edges: Weight = 3
    stability: Weight = 0
    singular: Weight = 0
    arguments: Weight = 0

    @model_validator(mode="after")
    def _weighs_something(self) -> Self:
        if not any(weight for _, weight in self):
            raise InputError("some line of the rubric must have a weight")
        return self


class Task(Form):
    name: str = Field(min_length=1)
    method: Annotated[str, AfterValidator(lambda name: method_named(name).name)]
    function: Dotted = "fit"
    file: str | None = None
    points: Weight = 10
    rubric: Rubric | None = None
    ban: Annotated[list[Dotted], _ONE_OR_MORE] = Field([])
    intercept: Literal["none", "first", "last"] | None = None
    weights: bool | None = None
    outputs: Literal["one", "many"] | None = None
    positive: bool | None = None
    dtype: Literal["float64", "float32"] | None = None
    penalty_scale: str = "1"
    tol: float | None = None
    exclude: Annotated[list[str], _ONE_OR_MORE] = Field([])
    keys: str | dict[str, str | None] | None = None
    effort: str = "normal"
    timeout: Seconds = 5
    budget: Seconds = 30
    memory: Annotated[int, Field(ge=512, le=2**20)] = 2048

    @model_validator(mode="before")
    @classmethod
    def _named_after_its_method(cls, given: Any) -> Any:
        return {"name": given.get("method", "task"), **given} if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        _ = self.convention, Settings.of(effort=self.effort)
        return self

    @property
    def record(self) -> Method:
        return method_named(self.method)

    @property
    def options(self) -> Options:
        return self.record.options(**self.model_dump(include=set(Options.__annotations__)))

    @property
    def convention(self) -> Convention:
        declared = self.model_dump(include=set(Declarations.model_fields))
        return Convention.of(method=self.record, options=self.options, **declared)

    @property
    def call(self) -> str:
        return f"{self.function}({', '.join(self.convention.arguments)})"


class Assignment(Form):
    version: Literal["1"] = "1"
    title: str = Field("Assignment", min_length=1)
    seed: Annotated[int, Field(ge=0)] | None = None
    rubric: Rubric = Rubric()
    tasks: list[Task] = Field(min_length=1, max_length=MAX_TASKS)

    @field_validator("tasks")
    @classmethod
    def _distinct(cls, tasks: list[Task]) -> list[Task]:
        names = [task.name for task in tasks]
        for name in {name for name in names if names.count(name) > 1}:
            raise InputError(f"two tasks are named {name!r}: give each a name of its own")
        return tasks

    @property
    def points(self) -> float:
        return round(sum(task.points for task in self.tasks), 2)

    def shares(self, task: Task) -> dict[str, float]:
        """Return the points that each line of the rubric is worth in a task."""
        weights = dict(task.rubric or self.rubric)
        return {line: task.points * w / sum(weights.values()) for line, w in weights.items()}


def load(path: Path) -> Assignment:
    """Read an assignment. Raises InputError, naming the line and the key."""
    keys = [*Assignment.model_fields, *Task.model_fields, *Rubric.model_fields]
    document = Document(path)
    document.check_version(VERSION)
    assignment = document.validated(Assignment, lambda _: keys)
    for i, task in enumerate(assignment.tasks):
        for name in filter(_misspelt, task.ban):
            cause = f"there is no {name}: give its full name, such as numpy.linalg.lstsq"
            raise document.error(("tasks", i, "ban"), cause)
    return assignment


def written(assignment: Assignment) -> dict[str, Any]:
    """Return what its file said, and the version even if it said none."""
    return {"version": VERSION, **assignment.model_dump(exclude={"version"}, exclude_unset=True)}


def new_seed() -> int:
    """Too large to be found by trying seeds against a counterexample."""
    return secrets.randbits(96)


def _misspelt(name: str) -> bool:
    """A ban that names nothing would never act. A library that is absent cannot be checked."""
    library = name.partition(".")[0]
    if importlib.util.find_spec(library) is None:
        return library in ("np", "sp", "la", "linalg") or hasattr(np.linalg, library)
    try:
        return library in LIBRARIES and name != library and pkgutil.resolve_name(name) is None
    except (ImportError, AttributeError, ValueError):
        return True
