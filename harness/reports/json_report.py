"""The report as strict JSON, in which numbers that are not finite are strings."""

import json
import math
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ..oracle.errors import InputError
from .model import SCHEMA, Report


def dumps(report: Report) -> str:
    head = {"schema": SCHEMA, "lsqcert": version("lsqcert"), "verdict": report.verdict}
    results = [asdict(replace(result, points=[], sample=None)) for result in report.results]
    for result in results:
        del result["points"], result["sample"]
    document = _strict({**head, "passed": report.passed, **vars(report), "results": results})
    return json.dumps(document, allow_nan=False, indent=1) + "\n"


def load(path: Path) -> Report:
    """Read a report back from a file, or raise InputError."""
    try:
        return loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise InputError(f"{path} is not a readable lsqcert report: {cause}")


def loads(text: str | bytes) -> Report:
    document = json.loads(text)
    if not isinstance(document, dict) or "schema" not in document:
        raise ValueError("it states no schema")
    if document["schema"] != SCHEMA:
        raise ValueError(f"its schema is {document['schema']!r}, and this lsqcert reads {SCHEMA}")
    return TypeAdapter(Report).validate_python(document)


def _strict(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
