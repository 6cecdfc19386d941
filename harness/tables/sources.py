"""Standard input, pipes and compressed files, as plain files that can be read more than once."""

import bz2
import gzip
import lzma
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import click

from ..oracle.errors import InputError
from .formats import naming
from .table import read_as

STANDARD_INPUT = Path("-")
MAX_RATIO = 200
"""How many times its size a file may unpack to, beyond its first 64 MB."""


def _zstandard(path: Path) -> Any:
    import pyarrow as pa

    return pa.input_stream(path, "zstd")


_OPENERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _zstandard,
}


@contextmanager
def plain_file(path: Path) -> Iterator[Path]:
    """Give the path itself, or that of a temporary copy whose ending says what kind it is."""
    streamed = path == STANDARD_INPUT or path.is_fifo()
    if not (streamed or (path.is_file() and path.suffix.lower() in (*_OPENERS, ".zip"))):
        yield path
        return
    with TemporaryDirectory(prefix="lsqcert-") as folder:
        with naming(path):
            if streamed:
                with click.open_file(path, "rb") as source:
                    copy = _copy(source, folder, path.suffix, math.inf)
            else:
                copy = _unpack(path, folder)
        yield copy


def _unpack(path: Path, folder: str) -> Path:
    limit, suffix = 2**26 + MAX_RATIO * path.stat().st_size, path.suffix.lower()
    if suffix in _OPENERS:
        with _OPENERS[suffix](path) as source:
            return _copy(source, folder, Path(path.stem).suffix, limit)
    with read_as("zip archive"):
        archive = ZipFile(path)
    with archive:
        names = [name for name in archive.namelist() if _is_data(name)]
        if len(names) != 1:
            raise InputError(f"it holds {len(names)} files, not one: unpack it, and name the table")
        with read_as("zip archive"):
            member = archive.open(names[0])
        with member:
            return _copy(member, folder, PurePosixPath(names[0]).suffix, limit)


def _is_data(name: str) -> bool:
    """Folders are no data, nor are the hidden files that macOS adds to an archive."""
    return not (name.endswith("/") or PurePosixPath(name).name.startswith("."))


def _copy(source: Any, folder: str, suffix: str, limit: float) -> Path:
    with (copy := Path(folder, f"table{suffix}")).open("wb") as target:
        while True:
            with read_as("stream"):
                chunk = source.read(2**20)
            if not chunk:
                return copy
            target.write(chunk)
            if target.tell() > limit:
                raise InputError(f"it unpacks to over {MAX_RATIO} times its size: unpack it first")
