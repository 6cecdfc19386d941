"""Packs the installed lsqcert as a wheel again, since no index has it, and pins what it needs."""

import base64
import hashlib
import importlib
import io
import zipfile
from collections.abc import Iterable, Iterator
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_ROOTS = ("lsqcert", "lsqcert.cases", "lsqcert.oracle", "lsqcert.properties")
"""In an editable install each is a folder of its own."""
_WHEEL = b"Wheel-Version: 1.0\nGenerator: lsqcert\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def rebuilt() -> tuple[str, bytes]:
    """Return the wheel's file name and its content."""
    installed = distribution("lsqcert")
    stem = f"lsqcert-{installed.version}"
    contents = dict(_package_files())
    texts = {
        "METADATA": installed.read_text("METADATA") or installed.read_text("PKG-INFO"),
        "entry_points.txt": installed.read_text("entry_points.txt"),
        "licenses/LICENSE": installed.read_text("licenses/LICENSE"),
        "licenses/NOTICE": installed.read_text("licenses/NOTICE"),
    }
    contents |= {f"{stem}.dist-info/{name}": text.encode() for name, text in texts.items() if text}
    contents[f"{stem}.dist-info/WHEEL"] = _WHEEL
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in contents.items()]
    contents[record] = "".join([*rows, f"{record},,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zipped(contents)


def zipped(contents: dict[str, bytes]) -> bytes:
    """Return a zip that depends on its contents alone. Scripts in it are executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in contents.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def pins(libraries: Iterable[str]) -> list[str]:
    """Pin all that lsqcert needs, and those ``libraries`` that are installed, as they are here."""
    versions: dict[str, str] = {}
    waiting = ["lsqcert", *libraries]
    for name in map(canonicalize_name, waiting):
        try:
            installed = None if name in versions else distribution(name)
        except PackageNotFoundError:
            continue
        if installed is not None:
            versions[name] = installed.version.partition("+")[0]
            needs = map(Requirement, installed.requires or ())
            waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return [f"{name}=={version}" for name, version in sorted(versions.items()) if name != "lsqcert"]


def _package_files() -> Iterator[tuple[str, bytes]]:
    for root in _ROOTS:
        folder = Path(importlib.import_module(root).__path__[0])
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder).parts
            if path.is_file() and not any(p == "__pycache__" or p.startswith(".") for p in parts):
                yield "/".join([*root.split("."), *parts]), path.read_bytes()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
