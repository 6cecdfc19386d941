import pytest
import yaml

from lsqcert.cases import load

LINE = {
    "id": "mine",
    "method": "ols",
    "source": "a test",
    "why": "to be checked",
    "inputs": {"X": [[1, 0], [1, 1], [1, 2]], "y": [1, 2, 2]},
    "expect": {"rank": 2},
}


@pytest.fixture
def case_file(tmp_path):
    """Write a case on the line 7/6 + x/2 with these fields changed. None drops a field."""

    def write(name="mine.yaml", **fields):
        case = {key: value for key, value in (LINE | fields).items() if value is not None}
        path = tmp_path / name
        path.write_text(yaml.safe_dump({"version": 1, "cases": [case]}, sort_keys=False))
        return path

    return write


@pytest.fixture
def case(case_file):
    return lambda **fields: load(case_file(**fields))[0]
