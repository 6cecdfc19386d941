"""Sorts a download into students: by a course site's names, or one file or folder to each."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from ..oracle.errors import InputError
from .archives import DOWNLOAD, Files, Unpacker, is_zip, listed
from .choice import is_code
from .inside.cells import is_notebook
from .sites import blackboard, canvas, moodle
from .sites.upload import Upload


@dataclass
class Attempt:
    files: Files = field(default_factory=dict)
    refusal: str | None = None
    """Why its files could not be opened."""


@dataclass
class Submission:
    student: str
    """Unique in the class."""
    name: str
    attempts: list[Attempt]
    """The oldest first. If there are several, each has its files in a folder named by its time."""
    id: str | None = None
    """The course site's."""
    late: bool = False
    possible_ids: frozenset[str] = frozenset()
    """If its author cannot be identified, the ids of those who it may be."""
    other_names: frozenset[str] = frozenset()
    """What the student is called by another reading of the files' names."""
    former_files: dict[str, str] = field(default_factory=dict)
    """Each file's present name, under the name that lsqcert 0.1 gave it."""

    @property
    def files(self) -> Files:
        """Those of the last attempt."""
        return self.attempts[-1].files

    @property
    def refusal(self) -> str | None:
        return self.attempts[-1].refusal

    def present_name(self, file: str) -> str:
        """Return what the file that an override names is now called. It may be inside a zip."""
        if not any(file in attempt.files for attempt in self.attempts):
            for former, present in self.former_files.items():
                if f"{file}/".startswith(f"{former}/"):
                    return present + file.removeprefix(former)
        return file


@dataclass(frozen=True)
class Download:
    site: str | None
    submissions: list[Submission]
    unread: list[str]
    """Files that belong to no student."""

    def notices(self) -> Iterator[str]:
        anonymous = [s for s in self.submissions if s.possible_ids and s.id]
        if anonymous:
            yield (
                "The download is anonymous, and Canvas's gradebook has no anonymous ids, so no "
                "grade can be filled in. Enter the scores in SpeedGrader, or download the "
                "submissions again once Canvas shows the names."
            )
        for each in self.submissions:
            if each.possible_ids and not each.id:
                yield (
                    f"{each.student} could be the work of Canvas user "
                    f"{' or '.join(sorted(each.possible_ids, key=int))}, by its files' names, so "
                    "it is credited to nobody. If --gradebook does not settle it, enter its score "
                    "by hand."
                )
            if (count := len(each.attempts)) > 1:
                yield (
                    f"{each.student} made {count} attempts. The last is graded, unless an "
                    "override names a file of another."
                )
        yield from (f"{name} belongs to no student, and was not read." for name in self.unread)


def read(
    source: Path,
    without: Iterable[Path],
    unpacker: Unpacker,
    roster: Mapping[str, str] | None = None,
) -> Download:
    """Read a folder, a zip or one file.

    The paths ``without`` are the instructor's own. ``roster`` gives the students' names by their
    ids in the gradebook.
    """
    if source.is_dir():
        files = listed(source.resolve(), frozenset(path.resolve() for path in without))
    elif not source.is_file():
        raise InputError(f"there is no file or folder {source}")
    elif is_zip(source.name):
        files = _unwrapped(unpacker.unpack(source, str(source), DOWNLOAD))
    else:
        files = {source.name: source}
    typed = [(_as_typed(path), place) for path, place in files.items()]
    site, uploads = _site([path for path, _ in typed], roster or {})
    students: dict[str, list[tuple[Upload, Path]]] = defaultdict(list)
    unread = []
    for path, place in typed:
        upload = uploads.get(path) or _plain(path)
        if upload is None or upload.file.startswith("/") or ".." in upload.file.split("/"):
            unread.append(path)
            continue
        if path in uploads and (plain := _plain(path)):  # as it reads if no site is recognised
            upload = replace(upload, readings=(*(upload.readings or [upload]), plain))
        students[upload.student].append((upload, place))
    if not students:
        raise InputError(f"{source} holds no .py file, notebook, zip or folder of a student's")
    submissions = [_submission(students[name], site, unpacker) for name in sorted(students)]
    return Download(site, submissions, unread)


def opened(files: Files, unpacker: Unpacker) -> Attempt:
    try:
        return Attempt(unpacker.opened(files))
    except InputError as error:
        return Attempt(refusal=str(error))


def _submission(
    uploads: Sequence[tuple[Upload, Path]], site: str | None, unpacker: Unpacker
) -> Submission:
    attempts: dict[str, Files] = {time: {} for time in sorted({u.attempt for u, _ in uploads})}
    former_files: dict[str, str] = {}
    for upload, place in uploads:
        folder = f"{upload.attempt}/" if len(attempts) > 1 and upload.attempt else ""
        name = _unused(folder + upload.file, attempts[upload.attempt])
        attempts[upload.attempt][name] = place
        former_files[_unused((*upload.readings, upload)[0].file, former_files)] = name
    if site == "Canvas":
        former_files |= canvas.original_names(former_files)
        for name, place in canvas.original_names(attempts[""]).items():
            if not (is_zip(name) or is_notebook(name)):  # no code opens these by name
                attempts[""][name] = place
    owner = next((upload for upload, _ in uploads if upload.possible_ids), uploads[0][0])
    return Submission(
        owner.student,
        owner.name,
        [opened(files, unpacker) for files in attempts.values()],
        id=owner.id,
        late=any(upload.late for upload, _ in uploads),
        possible_ids=frozenset().union(*(upload.possible_ids for upload, _ in uploads)),
        other_names=frozenset(r.student for upload, _ in uploads for r in upload.readings),
        former_files=former_files,
    )


def _unused(name: str, taken: Collection[str]) -> str:
    """Two uploads may have one name."""
    while name in taken:
        name = f"again/{name}"
    return name


def _as_typed(path: str) -> str:
    """macOS stores an accent apart from its letter, and a name on disk need not be Unicode."""
    return unicodedata.normalize("NFC", path.encode(errors="replace").decode())


def _unwrapped(files: Files) -> Files:
    """A zip of the class's folder is that folder."""
    tops = {name.partition("/")[0] for name in files}
    if len(tops) == 1 and tops.isdisjoint(files) and not moodle.uploads(files):
        return {name.partition("/")[2]: path for name, path in files.items()}
    return files


def _site(paths: list[str], roster: Mapping[str, str]) -> tuple[str | None, dict[str, Upload]]:
    """Find the site that named most of the download. The instructor may have added a file."""

    def entries(names: Iterable[str]) -> int:
        return len({name.partition("/")[0] for name in names})

    for site, uploads in (
        ("Moodle", moodle.uploads(paths)),
        ("Blackboard", blackboard.uploads(paths)),
        ("Canvas", canvas.uploads(paths, roster)),
    ):
        if 2 * entries(uploads) > entries(paths):
            return site, uploads
    return None, {}


def _plain(path: str) -> Upload | None:
    top, _, rest = path.partition("/")
    if rest:
        return Upload(top, None, rest)
    return Upload(PurePosixPath(top).stem, None, top) if is_code(top) or is_zip(top) else None
