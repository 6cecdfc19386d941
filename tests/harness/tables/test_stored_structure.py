"""What a file stores beside its data: a data frame's index, and formulas without values."""

import re
import zipfile

import numpy as np
import openpyxl
import pytest

pd = pytest.importorskip("pandas")

DATA = {"x": [0, 1, 2, 3, 4], "y": [1, 2, 2, 5, 4]}
LINE = {"(Intercept)": "1", "x": "9/10"}
LABELS = [7, 3, 9, 4, 1]


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(LABELS),
        pd.Index(LABELS, name="id"),
        pd.RangeIndex(5, name="id"),
        pd.MultiIndex.from_arrays([LABELS, [1, 1, 2, 2, 5]]),
        pd.MultiIndex.from_arrays([LABELS, list("aabbc")], names=["id", None]),
    ],
    ids=["unnamed", "named", "range", "two levels", "mixed levels"],
)
def test_a_parquet_index_is_no_predictor(solve, tmp_path, index):
    pd.DataFrame(DATA, index).to_parquet(path := tmp_path / "a.parquet")
    report = solve(path, "--y", "y")
    assert report["exact"]["coef"] == LINE
    assert len(report["notes"]) == (0 if isinstance(index, pd.RangeIndex) else index.nlevels)


def test_nor_is_that_of_dask(solve, tmp_path):
    dd = pytest.importorskip("dask.dataframe")
    dd.from_pandas(pd.DataFrame(DATA, LABELS), npartitions=1).to_parquet(tmp_path / "parts")
    assert solve(tmp_path / "parts/part.0.parquet", "--y", "y")["exact"]["coef"] == LINE


def test_an_index_is_used_if_it_is_named_in_the_options(solve, tmp_path):
    pd.DataFrame(DATA).set_index("x").to_parquet(path := tmp_path / "a.parquet", index=True)
    assert "'x', which is a data frame's index" in solve(path, "--y", "y")["notes"][0]
    assert solve(path, "--y", "y", "--x", "x")["exact"]["coef"] == LINE


@pytest.mark.parametrize("index", [LABELS, [LABELS, [1, 1, 2, 2, 5]]], ids=["one", "two levels"])
def test_the_index_of_an_array_of_records(solve, tmp_path, index):
    np.save(path := tmp_path / "a.npy", pd.DataFrame(DATA, index).to_records())
    assert solve(path, "--y", "y")["exact"]["coef"] == LINE


@pytest.mark.parametrize(
    ("values", "index"), [([1.0, 0.9], [5, 3]), ([0.9, 1.0], ["x", "const"])], ids=str
)
def test_the_index_of_a_file_of_coefficients(run, tmp_path, values, index):
    pd.DataFrame({"coef": values}, index).to_parquet(path := tmp_path / "coef.parquet")
    done = run("check", pd.DataFrame(DATA).to_csv(index=False), "--y", "y", "--coef", path)
    assert done.exit_code == 0, done.output


def workbook(path, cells, stored=b"<v/>", kind=b""):
    """Write DATA and these cells. Give each formula this stored value and type."""
    book = openpyxl.Workbook()
    for row in [list(DATA), *zip(*DATA.values(), strict=True)]:
        book.active.append(row)
    for place in cells:
        book.active[place] = cells[place]
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            formula = kind + b"><f>1+1</f>" + stored
            archive.writestr(name, re.sub(rb"><f>1\+1</f><v ?(/>|></v>)", formula, content))
    return path


@pytest.mark.parametrize(
    ("places", "first"),
    [("A4 B4", "A4"), ("A7 B7", "A7"), ("B3", "B3"), ("A1", "A1"), ("C1 C2 C3 C4 C5 C6", "C1")],
    ids=["a row", "the last row", "a cell", "a name", "a column"],
)
@pytest.mark.parametrize(
    ("stored", "kind"),
    [(b"<v/>", b""), (b"", b' t="str"'), (b"<v>0</v>", b"")],
    ids=["empty", "absent", "XlsxWriter's zero"],
)
def test_a_formula_without_a_value_is_named(run, tmp_path, places, first, stored, kind):
    path = workbook(tmp_path / "a.xlsx", dict.fromkeys(places.split(), "=1+1"), stored, kind)
    done = run("solve", path, "--y", "y")
    assert done.exit_code == 2
    assert f"cell {first} holds a formula whose value is not stored" in done.stderr


def test_formulas_that_have_values_or_are_not_used_do_no_harm(solve, tmp_path):
    path = tmp_path / "a.xlsx"
    workbook(path, {"A4": "=1+1"}, b"<v>2</v>")
    assert solve(path, "--y", "y")["exact"]["coef"] == LINE
    workbook(path, {"A7": "=1+1", "B7": "=1+1"}, b"<v></v>", b' t="str"')  # the result is ""
    assert solve(path, "--y", "y")["exact"]["coef"] == LINE
    workbook(path, {"C1": "z", "C3": "=1+1"})
    assert solve(path, "--y", "y", "--drop", "z")["exact"]["coef"] == LINE


def test_a_coefficient_without_a_value_is_named(run, tmp_path):
    book = openpyxl.Workbook()
    for row in [["Intercept", 1, 0.5], ["x", "=9/10", 0.9]]:
        book.active.append(row)
    book.save(path := tmp_path / "coef.xlsx")
    done = run("check", pd.DataFrame(DATA).to_csv(index=False), "--y", "y", "--coef", path)
    assert "cell B2 holds a formula" in done.stderr
