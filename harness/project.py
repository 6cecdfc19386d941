"""A project's settings: the table ``[tool.lsqcert]`` of its ``pyproject.toml``."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from .oracle.errors import InputError, unknown


class Project(BaseModel):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"))

    seed: int | None = None
    effort: str | None = None
    require: str | None = None
    timeout: float | None = None
    data: Path | None = None
    cases: Path | None = None
    # The rest are for the pytest plugin.
    isolate: bool | None = None
    baseline: Path | None = None
    known_failures: dict[str, dict[str, str]] = {}
    """For each suite, its known failures and the reason for each."""

    def keywords(self) -> dict[str, Any]:
        """Return the settings that are defaults for any run."""
        return self.model_dump(exclude_none=True, exclude={"baseline", "known_failures"})


def find(folder: Path) -> Path | None:
    """Return the nearest ``pyproject.toml`` at or above a folder."""
    candidates = (parent / "pyproject.toml" for parent in (folder, *folder.parents))
    return next(filter(Path.is_file, candidates), None)


def read(folder: Path) -> Project:
    """Read the settings that hold in a folder. Their paths are relative to their file."""
    if (path := find(folder)) is None:
        return Project()
    try:
        table = (
            tomllib.loads(path.read_text(encoding="utf-8-sig")).get("tool", {}).get("lsqcert", {})
        )
        table = {key.lower().replace("_", "-"): value for key, value in table.items()}
        known = [str(field.alias) for field in Project.model_fields.values()]
        for key in sorted(table.keys() - set(known)):
            raise unknown("setting", key, known)
        project = Project.model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{path}: tool.lsqcert.{place}: {first['msg']}") from None
    except (OSError, ValueError, AttributeError) as error:
        raise InputError(f"{path}: {error}") from None
    paths = {name: path.parent / value for name, value in project if isinstance(value, Path)}
    return project.model_copy(update=paths)
