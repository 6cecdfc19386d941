"""From files and folders to validated cases."""

import os
import reprlib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ..oracle.errors import InputError, unknown
from .answers import function
from .document import Document
from .model import FORMS, VERSION, Case, CaseFile, Columns, DataFile, Options

CORPUS = Path(__file__).with_name("corpus")

_KEYS: dict[str, type[BaseModel]] = {"options": Options, "data": DataFile, FORMS[1]: Columns}
_CAUSES = {
    "missing": "this key is required",
    "model_type": "expected keys and their values",
    "dict_type": "expected keys and their values",
    "list_type": "expected a list",
    "string_type": "expected text",
    "too_short": "this must not be empty",
    "string_too_short": "this must not be empty",
}


def load(*paths: str | os.PathLike[str]) -> list[Case]:
    """Read these files, and the YAML files under these folders. With none, the built-in corpus.

    Raises InputError, naming the file, the case and the field, if any is malformed.
    """
    return _read(map(Path, paths), _corpus) if paths else list(_corpus())


@cache
def _corpus() -> list[Case]:
    return _read([CORPUS], list)


def _read(paths: Iterable[Path], others: Callable[[], list[Case]]) -> list[Case]:
    """A case may use one that is read with it, or failing that one of the ``others``."""
    cases: dict[str, Case] = {}
    links: list[tuple[Case, str, Document, int]] = []
    files = {os.path.realpath(file): file for path in paths for file in _files(path)}
    for file in files.values():
        document = Document(file)
        for i, case in enumerate(_validate(document)):
            if case.id in cases:
                cause = f"the id is already used in {cases[case.id]._path}"
                raise document.error(("cases", i, "id"), cause)
            for field in ("method", "reference"):
                try:
                    function(getattr(case, field) or case.method)
                except InputError as error:
                    raise document.error(("cases", i, field), error) from None
            case._path = file
            cases[case.id] = case
            links += [(case, case.uses, document, i)] if case.uses else []
    known = {case.id: case for case in others()} | cases if links else cases
    for case, name, document, i in links:
        if name not in known:
            raise document.error(("cases", i, "uses"), unknown("case", name, known))
        if known[name].uses:
            raise document.error(("cases", i, "uses"), f"{name} itself uses a case: name that one")
        case._used = known[name]
    return list(cases.values())


def _files(path: Path) -> list[Path]:
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in (".yaml", ".yml")
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    if not files:
        raise InputError(f"{path}: the folder has no .yaml or .yml file")
    return files


def _validate(document: Document) -> list[Case]:
    content = document.content
    if isinstance(content, dict) and content.get("version", str(VERSION)) != str(VERSION):
        found = reprlib.repr(content["version"])
        cause = f"this lsqcert reads version {VERSION}, not {found}; a later one needs an upgrade"
        raise document.error(["version"], cause)
    try:
        return CaseFile.model_validate(content).cases
    except ValidationError as failure:
        # A misspelt key is also a missing one, and the spelling is the cause.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
    location = error["loc"]
    if error["type"] == "extra_forbidden":
        model = _KEYS.get(str(location[-2]), Case) if len(location) > 1 else CaseFile
        cause = str(unknown("key", str(location[-1])[:80], model.model_fields))
    else:
        cause = _CAUSES.get(error["type"], error["msg"].removeprefix("Value error, "))
    raise document.error([step for step in location if step not in FORMS], cause)
