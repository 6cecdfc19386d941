"""No command writes over an input or a user's file, and each explains why it cannot write."""

import errno
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lsqcert
from lsqcert.cli import main

V1 = Path(__file__).parents[1] / "formats" / "v1"
SOURCE = "import numpy as np\ndef fit(X, y): return np.linalg.solve(X.T @ X, X.T @ y)\n"
TABLE = "data.csv --y y"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def project(tmp_path):
    shutil.copytree(V1, tmp_path / "v1")
    (tmp_path / "package").mkdir()
    texts = {
        **dict.fromkeys(["f.py", "helper.py", "package/__init__.py", "package/core.py"], SOURCE),
        "program": "#!/bin/sh\n",
        "pyproject.toml": "[tool.lsqcert]\neffort = 'quick'\n",
        "data.csv": "x,y\n0,1\n1,2\n2,2\n",
        "coef.txt": "1 2",
        "lam.txt": "1",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    for name in ("f.py", "package/core.py", "data.csv", "v1/report.json", "pyproject.toml"):
        os.link(tmp_path / name, tmp_path / f"hard-{Path(name).stem}")
    (tmp_path / "soft").symlink_to("f.py")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        *(f"certify f.py:fit --{flag} f.py" for flag in ("json", "junit", "html", "markdown")),
        "certify f.py:fit --json soft",
        "certify f.py:fit --markdown hard-f",
        "certify package.core:fit --markdown hard-core",
        "certify f.py:fit --json helper.py",
        "certify f.py:fit --json pyproject.toml",
        "certify f.py:fit --markdown hard-pyproject",
        "certify --command ./program --json program",
        "certify f.py:fit --cases v1/cases.yaml --json v1/cases.yaml",
        "certify f.py:fit --cases v1/cases.yaml --data v1 --json v1/line.csv",
        "certify f.py:fit --baseline v1/report.json --update-baseline --markdown hard-report",
        "certify f.py:fit --json out --html ./out",
        "certify f.py:fit --json out --scripts out",
        "certify f.py:fit --json repro_f_py_fit_ols_unstable_hard.py --scripts .",
        "replay v1/report.json --subject f.py:fit --json v1/report.json",
        "replay v1/report.json --subject f:fit --json hard-f",
        "replay v1/report.json --command ./program --json program",
        f"solve {TABLE} --json hard-data",
        f"solve {TABLE} --method ridge --set lam=@lam.txt --json lam.txt",
        f"check {TABLE} --coef coef.txt --json f.py",
    ],
)
def test_an_output_that_would_destroy_a_file_is_refused_at_once(cli, project, command):
    before = contents(project)
    done = cli(*command.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert "cannot write" in done.stderr
    assert contents(project) == before


def test_the_file_of_a_function_is_an_input(project):
    fit = runpy.run_path(str(project / "f.py"))["fit"]
    with pytest.raises(lsqcert.InputError, match="it is an input"):
        lsqcert.certify(fit, effort="quick", markdown=project / "hard-f")


def test_the_plugin_appends_to_no_input(project):
    (project / "test_it.py").write_text("import lsqcert\nTestFit = lsqcert.suite('f.py:fit')\n")
    before = contents(project)
    flags = "-p", "no:cacheprovider", "--lsqcert-markdown=hard-f"
    command = [sys.executable, "-B", "-m", "pytest", *flags]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert "it is an input" in done.stdout
    assert contents(project) == before


def test_scripts_are_replaced_only_while_they_are_ours(cli, project):
    command = "certify", "f.py:fit", "--scripts=out", "--json=report.json"
    assert cli(*command).exit_code == 1
    edited, old = (next((project / "out").glob(f"*{k}*")) for k in ("unstable_hard", "singular"))
    # As version 0.1.0 wrote it, and perhaps edited since.
    text = "".join(old.read_text(encoding="utf-8").splitlines(True)[:-1]) + "print(1)\n"
    old.write_text(text, encoding="utf-8")
    assert cli(*command, "--seed=1").exit_code == 1
    assert list(contents(project / "out/.lsqcert-backup").values()) == [text.encode()]
    for content, cause in [(b"#\n" + edited.read_bytes(), "was edited"), (b"1", "did not write")]:
        edited.write_bytes(content)
        done = cli(*command)
        assert (done.exit_code, done.stdout, edited.read_bytes()) == (2, "", content)
        assert cause in done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("command", ["--help", "cases schema", f"solve {TABLE}"])
def test_a_full_disk_under_standard_output(project, command):
    with Path("/dev/full").open("w") as full:
        words = [sys.executable, "-m", "lsqcert", *command.split()]
        done = subprocess.run(words, cwd=project, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, f"Error: {os.strerror(errno.ENOSPC)}\n")


@pytest.mark.parametrize(
    ("error", "message"),
    [(MemoryError(), "not enough memory"), (OSError(errno.ENOSPC, "Full", "a"), "a: Full")],
)
@pytest.mark.parametrize("name", main.commands)
def test_every_command_explains_a_lack_of_memory_or_space(cli, monkeypatch, name, error, message):
    def fail(*_):
        raise error

    monkeypatch.setattr(main.commands[name], "parse_args", lambda *_: [])
    monkeypatch.setattr(main.commands[name], "invoke", fail)
    done = cli(name)
    assert done.exit_code == 2
    assert message in done.stderr
