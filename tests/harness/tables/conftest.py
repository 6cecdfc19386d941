import json
from pathlib import Path

import pytest

RENTS = Path(__file__).parents[3] / "examples" / "data" / "rents.csv"


@pytest.fixture
def rents():
    return RENTS.read_text(encoding="utf-8")


@pytest.fixture
def run(cli, tmp_path):
    """Run a command on a path, or on a file with this text. The JSON is the result's report."""

    def run(command, data, *flags):
        if not isinstance(data, Path):
            content = data if isinstance(data, bytes) else data.encode()
            (data := tmp_path / "data.csv").write_bytes(content)
        (report := tmp_path / "out.json").unlink(missing_ok=True)
        done = cli(command, str(data), *map(str, flags), "--json", str(report))
        if report.exists():
            done.report = json.loads(report.read_bytes(), parse_constant=pytest.fail)
        return done

    return run


@pytest.fixture
def solve(run):
    def solve(data, *flags):
        done = run("solve", data, "--fractions", *flags)
        assert done.exit_code == 0, done.output
        return done.report

    return solve
