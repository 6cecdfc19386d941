"""Lists the files in folders and zips, within limits. No name can lead outside its folder."""

import errno
import itertools
import lzma
import os
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import TypeAlias

from ..oracle.errors import InputError

Files: TypeAlias = dict[str, Path]
"""Where each file is on disk, under its relative name."""


@dataclass(frozen=True)
class Limit:
    megabytes: int
    files: int

    def check(self, what: str, size: int, count: int) -> None:
        if size > self.megabytes * 2**20:
            raise InputError(f"{what} holds more than {self.megabytes:,} MB")
        if count > self.files:
            raise InputError(f"{what} holds more than {self.files:,} files")


DOWNLOAD = Limit(4096, 100_000)
SUBMISSION = Limit(100, 2000)
MAX_ZIP_DEPTH = 3
"""Zips within a student's zips are opened this far down."""
MAX_PATH_LENGTH = 1000

_IGNORED = frozenset({"__MACOSX", "__pycache__", "site-packages", "venv"})
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def out_of_resources(error: Exception) -> bool:
    """Whether the grader's own disk or memory is full. That is no fault of a student's."""
    full = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOMEM)
    return isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno in full)


def _ignored(part: str) -> bool:
    return part.startswith(".") or part in _IGNORED


def listed(folder: Path, without: frozenset[Path]) -> Files:
    """Symbolic links are left out: one could point at the grades."""

    def walk(parent: Path) -> Iterator[Path]:
        for path in sorted(parent.iterdir()):
            if not (_ignored(path.name) or path.is_symlink() or path in without):
                yield from walk(path) if path.is_dir() else [path] * path.is_file()

    try:
        return {path.relative_to(folder).as_posix(): path for path in walk(folder)}
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


class Unpacker:
    """Writes members under numbers of its own, so that their names never reach the disk here."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700)
        self._places = (folder / str(number) for number in itertools.count())

    def unpack(self, path: Path, name: str, limit: Limit) -> Files:
        try:
            with zipfile.ZipFile(path) as archive:
                members = [(_safe(m.filename, name), m) for m in archive.infolist()]
                members = [(parts, m) for parts, m in members if _wanted(parts, m)]
                # zipfile gives no more bytes than a member declares.
                limit.check(name, sum(member.file_size for _, member in members), len(members))
                paths = {parts for parts, _ in members}
                if any(parts[:i] in paths for parts in paths for i in range(len(parts))):
                    raise InputError(f"{name} has a file and a folder of one name")
                files = {}
                for parts, member in members:
                    files["/".join(parts)] = place = next(self._places)
                    with archive.open(member) as source, place.open("wb") as target:
                        shutil.copyfileobj(source, target)
                return files
        except InputError:
            raise
        except (*_BAD_ZIP, OSError) as error:
            if out_of_resources(error):
                raise
            cause = "it has a password" if "password" in str(error) else error
            raise InputError(f"cannot unpack {name}: {cause}") from None

    def opened(self, files: Files) -> Files:
        """Replace each of a student's zips with a folder of its contents."""
        opened: Files = {}
        sizes: list[int] = []

        def take(found: Files, prefix: str, depth: int) -> None:
            sizes.extend(path.stat().st_size for path in set(found.values()))
            SUBMISSION.check("the submission", sum(sizes), len(sizes))
            for name, path in found.items():
                if not os.access(path, os.R_OK):
                    raise InputError(f"cannot read {name}: permission denied")
                if not is_zip(name):
                    opened[prefix + name] = path
                elif depth == MAX_ZIP_DEPTH:
                    raise InputError(f"{name} is a zip within {MAX_ZIP_DEPTH} others")
                else:
                    take(self.unpack(path, name, SUBMISSION), f"{prefix}{name}/", depth + 1)

        take(files, "", 0)
        return opened


def _safe(member: str, archive: str) -> tuple[str, ...]:
    path = PurePosixPath(member.replace("\\", "/"))
    if path.is_absolute() or PureWindowsPath(member).is_absolute() or ".." in path.parts:
        raise InputError(f"{archive} has a path that leaves its folder: {member[:200]}")
    if len(member) > MAX_PATH_LENGTH:
        raise InputError(
            f"{archive} has a path of over {MAX_PATH_LENGTH} characters: {member[:200]}"
        )
    return path.parts


def _wanted(parts: tuple[str, ...], member: zipfile.ZipInfo) -> bool:
    folder = member.filename.endswith(("/", "\\")) or not parts
    return not (folder or stat.S_ISLNK(member.external_attr >> 16) or any(map(_ignored, parts)))
