import json
import shutil
import sys
import tempfile
import textwrap
import zipfile
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from lsqcert.cli import main
from lsqcert.grading import classroom, sandbox, workers
from lsqcert.grading.marks import Mark
from lsqcert.oracle import InputError

if sys.platform == "win32":
    collect_ignore_glob = ["test_*.py"]

RIGHT = "import numpy as np\ndef fit(X, y):\n    return np.linalg.lstsq(X, y)[0]\n"


class Course:
    """A folder with an assignment of one quick task, and the means to fill and grade it."""

    right = RIGHT

    def __init__(self, folder, flags):
        self.folder, self.flags = folder, flags
        self.out, self.work = folder / "out", folder / "work"
        self.assign()

    def assign(self, task="", head="seed: 1"):
        task = f"{{name: t, method: ols, effort: quick, {task}}}"
        self.write("a.yaml", f"title: Homework 3\n{head}\ntasks:\n  - {task}\n")

    def write(self, name, content):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)
        return path

    def submit(self, files):
        for name, content in files.items():
            self.write(f"work/{name}", content)

    def zip(self, name, members):
        with zipfile.ZipFile(self.write(name, b""), "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in members.items():
                archive.writestr(member, content)
        return self.folder / name

    def run(self, *words):
        return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)

    def attempt(self, *flags, source=None):
        paths = self.folder / "a.yaml", source or self.work, "--out", self.out
        return self.run("grade", *paths, "--jobs", "1", *self.flags, *flags)

    def grade(self, *flags, source=None):
        """Return each student's first task."""
        self.done = self.attempt(*flags, source=source)
        assert self.done.exit_code == 0, self.done.output
        text = (self.out / "grades.json").read_text()
        self.grades = json.loads(text, parse_constant=pytest.fail)
        return {s["student"]: s["tasks"][0] for s in self.grades["submissions"]}

    def files(self):
        """Return everything in the course's folder, to show that a refusal changed nothing."""
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    @staticmethod
    def notebook(*cells):
        return json.dumps({"cells": [{"cell_type": "code", "source": [cell]} for cell in cells]})


@pytest.fixture(scope="session")
def containment():
    """The mode that works on this machine, or None."""
    with classroom.workplace() as (work, _):
        try:
            return sandbox.prepare(work, [], None, contained=True).mode
        except InputError:
            return None


@pytest.fixture(scope="session")
def new_course(tmp_path_factory, containment):
    flags = [] if containment else ["--uncontained"]
    return lambda: Course(tmp_path_factory.mktemp("course"), flags)


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture
def runs(monkeypatch):
    """Stand in for the engine, and list the file and seed of each run.

    A file earns the lines of the rubric that it names, or 5 points if it names none.
    """
    calls = []

    def mark(task, seed, files, file, sandbox, locate):
        calls.append((file, seed))
        named = {"runs", "examples", "general", "edges"} & set(files[file].read_text().split())
        return Mark("wrong", file, sorted(named) or ["runs", "general"])

    monkeypatch.setattr(workers, "mark", mark)
    monkeypatch.setattr(workers, "problems", lambda *_: None)
    return calls


@pytest.fixture
def open_folder():
    """A folder that every user can enter, which pytest's are not."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture
def open_python(open_folder):
    """The system's Python with our NumPy, since ours may be in a private home folder."""
    version = "python{}.{}".format(*sys.version_info)
    packages = Path(np.__file__).parents[1]
    system = shutil.which(version, path="/usr/bin")
    if not system or not all(p.stat().st_mode & 1 for p in (packages, *packages.parents)):
        pytest.skip("no Python with NumPy that another user could run")
    (site := open_folder / "env/lib" / version / "site-packages").mkdir(parents=True)
    (site / "ours.pth").write_text(f"{packages}\n")
    (open_folder / "env/pyvenv.cfg").write_text("home = /usr/bin\n")
    (python := open_folder / "env/bin/python").parent.mkdir()
    python.symlink_to(system)
    return python
