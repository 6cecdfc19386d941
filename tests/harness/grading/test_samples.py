"""The model-labelled sample submissions are judged as labelled. This takes about a minute."""

import json
import os
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[4] / "shared/submissions"
SEED = os.environ.get("LSQCERT_TEST_SAMPLES")
TASKS = {
    "ols": "ols",
    "ols-intercept": "ols, intercept: first",
    "wls": "wls",
    "ridge-intercept": "ridge, intercept: first",
    "lasso": "lasso",
    "qr": "qr",
    "pcr": "pcr, intercept: first",
    "pls": "pls, intercept: first",
}


@pytest.mark.skipif(not SEED, reason="LSQCERT_TEST_SAMPLES does not give a seed")
@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the samples are not here")
@pytest.mark.parametrize("name", TASKS)
def test_samples(course, name):
    labels = json.loads((SAMPLES / "labels.json").read_text())
    course.write("a.yaml", f"seed: {SEED}\ntasks: [{{method: {TASKS[name]}}}]")
    for student, task in course.grade(source=SAMPLES / name).items():
        label = labels[f"{name}/{student}.py"]
        verdict = "right" if task["verdict"] in ("certified", "fragile") else task["verdict"]
        assert (verdict, task["score"] == 10) == (label["label"], label["label"] == "right"), (
            student
        )
        if label["stable"] is not None:
            stability = next(line for line in task["rubric"] if line["name"] == "stability")
            assert stability["met"] == label["stable"], student
        if verdict == "wrong":
            assert task["findings"][0]["diagnosis"] or task["findings"][0]["line"], student
