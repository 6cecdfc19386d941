"""Contains students' code: with bubblewrap, or else, for root, as an unprivileged user."""

import compileall
import contextlib
import itertools
import json
import os
import platform
import re
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import psutil

from .. import oracle, subjects
from ..oracle.errors import InputError
from ..properties import core
from ..subjects.launch import ONE_THREAD
from . import inside

MEGABYTE = 2**20
MOST_PROCESSES = 32
LARGEST_FILE = 128 * MEGABYTE
SCRATCH_SIZE = 256 * MEGABYTE

_SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")
_ASK = "import sys; print(sys.executable, sys.prefix, sys.base_prefix, *sys.path[1:], sep='\\n')"


@dataclass(frozen=True)
class Sandbox:
    """One way to start a student's process. ``mode`` is ``bubblewrap``, ``user`` or ``none``."""

    mode: str
    python: str
    work: Path
    """A temporary folder, which outlasts every process."""
    visible: tuple[Path, ...]
    private: tuple[Path, ...]
    description: str = "none"

    @contextlib.contextmanager
    def box(self, files: Mapping[str, Path]) -> Iterator[Path]:
        """Make a folder with a copy of one student's files, and an empty scratch folder."""
        with tempfile.TemporaryDirectory(dir=self.work, ignore_cleanup_errors=True) as name:
            box = Path(name)
            (box / "scratch").mkdir()
            (box / "submission").mkdir()
            for relative, source in files.items():
                (box / "submission" / relative).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, box / "submission" / relative)
            if user := self._user():
                for path in (box, *box.rglob("*")):
                    os.chown(path, user, user)
            yield box

    def start(self, box: Path, memory: int, orders: Mapping[str, Any]) -> psutil.Popen:
        """Start ``inside/confine.py``, in a process group of its own."""
        wrapped = self.mode == "bubblewrap"
        home, runtime = (Path("/"), Path("/lsqcert")) if wrapped else (box, self.work / "runtime")
        limits = {"RLIMIT_FSIZE": LARGEST_FILE}
        if sys.platform == "linux":
            limits["RLIMIT_AS"] = memory * MEGABYTE
        if self.mode != "none":
            limits["RLIMIT_NPROC"] = MOST_PROCESSES + _tasks_counted_already(
                self.mode, self._user()
            )
        scratch = str(home / "scratch")
        orders = {
            **orders,
            "mode": self.mode,
            "user": self._user(),
            "limits": limits,
            "scratch": scratch,
            "submission": str(home / "submission"),
            "visible": [str(path) for path in (*self.visible, runtime, home / "submission")],
        }
        script = runtime / "_lsqcert/grading/inside/confine.py"
        wrapper = self._bubblewrap(box) if wrapped else ()
        return psutil.Popen(
            [*wrapper, self.python, str(script), json.dumps(orders)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd="/",
            env={**_environment(), "HOME": scratch, "TMPDIR": scratch},
            start_new_session=True,
        )

    def _user(self) -> int | None:
        """Root gives each worker's students a user id that no account has."""
        import pwd

        if self.mode == "none" or os.geteuid():
            return None
        user = 50000 + os.getpid() % 10000
        with contextlib.suppress(KeyError):
            while pwd.getpwuid(user):
                user += 1
        return user

    def _bubblewrap(self, box: Path) -> Iterator[str]:
        yield from (shutil.which("bwrap") or "bwrap", "--die-with-parent", "--cap-drop", "ALL")
        yield from (f"--unshare-{space}" for space in ("ipc", "net", "pid", "uts"))
        if self._user():  # confine.py loses these two as it changes user
            yield from ("--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID")
        else:
            yield "--unshare-user"
        yield from ("--proc", "/proc", "--dev", "/dev")
        for folder in ("/scratch", "/tmp", "/dev/shm"):
            size = ("--size", str(SCRATCH_SIZE)) if _bubblewrap_has_sizes() else ()
            yield from (*size, "--perms", "1777", "--tmpfs", folder)
        for path in self.visible:
            for parent in reversed(path.parents[:-1]):
                yield from ("--dir", str(parent))
            yield from ("--ro-bind", str(path), str(path))
        hidden = (*self.private, self.work, Path(oracle.__file__).resolve().parent)
        for path, secret in itertools.product(self.visible, sorted(hidden, reverse=True)):
            if secret.is_relative_to(path.resolve()) and secret.exists():
                cover = ("--tmpfs",) if secret.is_dir() else ("--ro-bind", os.devnull)
                yield from (*cover, str(path / secret.relative_to(path.resolve())))
        yield from ("--ro-bind", str(self.work / "runtime"), "/lsqcert")
        yield from ("--ro-bind", str(box / "submission"), "/submission")
        yield from ("--remount-ro", "/dev", "--remount-ro", "/")

    def tried(self) -> "Sandbox":
        """Start a process as a student's is started. Raises InputError unless all is well."""
        private = [] if self.mode == "none" else [str(path) for path in self.private]
        with self.box({}) as box:
            try:
                process = self.start(box, 2048, {"private": private})
            except OSError as error:
                raise InputError(f"cannot run {error.filename}: {error.strerror}") from None
            said = process.communicate()[0].decode(errors="replace").strip().rpartition("\n")[2]
        if process.returncode:
            raise InputError(said or f"{self.python} exited with status {process.returncode}")
        found = json.loads(said)
        if found["exposed"]:
            raise InputError(f"students could read {', '.join(found['exposed'])} (chmod go-rwx)")
        return replace(self, description=self.mode + " and Landlock" * found["landlock"])


def prepare(work: Path, private: Sequence[Path], python: str | None, contained: bool) -> Sandbox:
    """Return the strongest containment that works here and hides the ``private`` paths."""
    if not hasattr(os, "fork"):
        raise InputError("grading needs Linux or macOS: on Windows, use WSL")
    executable, visible = _installation(python or sys.executable)
    _copy_runtime(work)
    plain = Sandbox("none", executable, work, visible, tuple(p.resolve() for p in private))
    if not contained:
        return plain.tried()
    causes = {"bubblewrap": "it is not installed", "user": "only root on Linux can change user"}
    possible = {"bubblewrap": shutil.which("bwrap"), "user": psutil.LINUX and not os.geteuid()}
    for mode in filter(possible.get, possible):
        try:
            return replace(plain, mode=mode).tried()
        except InputError as error:
            causes[mode] = str(error)
    raise InputError(
        f"students' code cannot be contained here. With bubblewrap: {causes['bubblewrap']}. "
        f"As an unprivileged user: {causes['user']}. Install bubblewrap (apt install bubblewrap), "
        "or pass --uncontained to run the code with all your own rights"
    )


def _environment() -> dict[str, str]:
    """None of the instructor's variables, which may hold tokens, are passed on."""
    libraries = {name: os.environ[name] for name in {"LD_LIBRARY_PATH"} & os.environ.keys()}
    python = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONUSERBASE": site.getuserbase()}
    return {"PATH": "/usr/bin:/bin", **ONE_THREAD, **libraries, **python}


def _installation(python: str) -> tuple[str, tuple[Path, ...]]:
    """Return an interpreter's path, and the folders that it needs."""
    try:
        command = [shutil.which(python) or python, "-c", _ASK]
        lines = subprocess.check_output(command, env=_environment(), text=True).splitlines()
        link = Path(lines[0])
    except (OSError, subprocess.CalledProcessError, IndexError) as error:
        raise InputError(f"cannot run {python} as Python: {error}") from None
    paths = {Path(line) for line in (*_SYSTEM, *lines[1:]) if Path(line).is_absolute()}
    while link.is_symlink():
        link = Path(os.path.normpath(link.parent / link.readlink()))
        paths.add(link.parent)
    paths = {form for path in paths if path.exists() for form in (path, path.resolve())}
    return lines[0], tuple(sorted(path for path in paths if paths.isdisjoint(path.parents)))


def _copy_runtime(work: Path) -> None:
    """Copy the few modules that a student's process runs to where any user can read them."""
    runtime = work / "runtime"
    for package, folder, pattern in (
        (subjects, "subjects", "*.py"),
        (core, "properties/core", "calls.py"),
        (inside, "grading/inside", "*.py"),
    ):
        (target := runtime / "_lsqcert" / folder).mkdir(parents=True)
        for source in Path(package.__path__[0]).glob(pattern):
            shutil.copyfile(source, target / source.name)
    compileall.compile_dir(runtime, quiet=2)
    for path in (runtime, *runtime.rglob("*")):
        path.chmod(0o755)
    work.chmod(0o711)


@cache
def _bubblewrap_has_sizes() -> bool:
    return b"--size" in subprocess.run(["bwrap", "--help"], capture_output=True).stdout


def _tasks_counted_already(mode: str, user: int | None) -> int:
    """The limit on processes also counts some outside the sandbox.

    Under a user id of the grader's own, they are the last student's dead ones, until the system
    clears them away. Before Linux 5.14, they are the instructor's own.
    """
    recent = [*map(int, re.findall(r"\d+", platform.release())[:2])] >= [5, 14]
    if mode == "bubblewrap" and recent and not user:
        return 0
    everyone = (process.info for process in psutil.process_iter(["uids", "num_threads"]))
    owner = user or os.getuid()
    return sum(p["num_threads"] or 1 for p in everyone if p["uids"] and p["uids"].real == owner)
