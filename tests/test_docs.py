"""The docstrings, and the manual's Python and shell examples, run as written."""

import doctest
import importlib
import os
import pkgutil
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lsqcert

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A folder to work in, with the examples at hand."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_docstrings():
    packages = [lsqcert, lsqcert.oracle, lsqcert.cases, lsqcert.properties]
    names = {m.name for p in packages for m in pkgutil.walk_packages(p.__path__, p.__name__ + ".")}
    results = [
        doctest.testmod(m) for m in (*packages, *map(importlib.import_module, sorted(names)))
    ]
    assert sum(result.attempted for result in results) > 20
    assert not any(result.failed for result in results)


@pages_with("pycon")
def test_python_examples(page, folder):
    text = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert result.attempted
    assert not result.failed


@pages_with("console")
def test_shell_examples(page, folder):
    """A command with no output shown must still be one that could be run."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = {**os.environ, "PATH": path, "PYTHONUTF8": "1"}
    for block in blocks(page, "console"):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, shown = step.replace("\\\n", "").partition("\n")
            done = subprocess.run(
                command, shell=True, env=env, capture_output=True, encoding="utf-8"
            )
            output = done.stdout + done.stderr * (done.returncode == 2)
            matches = doctest.OutputChecker().check_output(shown, output, FLAGS)
            assert matches if shown else done.returncode in (0, 1), f"{command}\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_the_table_of_methods_is_current():
    page = runpy.run_path(str(ROOT / "docs" / "generate.py"))["page"]()
    assert page == (ROOT / "docs" / "methods.md").read_text(encoding="utf-8")
