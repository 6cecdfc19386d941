"""The names that the manual shows work, and the package stays quick to import."""

import importlib
import pickle
import subprocess
import sys

import pytest

from lsqcert import properties


@pytest.mark.parametrize("name", properties.__all__)
def test_each_exported_name_exists(name):
    assert getattr(properties, name)


@pytest.mark.parametrize(
    ("family", "law", "method"),
    [
        ("least_squares", "hat_matrix", "ols"),
        ("paths", "ends", "lar"),
        ("other_penalties", "group_optimality", "group-lasso"),
        ("curved", "group_optimality", "group-lasso"),
    ],
)
def test_a_familys_laws_are_a_module_of_laws(family, law, method):
    module = importlib.import_module(f"lsqcert.properties.laws.{family}")
    assert module is getattr(properties.laws, family)
    assert getattr(module, law) in properties.method_named(method).laws


def test_a_broken_law_crosses_to_a_fresh_process():
    code = "import pickle, sys; raise pickle.load(sys.stdin.buffer)"
    error = pickle.dumps(properties.BrokenLawError("off"))
    done = subprocess.run([sys.executable, "-c", code], input=error, capture_output=True)
    assert b"lsqcert.properties.laws.law.BrokenLawError: off" in done.stderr


def test_the_records_and_laws_load_without_hypothesis():
    code = "import sys, lsqcert.properties.laws; sys.exit('hypothesis' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
