"""The one way in which lsqcert writes a file, so that no file of the user's is destroyed.

A command calls ``check`` before it starts its work, and ``write`` when it has finished. A file
that the user named is replaced unless it is an input. In a ``Folder`` lsqcert chooses the names,
so there it replaces only what it wrote itself.
"""

import hashlib
import json
import os
import secrets
import stat
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from .oracle.errors import InputError

Named: TypeAlias = str | os.PathLike[str] | None
"""A path, or None for an option that was not given."""

RECORD = ".lsqcert-files.json"
"""In a ``Folder``, the checksums of the files that lsqcert wrote."""
BACKUPS = ".lsqcert-backup"
"""In an output folder, copies of replaced files that had no checksum and may have been edited."""

_SOURCE_SUFFIXES = (".py", ".pyx", ".ipynb", ".r", ".m", ".jl", ".sh", ".c", ".cpp", ".f90", ".so")


def check(outputs: Iterable[Named], inputs: Iterable[Named] = ()) -> None:
    """Raise InputError unless each output can be written, and is no input and no other output.

    Links, symbolic or hard, count as the file that they lead to. ``pyproject.toml`` and existing
    source code always count as inputs, since a subject may import any of it.
    """
    paths = [Path(each) for each in outputs if each]
    check_distinct(paths, inputs)
    for path in paths:
        with _writing(path):
            _check_writable(path)
            target = path.resolve()
            is_source = target.suffix.lower() in _SOURCE_SUFFIXES
            if target.is_file() and (is_source or target.name == "pyproject.toml"):
                raise InputError(f"cannot write {path}: it would replace the source file {target}")


def check_folder(folder: Path) -> None:
    """Raise InputError unless files can be added to a folder, which need not exist yet."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        cause = "permission denied" if nearest.is_dir() else f"{nearest} is not a folder"
        raise InputError(f"cannot write in {folder}: {cause}")


def write(path: Path, content: str | bytes, *, append: bool = False, private: bool = False) -> None:
    """Write a file whole, or raise InputError and leave it as it was.

    A file that is replaced keeps its permissions. A ``private`` one is for its owner alone.
    """
    data = _encoded(content)
    with _writing(path):
        if (stream := _standard_stream(path)) is not None:
            with os.fdopen(os.dup(stream), "wb") as file:
                file.write(data)
        elif _is_stream(path):
            path.write_bytes(data)
        elif append:
            _append(path, data)
        else:
            _replace(path.resolve(), data, private)


def make_folder(path: Path, mode: int = 0o777) -> None:
    try:
        path.mkdir(mode, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}") from None


class Folder:
    """An output folder, in which lsqcert replaces or removes only its own unedited files.

    Names are relative to the folder and use ``/``. Version 0.1.0 kept no checksums, so
    ``recognise(name, content)`` says whether a file without one looks like its work. Such a file
    is copied to ``BACKUPS`` before it is replaced or removed.
    """

    def __init__(
        self,
        path: Path,
        inputs: Iterable[Named] = (),
        recognise: Callable[[str, bytes], bool] = lambda name, content: False,
    ) -> None:
        self.path, self._inputs, self._recognise = path, list(inputs), recognise
        self._checksums = self._read_record()

    def check(self, names: Iterable[str]) -> None:
        """Raise InputError unless all these files may be written. Nothing is changed."""
        wanted = list(names)
        check_distinct([self.path / name for name in wanted], self._inputs)
        for name in wanted:
            path = self.path / name
            with _writing(path):
                _check_writable(next(p for p in (path, *path.parents) if p.parent.exists()))
                if os.path.lexists(path) and not self.owns(name):
                    raise foreign(path, edited=self._was_written(name))

    def write(self, contents: Mapping[str, str | bytes], private: Collection[str] = ()) -> None:
        """Write these files, and make their folders. If any is refused, none is written."""
        files = {name: _encoded(content) for name, content in contents.items()}
        check_distinct([self.path / name for name in files], self._inputs)
        changed = {name: data for name, data in files.items() if self._read(name) != data}
        self.check(changed)
        make_folder(self.path)
        for name in changed:
            self._back_up(name)
        # Both versions count as ours until all are written, in case the run is cut short.
        for name, data in files.items():
            versions = (self._read(name), data)
            self._checksums[name] = [checksum(each) for each in versions if each is not None]
        self._write_record()
        for name, data in changed.items():
            make_folder((self.path / name).parent)
            write(self.path / name, data, private=name in private)
        self._checksums.update({name: [checksum(data)] for name, data in files.items()})
        self._write_record()

    def remove_stale(self, pattern: str, keep: Collection[str] = ()) -> list[str]:
        """Remove our own files that match a glob pattern and are not to be kept.

        Return the names of the matching files that were left because they are the user's.
        """
        inputs, left = _identities(self._inputs), []
        for path in sorted(self.path.glob(pattern)):
            name = path.relative_to(self.path).as_posix()
            if name in keep or name == RECORD or name.startswith(BACKUPS) or path.is_dir():
                continue
            if self.owns(name) and _identity(path) not in inputs:
                self._back_up(name)
                with _writing(path):
                    path.unlink()
                self._checksums.pop(name, None)
            else:
                left.append(name)
        if (self.path / RECORD).exists():
            self._write_record()
        return left

    def owns(self, name: str) -> bool:
        """Whether this file exists and is as lsqcert wrote it."""
        if (content := self._read(name)) is None:
            return False
        if self._was_written(name):
            return checksum(content) in self._checksums[name]
        return self._recognise(name, content)

    def _was_written(self, name: str) -> bool:
        return name in self._checksums

    def _read(self, name: str) -> bytes | None:
        path = self.path / name
        with _writing(path):
            return path.read_bytes() if path.is_file() and not path.is_symlink() else None

    def _back_up(self, name: str) -> None:
        if not self._was_written(name) and (content := self._read(name)) is not None:
            back_up(self.path, name, content)

    def _read_record(self) -> dict[str, list[str]]:
        """A record that is missing or damaged vouches for no file."""
        try:
            files = json.loads(self._read(RECORD) or b"")["files"]
            return {name: list(checksums) for name, checksums in files.items()}
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return {}

    def _write_record(self) -> None:
        text = json.dumps({"schema": 1, "files": self._checksums}, indent=1, sort_keys=True)
        with _writing(self.path / RECORD):
            _replace(self.path / RECORD, _encoded(text + "\n"), private=False)


def checksum(content: str | bytes) -> str:
    """Digest a file's content. Git's conversion of line ends does not change the result."""
    return hashlib.sha256(_encoded(content).replace(b"\r\n", b"\n")).hexdigest()[:32]


def foreign(path: Path, edited: bool) -> InputError:
    """Return the refusal to replace a file of the user's in an output folder."""
    cause = "it was edited after lsqcert wrote it" if edited else "lsqcert did not write it"
    return InputError(f"cannot replace {path}: {cause}. Move or delete it, or use another folder")


def back_up(folder: Path, name: str, content: bytes) -> None:
    """Keep a copy of a file in the folder's ``BACKUPS``, beside any earlier copies."""
    path = folder / BACKUPS / name
    make_folder(folder / BACKUPS, 0o700)
    make_folder(path.parent)
    write(path.with_stem(f"{path.stem}-{checksum(content)[:8]}"), content)


def check_distinct(outputs: Iterable[Path], inputs: Iterable[Named]) -> None:
    """The part of ``check`` that compares paths, for files whose folder may not exist yet."""
    files = [path for path in outputs if not _is_stream(path)]
    read = _identities(inputs) if files else {}
    written: dict[object, Path] = {}
    for path in files:
        identity = _identity(path)
        if identity in read:
            alias = "" if read[identity] == path else f", {read[identity]}"
            raise InputError(f"cannot write {path}: it is an input{alias}")
        if identity in written:
            raise InputError(f"cannot write two outputs to one file: {written[identity]}, {path}")
        written[identity] = path


def _identities(paths: Iterable[Named]) -> dict[object, Path]:
    return {_identity(Path(path)): Path(path) for path in paths if path}


def _identity(path: Path) -> object:
    """Return what all the names of one file share, whether or not it exists yet."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        name = os.path.realpath(str(path).replace("\0", ""))
        return name.casefold() if sys.platform in ("darwin", "win32") else name
    return status.st_dev, status.st_ino


def _is_stream(path: Path) -> bool:
    """Whether it is a pipe or a device, which is written to and never replaced."""
    with _writing(path):
        return path.exists() and not (path.is_file() or path.is_dir())


def _standard_stream(path: Path) -> int | None:
    """Return 1 or 2 if the file is where standard output or standard error goes."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if _is_stream(path):
        needed = [path]
    elif (folder := path.resolve().parent).is_dir():
        needed = [folder, path] if path.exists() else [folder]
    else:
        shown = folder if path.is_symlink() else path.parent
        raise InputError(f"cannot write {path}: there is no folder {shown}")
    if not all(os.access(each, os.W_OK) for each in needed):
        raise InputError(f"cannot write {path}: permission denied")


def _replace(target: Path, data: bytes, private: bool) -> None:
    draft = target.with_name(f".lsqcert-{secrets.token_hex(8)}.tmp")
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        if target.is_file() and not private:
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.write_bytes(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _append(path: Path, data: bytes) -> None:
    size = path.stat().st_size if path.exists() else 0
    try:
        with path.open("ab") as file:
            file.write(data)
    except OSError:
        with suppress(OSError):
            os.truncate(path, size)
        raise


def _encoded(content: str | bytes) -> bytes:
    # A file's name, which a report may quote, need not be Unicode.
    return content if isinstance(content, bytes) else content.encode("utf-8", "backslashreplace")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:  # before Python 3.13, a loop of links is the latter
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot write {path}: {cause}") from None
