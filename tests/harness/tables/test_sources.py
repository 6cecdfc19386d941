"""A table gives the same fit however it is packed or handed over."""

import bz2
import gzip
import json
import lzma
import zipfile
from io import StringIO
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from click.testing import CliRunner

from lsqcert.cli import main

TEXT = "größe,g,y\n1.5,a,2\n2,b,1\n4,a,7\n,b,9\n3,b,5\n0.25,a,2\n1,b,1\n"
FRAME = pd.read_csv(StringIO(TEXT))


def zipped(path, *names):
    with zipfile.ZipFile(path, "w") as archive:
        for name in names:
            archive.writestr(name, TEXT)


def parts(path):
    dd = pytest.importorskip("dask.dataframe")
    dd.from_pandas(FRAME, npartitions=3).to_parquet(path, write_metadata_file=True)


WRITERS = {
    "a.csv.gz": lambda path: path.write_bytes(gzip.compress(TEXT.encode())),
    "a.BZ2": lambda path: path.write_bytes(bz2.compress(TEXT.encode())),
    "a.txt.xz": lambda path: path.write_bytes(lzma.compress(TEXT.encode())),
    "a.csv.zst": lambda path: path.write_bytes(pa.compress(TEXT.encode(), "zstd", asbytes=True)),
    "a.zip": lambda path: zipped(path, "data/", "data/a.csv", "__MACOSX/data/._a.csv"),
    "excel.txt": lambda path: path.write_text(TEXT.replace(",", "\t"), "utf-16", newline="\r\n"),
    "a.dta": lambda path: FRAME.to_stata(path, version=118),
    "a.dta.gz": lambda path: FRAME.to_stata(path, version=118, write_index=False),
    "parts.parquet": parts,
    "by-group": lambda path: FRAME.to_parquet(path, partition_cols=["g"]),
}


@pytest.mark.parametrize("name", WRITERS)
def test_kinds_of_file(solve, tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    report = solve(path, "--y", "y")
    assert report["exact"] == solve(TEXT, "--y", "y")["exact"]
    assert (report["file"], report["omitted"]) == (str(path), 1)


def test_standard_input(solve):
    coef = solve(TEXT, "--y", "y")["coef"]
    CliRunner().invoke(main, ["solve", "-", "--y", "y", "--json", "piped.json"], TEXT)
    assert json.loads(Path("piped.json").read_bytes())["coef"] == coef
    words = ["check", "data.csv", "--y", "y", "--coef", "-"]
    assert CliRunner().invoke(main, words, json.dumps(coef)).exit_code == 0


def unlike_parts(path):
    path.mkdir()
    FRAME.to_parquet(path / "0.parquet")
    FRAME.assign(z=1).to_parquet(path / "1.parquet")


@pytest.mark.parametrize(
    ("name", "write", "message"),
    [
        (
            "a.gz",
            lambda path: path.write_bytes(gzip.compress(TEXT.encode())[:-9]),
            "not a readable",
        ),
        (
            "a.gz",
            lambda path: path.write_bytes(gzip.compress(b"1" * 2**20) * 120),
            "unpack it first",
        ),
        ("a.zip", lambda path: zipped(path, "a.csv", "b.csv"), "it holds 2 files"),
        ("a.dta", lambda path: path.write_text(TEXT, "utf-8"), "not a readable Stata file"),
        ("empty", Path.mkdir, "without Parquet files"),
        ("unlike", unlike_parts, "1.parquet has other columns"),
    ],
)
def test_faults_are_named(run, tmp_path, name, write, message):
    write(tmp_path / name)
    done = run("solve", tmp_path / name, "--y", "y")
    assert (done.exit_code, f"{name}: " in done.output, message in done.output) == (2, True, True)


def test_the_output_replaces_no_part(cli):
    unlike_parts(Path("parts"))
    assert "it is an input" in cli("solve", "parts", "--y", "y", "--json", "parts/0.parquet").output
