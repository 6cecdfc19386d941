"""The report as strict JSON, in which numbers that are not finite are strings."""

import json
import math
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from .model import SCHEMA, Report


def dumps(report: Report) -> str:
    head = {"schema": SCHEMA, "lsqcert": version("lsqcert"), "verdict": report.verdict}
    document = _strict({**head, "passed": report.passed, **asdict(report)})
    return json.dumps(document, allow_nan=False, indent=1) + "\n"


def _strict(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
