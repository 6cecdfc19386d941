"""``lsqcert cases``, as a user types it."""

import json

from click.testing import CliRunner

from lsqcert.cases import load
from lsqcert.cli import main


def run(*arguments, status=0):
    words = ["cases", *map(str, arguments)]
    result = CliRunner(env={"LSQCERT_DATA": None}).invoke(main, words, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_list():
    assert run() == run("list")
    assert [line.split()[0] for line in run().splitlines()] == [case.id for case in load()]
    only = run("--method", "qr")
    assert only == run("list", "--method", "qr") == run("--method", "qr", "list")
    assert {line.split()[1] for line in only.splitlines()} == {"qr"}


def test_what_is_shown_can_be_verified(tmp_path):
    (tmp_path / "copy.yaml").write_text(run("show", "nist-filip"), encoding="utf-8")
    assert "1 verified, 0 mismatched, 0 skipped" in run("verify", tmp_path)


def test_a_mismatch(case_file):
    output = run("verify", "mean", case_file(expect={"rss": "1/7"}), status=1)
    assert "expect rss: 1/7; the oracle gives 1/6" in output
    assert "1 verified, 1 mismatched" in output


def test_the_data_folder(tmp_path):
    assert "skipped   advertising: needs Advertising.csv" in run("verify", "advertising")
    (tmp_path / "Advertising.csv").write_text("another file")
    assert "checksum" in run("verify", "advertising", "--data", tmp_path, status=2)
    assert "checksum" in run("--data", tmp_path, "verify", "advertising", status=2)


def test_bad_input():
    assert "did you mean 'nist-filip'?" in run("show", "nist-filp", status=2)
    assert "no such file" in run("verify", "absent.yaml", status=2)
    assert "no case has the method 'osl'" in run("verify", "--method", "osl", status=2)


def test_schema():
    assert json.loads(run("schema"))["required"] == ["version", "cases"]
