"""Another package adds a subject, a method with its reference, a law and a case."""

import json
import os
import subprocess
import sys

MODULE = """
from dataclasses import replace
from pathlib import Path
from lsqcert.oracle.families.least_squares import ols
from lsqcert.properties.laws.law import Claim, law
from lsqcert.properties.families.least_squares.record import OLS
from lsqcert.subjects.libraries.solver import Solver, Use, lines

def plain_fit(X, y):
    return ols(X, y)

@law("oddness", rank="full")
def oddness(lab):
    yield Claim("b(−y)", lab.solve(y=-lab.Y)["coef"], -lab.solve()["coef"])

METHOD = replace(OLS, name="plain-fit", reference=plain_fit, laws=(), accepts=(), borrows=())
SOLVER = Solver("mine.solve", "", (Use("plain-fit", lines("return np.linalg.lstsq(X, y)[0]")),))
CASES = Path(__file__).with_name("mine.yaml")
"""
ENTRY_POINTS = """
[lsqcert.subjects]
mine = mine:SOLVER
[lsqcert.methods]
mine = mine:METHOD
[lsqcert.references]
plain_fit = mine:plain_fit
[lsqcert.laws]
plain-fit = mine:oddness
[lsqcert.cases]
mine = mine:CASES
"""
CASE = """
version: 1
cases:
  - id: {}
    method: plain-fit
    source: worked out on paper
    why: the mean of two numbers
    inputs: {{X: [[1], [1]], y: [0, 1]}}
    expect: {{coef: [1/2]}}
"""


def test_all_five(tmp_path):
    (info := tmp_path / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    (tmp_path / "mine.py").write_text(MODULE, encoding="utf-8")
    (tmp_path / "mine.yaml").write_text(CASE.format("installed"))
    (tmp_path / "more.yaml").write_text(CASE.format("given"))
    flags = "--effort=quick", "--cases=more.yaml", "--json=report.json"
    command = [sys.executable, "-m", "lsqcert", "certify", "mine", *flags]
    subprocess.run(
        command, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(tmp_path)}, check=True
    )
    (result,) = json.loads((tmp_path / "report.json").read_bytes())["results"]
    assert (result["method"], result["verdict"]) == ("plain-fit", "certified")
    assert result["laws"]["oddness"]["held"]
    assert [c["name"] for c in result["checks"] if c["part"] == "case"] == ["installed", "given"]
