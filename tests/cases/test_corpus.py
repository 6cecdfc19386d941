"""The built-in corpus holds, matches its schema, and has NIST's figures as NIST wrote them."""

import json
import os
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
import yaml

from lsqcert.cases import load, schema, verify
from lsqcert.cases.loader import CORPUS
from lsqcert.cases.writer import write

NIST = Path(__file__).parents[3] / "shared" / "data" / "nist"
BENCHMARKS = [case for case in load() if case.id.startswith("nist-") and case.benchmark]


@pytest.mark.parametrize("case", load(), ids=lambda case: case.id)
def test_every_figure(case):
    if case.needs_data and not os.environ.get("LSQCERT_DATA"):
        pytest.skip("LSQCERT_DATA is not set")
    result = verify(case)
    assert len(result.checks) == len(case.expect) + len(case.printed) + len(case.refutes)
    assert [str(check) for check in result.mismatches] == []


def test_the_published_schema_is_current():
    """To renew it: lsqcert cases schema > cases/schema.json."""
    assert json.loads(CORPUS.with_name("schema.json").read_bytes()) == json.loads(schema())


@pytest.mark.parametrize("path", sorted(CORPUS.glob("*.yaml")), ids=lambda path: path.name)
def test_ordinary_tools_accept_the_file(path):
    jsonschema = pytest.importorskip("jsonschema")
    content = yaml.safe_load(path.read_bytes())
    validator = jsonschema.Draft202012Validator(json.loads(schema()))
    validator.validate(content)
    content["cases"][0]["expects"] = {}
    assert not validator.is_valid(content)


def test_cases_survive_being_written(tmp_path):
    path = tmp_path / "all.yaml"
    path.write_text(write(load()), encoding="utf-8")
    assert [case.model_dump() for case in load(path)] == [case.model_dump() for case in load()]


def test_floats_need_no_sympy():
    code = (
        "import sys; from lsqcert.cases import load;"
        "[case.floats() for case in load() if not case.needs_data]; print('sympy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_there_are_eleven_nist_problems():
    assert len({case.benchmark for case in BENCHMARKS}) == 11


@pytest.mark.skipif(not NIST.is_dir(), reason="NIST's own files are not at hand")
@pytest.mark.parametrize("case", [c for c in BENCHMARKS if c.method == "ols"], ids=lambda c: c.id)
def test_nist_against_its_own_file(case):
    lines = (NIST / f"{case.benchmark.split()[1]}.dat").read_text().splitlines()
    header = "\n".join(lines[30:60])
    names, coef, deviations = zip(*re.findall(r"(B\d+) +(\S+) +(\S+)", header), strict=True)
    assert case.intercept == ("first" if names[0] == "B0" else "none")

    rows = [[Fraction(cell) for cell in line.split()] for line in lines[60:] if line.strip()]
    degree = len(names) - (names[0] == "B0")
    X = [x if len(x) > 1 else [x[0] ** (k + 1) for k in range(degree)] for _, *x in rows]
    exact, floats = case.scope().values, case.floats()
    assert [[Fraction(str(x)) for x in row] for row in exact["X"]] == X
    assert [Fraction(str(y)) for y in exact["y"]] == [row[0] for row in rows]
    assert floats["X"].tolist() == [[float(x) for x in row] for row in X]

    assert case.printed["coef"].written == list(coef)
    assert list(deviations) in [figure.written for figure in case.printed.values()]
    figures = " ".join(map(str, [*case.printed.values(), *case.refutes.values()]))
    number = r"-?\d+\.\d+(?:E[+-]\d+)?"
    assert set(re.findall(number, header)) <= set(re.findall(number, figures))
