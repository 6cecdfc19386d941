"""Gradebooks, notebooks and the zips that they come in."""

import ast
import csv
import io
import json
import re
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import strategies as st

from lsqcert.grading import classroom, submissions
from lsqcert.grading.assignment import Task
from lsqcert.grading.choice import candidates
from lsqcert.grading.gradebook import Gradebook
from lsqcert.grading.grades import Grade
from lsqcert.grading.inside import cells
from lsqcert.grading.sites import canvas
from lsqcert.oracle import InputError

BOOKS = [
    'Student,ID,SIS Login ID,HW (7)\n Points Possible,,,10.00\n"B, A",11,aa,1.00\nC,12,cc,\n',
    "Identifier;Full name;Grade;Maximum\nParticipant 11;A B;;10,00\nParticipant 12;C;;10,00\n",
]


def test_gradebooks(fuzz):
    @fuzz(fuzz.edited(BOOKS), 200)
    def _(text):
        book = Gradebook(fuzz.file("a.csv", text), "HW", None)
        filled, *_ = book.fill([Grade("ab_11", "ab", "11", False, 7, [])], 10)
        delimiter = "," if "Student" in text else ";"
        before, after = (
            list(csv.reader(io.StringIO(t.removeprefix("\ufeff"), newline=""), delimiter=delimiter))
            for t in (text, filled)
        )
        before = [row for row in before if any(map(str.strip, row))]
        for old, new in zip(before, after, strict=True):
            changed = Counter(new) - Counter(old)
            assert changed.total() <= any("11" in cell for cell in old[:2])
            assert len(new) == len(old) or "Student" in text


def test_canvas_never_credits_another_student(fuzz):
    """Names are built as Canvas builds them, from the few pieces that are easily confused."""
    words = st.lists(st.sampled_from(["a", "b", "_", "1", "2", "3"]), min_size=1, max_size=5)
    author = st.tuples(words.map("".join), st.booleans(), words.map("".join))

    @fuzz(st.dictionaries(st.sampled_from("123"), author, min_size=1), 300, valid=True)
    def _(authors):
        paths = {}
        for id_, (group, late, file) in authors.items():
            name = re.sub(r"_(\d+)_", r"\1", group)
            paths[f"{name}{'_LATE' * late}_{id_}_90{id_}_{file}.py"] = id_
        uploads = canvas.uploads(paths, dict.fromkeys("123", "Student"))
        for path, upload in uploads.items():
            assert paths[path] in (upload.possible_ids or {upload.id})


PYTHON = [
    "x = (7\n%n)",
    "x = (a\n!= b)",
    "text = '''\n!not a magic\n%nor this\n'''",
    "def fit(X, y):\n    return y % 2",
    "cd = 3",
]
MAGICS = [
    *("%matplotlib inline", "!pip install \\\n  numpy", "!echo don't (", "np.linalg.qr?", "?fit"),
    *("files = !ls", "a, b = %sx ls", "pip install numpy", "cd ..", "%timeit fit(X, y)"),
]


def statements(tree):
    return [ast.dump(node) for node in tree.body if not isinstance(node, ast.Pass)]


def notebook(*codes):
    return json.dumps({"cells": [{"cell_type": "code", "source": code} for code in codes]})


def test_valid_notebooks(fuzz):
    heads = ["", "\n", "%%time\n", "%%capture out\n", "%%writefile solution.py\n"]
    lines = st.lists(st.sampled_from(PYTHON + MAGICS), min_size=1, max_size=6)

    @fuzz(
        st.tuples(st.sampled_from(heads), lines, st.sampled_from(["\n", "\r\n"])), 100, valid=True
    )
    def _(given):
        head, chosen, ending = given
        code = (head + "\n".join(chosen)).replace("\n", ending)
        path = fuzz.file("a.ipynb", notebook(code.splitlines(keepends=True)))
        ((place, read),) = cells.read(path, path.name).items()
        wanted = ast.parse("\n".join(line for line in chosen if line in PYTHON))
        assert statements(cells.parse(read, place)) == statements(wanted)


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
def test_damaged_notebooks(fuzz):
    whole, code = notebook(PYTHON[3], MAGICS[1]), "\n".join(PYTHON + MAGICS[:3])
    reshaped = fuzz.reshaped([json.loads(whole)]).map(json.dumps)

    @fuzz(fuzz.edited([whole]) | reshaped | fuzz.edited([code]).map(notebook), 150)
    def _(text):
        path = fuzz.file("a.ipynb", text)
        assert candidates(Task(method="ols"), {path.name: path}) == [path.name]
        try:
            codes = cells.read(path, path.name)
        except ValueError as error:
            raise InputError(str(error)) from None
        for place, code in codes.items():
            try:
                cells.parse(code, place)
            except SyntaxError as error:
                raise InputError(str(error)) from None


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def test_downloads(fuzz):
    names = ["aa_11_901_fit.py", "A B_5_assignsubmission_file/fit.py", "s/t/fit.py"]
    named = st.lists(fuzz.edited(names, ["..", "/"]), min_size=1, max_size=3)
    renamed = named.map(lambda names: zipped({name: "work" for name in names if name.strip("\0")}))
    whole = zipped({names[0]: "work", "bb_12_902_all.zip": zipped({"fit.py": "work"})})

    @fuzz(fuzz.edited([whole]) | renamed, 100)
    def _(content):
        with classroom.workplace() as (work, unpacker):
            download = submissions.read(fuzz.file("a.zip", content), [], unpacker)
            for submission in download.submissions:
                for name, path in submission.files.items():
                    assert path.is_relative_to(work)
                    assert ".." not in Path(name).parts
                    assert not Path(name).is_absolute()
