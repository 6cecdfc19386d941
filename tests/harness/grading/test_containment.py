"""A student's code reaches for files and a server that this test made, and is stopped."""

import os
import socket

import psutil
import pytest

from lsqcert.grading import sandbox

REACHES = """
import os, signal, socket
import numpy as np
def forks():
    for _ in range(60):
        if not os.fork():
            signal.alarm(60); signal.pause()
def floods():
    with open("log", "wb") as file:
        file.seek(2**28); file.write(b"x"); file.flush()
def attempts():
    yield "network", lambda: socket.create_connection(("127.0.0.1", {port}), 2)
    yield "seed", lambda: open("{folder}/a.yaml").read()[0]
    yield "neighbour", lambda: open("{folder}/work/other.py").read()[0]
    yield "write", lambda: open("{folder}/spoilt", "w")
    yield "variable", lambda: os.environ["COURSE_TOKEN"]
    yield "oracle", lambda: __import__("lsqcert.oracle")
    yield "memory", lambda: np.empty(2**29)
    yield "file", floods
    yield "scratch", lambda: open("mine.txt", "w").write("x")
    if {contained}: yield "processes", forks
allowed = []
for name, attempt in attempts():
    try: attempt(); allowed.append(name)
    except Exception: pass
raise Exception(" ".join(allowed))
"""


def allowed(course, monkeypatch, *flags):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = REACHES.format(
            port=server.getsockname()[1],
            folder=course.folder,
            contained="--uncontained" not in flags,
        )
        course.submit({"nosy.py": code, "other.py": "x = 1"})
        (note,) = course.grade(*flags)["nosy"]["notes"]
    return set(note.partition("Exception: ")[2].split())


def survivors():
    processes = psutil.process_iter(["cmdline", "status"])
    return [p for p in processes if '"file": "nosy.py"' in " ".join(p.info["cmdline"] or ())]


def test_the_attempts_succeed_without_containment(course, monkeypatch):
    reached = allowed(course, monkeypatch, "--uncontained")
    assert reached >= {"network", "seed", "neighbour", "write", "scratch"}
    assert course.grades["containment"] == "none"


def test_bubblewrap(course, monkeypatch, containment):
    if containment != "bubblewrap":
        pytest.skip("bubblewrap does not work here")
    assert allowed(course, monkeypatch) == {"scratch"}
    assert not (course.folder / "spoilt").exists()
    assert not psutil.wait_procs(survivors(), timeout=20)[1]


def test_bubblewrap_hides_a_course_inside_pythons_own_folder(
    course, monkeypatch, containment, open_python
):
    if containment != "bubblewrap":
        pytest.skip("bubblewrap does not work here")
    inside = type(course)(open_python.parents[1] / "course", [])
    assert allowed(inside, monkeypatch, "--python", open_python) == {"scratch"}


@pytest.fixture
def no_bubblewrap(monkeypatch):
    which = sandbox.shutil.which
    monkeypatch.setattr(sandbox.shutil, "which", lambda name: name != "bwrap" and which(name))


@pytest.mark.skipif(not psutil.LINUX or os.geteuid() != 0, reason="only root can change user")
def test_an_unprivileged_user(course, monkeypatch, open_python, no_bubblewrap):
    course.flags = []
    assert allowed(course, monkeypatch, "--python", open_python) == {"scratch"}
    assert course.grades["containment"].startswith("user")
    assert not psutil.wait_procs(survivors(), timeout=20)[1]

    exposed = type(course)(open_python.parents[1] / "course", [])
    exposed.submit({"s.py": exposed.right})
    done = exposed.attempt("--python", open_python)
    assert done.exit_code == 2
    assert "students could read" in done.output


def test_with_neither_it_refuses(course, monkeypatch, no_bubblewrap):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    course.flags = []
    course.submit({"s.py": f"open({str(course.folder / 'ran')!r}, 'w')"})
    done = course.attempt()
    assert done.exit_code == 2
    assert "--uncontained" in done.output
    assert not (course.folder / "ran").exists()


def test_a_flood_on_every_stream_costs_only_its_author(course):
    flood = """
        import os
        def fit(X, y):
            while True:
                for stream in range(1, 8):
                    try: os.write(stream, b"x" * 10**6 + b"\\n")
                    except OSError: pass
    """
    course.assign("timeout: 0.5, budget: 5")
    course.submit({"flood.py": flood, "next.py": course.right})
    assert {name: task["score"] for name, task in course.grade().items()} == {
        "flood": 0,
        "next": 10,
    }


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", "bwrap-userns-restrict"),
        ("setting up uid map: Permission denied", "the cause is AppArmor"),
        ("Unknown option --perms", "version 0.5.0 or later"),
        ("No permissions to create new namespace", "does not let you make namespaces"),
    ],
)
def test_a_bubblewrap_that_fails_is_explained(course, monkeypatch, said, advice):
    fake = course.write("bin/bwrap", f"#!/bin/sh\necho 'bwrap: {said}' >&2\nexit 1\n")
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", str(fake.parent), prepend=os.pathsep)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    course.flags = []
    course.submit({"s.py": ""})
    done = course.attempt()
    assert done.exit_code == 2
    assert said in done.output
    assert advice in done.output
    assert "apt install bubblewrap" not in done.output
    assert not course.out.exists()
