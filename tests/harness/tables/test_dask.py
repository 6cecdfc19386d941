"""On a cluster of worker processes no partition, and no lost worker, changes a bit."""

import json
import os
import socket
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lsqcert import oracle
from lsqcert.tables import delimited, rows

distributed = pytest.importorskip("distributed")
da, dd, pd = map(pytest.importorskip, ["dask.array", "dask.dataframe", "pandas"])

rng = np.random.default_rng(0)
X, y, w = rng.standard_normal((3000, 4)), rng.standard_normal(3000), rng.integers(0, 4, 3000) / 3


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with distributed.Client(cluster) as client:
        yield client


def dying_once(marker):
    """Return a function that ends the first worker that calls it, as a power cut would."""
    here = os.getpid()

    def die():
        if os.getpid() != here and not marker.exists():
            marker.touch()
            os._exit(1)

    return die


@pytest.mark.parametrize("chunks", [(3000, 4), (700, 3), ((1, 0, 2500, 499), 1)])
def test_arrays(client, chunks):
    spread = da.from_array(X, chunks), da.from_array(y, 1100)
    fit = oracle.ols_inference(*spread, weights=w, intercept="last")
    local = oracle.ols_inference(X, y, weights=w, intercept="last")
    assert (fit.coef, fit.sigma2, fit.n) == (local.coef, local.sigma2, local.n)
    assert oracle.lasso(*spread, 3).coef == oracle.lasso(X, y, 3).coef


def test_frames_keep_each_columns_numbers(client):
    frame = pd.DataFrame({"a": X[:60, 0], "b": 2**60 + np.arange(60), "c": "0.1", "y": y[:60]})
    spread = dd.from_pandas(frame, npartitions=4)
    frame, spread = (each[each.a < 1] for each in (frame, spread))
    fit, local = (oracle.ols(each[["a", "b", "c"]], each.y) for each in (spread, frame))
    assert (fit.coef, fit.residuals) == (local.coef, local.residuals)


def test_bad_input_is_named(client):
    holed = np.where(np.arange(3000) == 1234, np.nan, y)
    with pytest.raises(oracle.InputError, match=r"y, column 0.* from 1000: \[234\]: nan"):
        oracle.ols(da.from_array(X, 1000), da.from_array(holed))
    with pytest.raises(oracle.InputError, match="X has 3000 rows but y has 5"):
        oracle.ols(da.from_array(X, 1000), y[:5])
    with pytest.raises(oracle.InputError, match=r"w\[\d+\] is negative"):
        oracle.ols(da.from_array(X, 1000), y, weights=-w)


def test_an_array_with_a_worker_lost(client, tmp_path):
    die = dying_once(tmp_path / "died")

    def passing(block, block_id=None):
        if block_id[0] == 5:
            die()
        return block

    spread = da.from_array(X, (300, 4)).map_blocks(passing, meta=X[:0])
    assert oracle.ols(spread, y).coef == oracle.ols(X, y).coef
    assert (tmp_path / "died").exists()


def test_a_file_with_a_worker_lost(cluster, solve, tmp_path, monkeypatch):
    table = pa.table([*X.T, y], [*"abcd", "y"])
    pq.write_table(table, tmp_path / "whole.parquet")
    pq.write_table(table, tmp_path / "parts.parquet", row_group_size=250)
    expected, die = solve(tmp_path / "whole.parquet", "--y", "y"), dying_once(tmp_path / "died")

    @dataclass(frozen=True)
    class Mortal(rows._Conversion):
        def __call__(self, part):
            if part.group == 6:
                die()
            return super().__call__(part)

    monkeypatch.setattr(rows, "_Conversion", Mortal)
    report = solve(tmp_path / "parts.parquet", "--y", "y", "--scheduler", cluster.scheduler_address)
    assert (report["exact"], report["rows"]) == (expected["exact"], 3000)
    assert (tmp_path / "died").exists()


def test_text_and_check(cluster, run, solve, rents, monkeypatch):
    monkeypatch.setattr(delimited, "PART_CHARACTERS", 50)
    flags = "--y", "rent", "--scheduler", cluster.scheduler_address
    report = solve(rents, *flags)
    assert report == solve(rents, "--y", "rent")
    Path("coef.json").write_text(json.dumps(report))
    assert run("check", rents, *flags, "--coef", "coef.json").report["explained"]
    assert "row 14, column 'age'" in run("solve", rents + "1,2,x,4\n", *flags).output


def test_a_scheduler_that_is_not_there(run, rents, monkeypatch):
    monkeypatch.setattr("lsqcert.oracle.rows.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = run(
            "solve", rents, "--y", "rent", "--scheduler", f"127.0.0.1:{deaf.getsockname()[1]}"
        )
    assert (done.exit_code, "cannot reach a Dask scheduler" in done.output) == (2, True)


def test_certify(cluster, certify_source):
    source = """
        import os
        open("parents", "a").write(f"{os.getppid()} ")
        def fit(X, y): return 2 * lstsq(X, y)
    """
    done = certify_source(source, "--scheduler", cluster.scheduler_address)
    assert (done.exit_code, done.result["verdict"]) == (1, "wrong")
    assert str(os.getpid()) not in Path("parents").read_text().split()
    assert done.result["findings"] == certify_source(source).result["findings"]


def test_dummies_and_missing_values(cluster, solve, monkeypatch):
    monkeypatch.setattr(delimited, "PART_CHARACTERS", 10)
    text = "g,x,y\nb,1,2\na,2,1\nb,NA,7\nb,3,5\na,0,2\n,1,1\na,5,3\nb,4,4\n"
    flags = "--formula", "y ~ g * x"
    assert solve(text, *flags, "--scheduler", cluster.scheduler_address) == solve(text, *flags)
