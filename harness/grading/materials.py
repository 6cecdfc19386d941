"""The instructor's files that a task names: support files, an adapter and a reference."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ..oracle.errors import InputError
from ..subjects import languages
from .archives import Files, listed
from .inside import cells

ADAPTER_STEM = "lsqcert_adapter"
"""The adapter's name in a student's folder."""


@dataclass(frozen=True)
class Materials:
    support: Files = field(default_factory=dict)
    """By the names that they have beside a submission."""
    adapter: Path | None = None
    used: tuple[str, ...] = ()
    """The names that the adapter takes from the student's module."""
    reference: Files = field(default_factory=dict)
    """The solution, and then the code beside it that it uses."""

    @property
    def paths(self) -> list[Path]:
        return [*self.support.values(), *filter(None, [self.adapter]), *self.reference.values()]

    @property
    def adapter_name(self) -> str | None:
        return ADAPTER_STEM + self.adapter.suffix if self.adapter else None

    def laid(self, files: Mapping[str, Path], file: str) -> Files:
        """Return a student's files with the instructor's, which replace any of the same name."""
        folders = {PurePosixPath(), PurePosixPath(file).parent}
        ours = {str(f / name): path for f in folders for name, path in self.support.items()}
        if self.adapter and self.adapter_name:
            ours[self.adapter_name] = self.adapter
        return {**files, **ours, file: files[file]}

    def digests(self) -> list[tuple[str, str]]:
        named = [*self.support.items(), *self.reference.items(), ("", self.adapter)]
        return [(name, hashlib.sha256(p.read_bytes()).hexdigest()) for name, p in named if p]


def laid_name(given: str) -> str:
    """A path within the assignment's folder keeps its folders, and any other loses them."""
    path = PurePosixPath(given)
    return path.name if path.is_absolute() or ".." in path.parts else str(path)


def support(folder: Path, names: Sequence[str]) -> Files:
    """Raises InputError for a name that is neither a file nor a folder."""
    files: Files = {}
    for name in names:
        path, laid = folder / name, PurePosixPath(laid_name(name))
        if not laid.name.strip("."):
            raise InputError(f"{name!r} would give students the assignment itself: name each file")
        if path.is_dir():
            inner = listed(path.resolve(), frozenset())
            files |= {str(laid / relative): each for relative, each in inner.items()}
        else:
            files[str(laid)] = _existing(path)
    return files


def adapter(folder: Path, given: str) -> tuple[Path, tuple[str, ...]]:
    """Return the file of ``FILE:FUNCTION``, and the names that it takes from the student."""
    file, _, function = given.rpartition(":")
    path, name = _existing(folder / file), re.escape(function)
    head = rf"^(?:def\s+{name}|{name}\s*(?:<-|=)\s*(?:function|\\)|function\b[^\n(]*\b{name})"
    found = re.search(rf"{head}\s*\(\s*(\w+)", text := _code(path), re.MULTILINE)
    if not found:
        raise InputError(f"{file} does not define {function}(student, …)")
    rest = text[found.end() :]
    body = re.split(r"^(?:def |class |function\b|[\w.]+\s*<-\s*function)", rest, flags=re.M)[0]
    pattern = rf"\b{found[1]}(?:\.|\$(?=([\w.]+)))(\w+)"
    uses = re.findall(pattern, body) or re.findall(pattern, text)  # it may call a helper
    return path, tuple(dict.fromkeys(in_r or plain for in_r, plain in uses))


def reference(folder: Path, given: str, public: Files) -> Files:
    """Return the solution's file, and those beside it whose names it mentions."""
    first = _existing(folder / given)
    if first in public.values():
        raise InputError(f"{given} is among the files, where students could read it")
    beside = sorted(set(first.parent.glob(f"*{first.suffix}")) - set(public.values()))
    found = [first]
    for path in found:
        words = set(re.findall(r"\w+", _code(path)))
        found += [each for each in beside if each.stem in words and each not in found]
    return {path.name: path for path in found}


def _existing(path: Path) -> Path:
    if "\0" in str(path) or not path.is_file():
        raise InputError(f"there is no file {path}")
    return path.resolve()


def _code(path: Path) -> str:
    if not (languages.of_file(path.name) or cells.is_notebook(path.name)):
        raise InputError(f"{path.name} is not a .py, .R or .m file, or a notebook")
    try:
        return "\n".join(cells.read(path, path.name).values())
    except (ValueError, OSError) as error:
        raise InputError(str(error)) from None
