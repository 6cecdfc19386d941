"""The folder of stand-alone scripts, for each fault.

Users run everything in this folder, so it holds no record of what was written. Each script ends
with its own checksum instead.
"""

import os
import re
from collections import Counter
from itertools import product
from pathlib import Path
from typing import get_args

from .. import outputs
from ..properties.core.thresholds import Class
from .model import Finding, Kind, Result
from .terminal import clearest

_CHECKSUM = b"# Checksum of the lines above: "


def check(folder: Path, subject: str, method: str, suffix: str) -> list[Path]:
    """Return every script that a run could write. Raise InputError if the user has one of them."""
    outputs.check_folder(folder)
    paths = [
        folder / _name(subject, method, kind, class_.value, suffix)
        for kind, class_ in product(get_args(Kind), Class)
    ]
    further = (folder.glob(f"{path.stem}_[0-9]*{suffix}") for path in paths)
    paths += [path for each in list(further) for path in each if re.search(r"_\d+$", path.stem)]
    for path in filter(os.path.lexists, paths):
        _read_our_own(path)
    return paths


def write(folder: Path, result: Result, suffix: str) -> None:
    """A fault has a script for each kind and class. A later fault of the same gets a number."""
    outputs.make_folder(folder)
    taken = Counter[tuple[str, str]]()
    for fault in result.faults():
        for key in dict.fromkeys((finding.kind, finding.input_class) for finding in fault):
            taken[key] += 1
            number = f"_{taken[key]}" * (taken[key] > 1)
            finding = clearest([each for each in fault if (each.kind, each.input_class) == key])
            _write(folder, _name(result.subject, result.method, *key, number + suffix), finding)


def _write(folder: Path, name: str, finding: Finding) -> None:
    checksum = outputs.checksum(finding.script)
    if os.path.lexists(folder / name):
        old = _read_our_own(folder / name)  # it may have been edited during the run
        if _CHECKSUM not in old and outputs.checksum(old) != checksum:
            outputs.back_up(folder, name, old)
    outputs.write(folder / name, f"{finding.script}{_CHECKSUM.decode()}{checksum}\n")


def _name(subject: str, method: str, kind: str, input_class: str, suffix: str) -> str:
    return re.sub(r"\W+", "_", f"repro_{subject[-100:]}_{method}_{kind}_{input_class}") + suffix


def _read_our_own(path: Path) -> bytes:
    """Version 0.1.0 wrote no checksum. Its scripts begin with ``# SUBJECT as METHOD:``."""
    content = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    script, marker, checksum = content.rpartition(_CHECKSUM)
    if marker and checksum.strip() != outputs.checksum(script).encode():
        raise outputs.foreign(path, edited=True)
    title = re.sub(rb"\r?\n# ", b" ", content[:2000])
    if not (marker or re.match(rb"# .+ as [\w -]+:", title)):
        raise outputs.foreign(path, edited=False)
    return content
