"""No command destroys a file of the instructor's, and none ends in a traceback or leaves a mess."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from lsqcert.grading import workers

BOOK = "Student,ID,SIS Login ID,Section,Homework 3 (7)\nA,1,a,S,\n"
RECORD = ".lsqcert-files.json"


def refused(course, cause, *words):
    before = course.files()
    done = course.run(*words) if words else course.attempt()
    assert (done.exit_code, course.files()) == (2, before)
    assert cause in done.output


@pytest.mark.parametrize("name", ["grades.csv", "gradebook.csv", "grades.json"])
def test_the_gradebook_is_not_replaced_by_a_result(course, runs, name):
    course.submit({"a.py": ""})
    paths = course.folder / "a.yaml", course.work, "--out", course.folder
    refused(course, "it is an input", "grade", *paths, "--gradebook", course.write(name, BOOK))


@pytest.mark.parametrize("name", ["grades.csv", "grades.json", "index.html", "feedback/a.html"])
def test_a_file_that_is_the_instructors_stops_the_run_before_it_starts(course, runs, name):
    course.submit({"a.py": ""})
    path = course.write(f"out/{name}", "mine")
    refused(course, "lsqcert did not write it")
    assert not runs
    path.unlink()
    course.grade()
    path.write_text(path.read_text() + "\n")
    refused(course, "it was edited")


def test_a_bad_override_is_refused_before_anything_is_written(course):
    course.submit({"a.py": ""})
    course.write("out/overrides.yaml", "nobody: {t: {score: 1}}")
    refused(course, "unknown student")


@pytest.mark.parametrize("checksums", [True, False], ids=["now", "version 0.1"])
def test_another_assignment_replaces_our_pages_and_keeps_the_instructors(course, runs, checksums):
    course.submit({"a.py": "", "b.py": ""})
    course.grade("--gradebook", course.write("book.csv", BOOK))
    if not checksums:
        (course.out / RECORD).unlink(missing_ok=True)
    course.write("out/feedback/mine.html", "mine")
    course.write("out/overrides.yaml", "a: {t: {score: 1}}")
    (course.work / "b.py").unlink()
    course.write("a.yaml", (course.folder / "a.yaml").read_text().replace("work 3", "work 4"))
    assert course.grade()["a"]["score"] == 1
    assert sorted(page.name for page in course.out.glob("feedback/*")) == ["a.html", "mine.html"]
    assert not (course.out / "gradebook.csv").exists()
    assert "held the results of Homework 3" in course.done.output
    assert "feedback/mine.html is not from this run" in course.done.output


def test_the_autograder_replaces_only_what_it_should(course, monkeypatch):
    monkeypatch.chdir(course.folder)
    refused(course, "it is an input", "assignment", "gradescope", "a.yaml", "--out", "a.yaml")
    mine = course.zip("autograder.zip", {"setup.sh": ""})
    refused(course, "lsqcert did not write it", "assignment", "gradescope", "a.yaml")
    mine.unlink()
    for _ in range(2):
        assert course.run("assignment", "gradescope", "a.yaml").exit_code == 0


@pytest.mark.parametrize("checksums", [True, False], ids=["now", "version 0.1"])
def test_an_edited_handout_is_kept(course, checksums):
    new = "assignment", "new", course.folder / "hw", "--method", "ols"
    again = "assignment", "handout", (file := course.folder / "hw/assignment.yaml")
    course.run(*new)
    if not checksums:
        (course.folder / "hw/handout" / RECORD).unlink(missing_ok=True)
    readme = (course.folder / "hw/handout/README.md").read_text()
    course.write("hw/handout/README.md", f"{readme}Due on Friday.")
    refused(course, "README.md", *again)
    text = file.read_text()
    file.unlink()
    refused(course, "README.md", *new)

    course.write("hw/handout/README.md", readme.encode())
    course.write("hw/handout/data.py", "mine")
    file.write_text(text.replace("points: 10", "points: 5\n  file: ols.py"))
    assert course.run(*again).exit_code == 0
    assert sorted(p.name for p in file.parent.glob("handout/*.py")) == ["data.py", "ols.py"]


def fails_with(error):
    def fail(*_):
        raise error

    return fail


FULL = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(("error", "cause"), [(FULL, "space"), (MemoryError(), "memory")])
def test_a_grader_without_room_stops_and_says_so(course, runs, monkeypatch, jobs, error, cause):
    course.submit({"a.py": "", "b.py": ""})
    monkeypatch.setattr(workers, "mark", fails_with(error))
    done = course.attempt("--jobs", jobs)
    assert done.exit_code == 2
    assert cause in done.output


def test_a_full_disk_is_not_blamed_on_a_students_zip(course, monkeypatch):
    course.zip("work/a.zip", {"a.py": ""})
    monkeypatch.setattr(shutil, "copyfileobj", fails_with(FULL))
    refused(course, "set TMPDIR")


STAYS = """
import os, signal
def fit(X, y):
    os.fork()
    signal.alarm(60)
    open({started!r}, "w").close()
    signal.pause()
"""


@pytest.mark.parametrize("command", ["grade --jobs 1", "grade --jobs 2", "assignment check"])
def test_sigterm_ends_the_students_processes_and_removes_their_files(course, command):
    started, temporary = course.folder / "started", course.folder / "tmp"
    temporary.mkdir()
    course.assign("timeout: 60")
    course.submit(dict.fromkeys(["a.py", "b.py"], STAYS.format(started=str(started))))
    paths = "a.yaml work --out out --uncontained" if "grade" in command else "a.yaml work/a.py"
    words = [sys.executable, "-m", "lsqcert", *f"{command} {paths}".split()]
    environment = {**os.environ, "TMPDIR": str(temporary)}
    with psutil.Popen(words, cwd=course.folder, env=environment, stderr=subprocess.PIPE) as grader:
        while not started.exists():
            assert grader.poll() is None
            time.sleep(0.05)
        children = grader.children(recursive=True)
        grader.send_signal(signal.SIGTERM)
        status = grader.wait(30)
        survivors = psutil.wait_procs(children, timeout=5)[1]
        survivors = [p for p in survivors if p.status() != psutil.STATUS_ZOMBIE]
        for process in survivors:
            process.kill()
        assert b"Traceback" not in grader.stderr.read()
    assert (status, survivors, list(temporary.iterdir())) == (2, [], [])
