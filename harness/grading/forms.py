"""Checks an instructor's YAML file against a model, with errors that name the line."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from ..cases.document import Document
from ..oracle.errors import unknown

T = TypeVar("T")


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def read(path: Path, shape: type[T], keys: Iterable[str]) -> tuple[T, Document]:
    """``keys`` are those to suggest for one that is misspelt."""
    document = Document(path)
    try:
        return TypeAdapter(shape).validate_python(document.content), document
    except ValidationError as failure:
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
    cause = error["msg"].removeprefix("Value error, ").partition(" or instance of")[0]
    if error["type"] == "extra_forbidden":
        key = str(error["loc"][-1])[:80]
        cause = "this key belongs elsewhere" if key in keys else str(unknown("key", key, keys))
    raise document.error(error["loc"], cause)
