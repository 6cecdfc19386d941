"""The results folder: its files, the gradebooks, overrides, and running again."""

import csv
import io
import json
import re

import pytest

from lsqcert.grading import classroom
from lsqcert.grading.gradebook import Gradebook
from lsqcert.grading.grades import Grade
from lsqcert.oracle import InputError

CANVAS = (
    "\ufeffStudent,ID,SIS Login ID,Section,Homework 3 (7),Homework 30 (8)\r\n"
    ",,,,Manual Posting,\r\n"
    "    Points Possible,,,,10.00,5.00\r\n"
    '"B, =A",11,aa,S,1.00,007\r\n'
    "C,12,cc,S,2.00,\r\n"
    "D,13,dd,S,EX,\r\n"
    "E,14,ee,S,3.00,\r\n"
)


def filled_with(score, book=CANVAS):
    """Return the gradebook without its last column, and with the first student's score."""
    rows = [row.rpartition(",")[0] for row in book.replace("1.00", score).splitlines()]
    return "".join(f"{row}\r\n" for row in rows if row)


def test_a_mixed_canvas_class(course):
    inner = course.zip("inner.zip", {"hw/fit.py": course.right}).read_bytes()
    members = {
        "=b<i>_LATE_11_1_hw.zip": inner,
        "c_12_2_a.py": "def fit(X, y): 1",
        "c_12_3_b.py": course.right,
        "d_13_4_report.pdf": "",
    }
    source, book = course.zip("s.zip", members), course.write("book.csv", CANVAS.encode())
    tasks = course.grade("--gradebook", book, source=source)
    assert course.grades["schema"] == 1
    assert [(s["score"], s["late"]) for s in course.grades["submissions"]] == [
        (10, True),
        (None, False),
        (0, False),
    ]
    assert tasks["c_12"]["attention"] == "Ambiguous: fit could be in a.py or b.py."
    assert course.grades["missing"] == ["E (14)"]
    assert (course.out / "gradebook.csv").read_bytes().decode() == filled_with("10")
    rows = list(csv.reader(io.StringIO((course.out / "grades.csv").read_text("utf-8-sig"))))
    assert rows[1][:4] == ["'=b<i>_11", "'=b<i>", "11", "10"]
    for page in ("index.html", "feedback/_b_i__11.html"):
        assert "=b&lt;i&gt;" in (text := (course.out / page).read_text())
        assert "<i>" not in text

    course.write(
        "out/overrides.yaml", "c_12: {t: {file: b.py}}\nd_13: {t: {score: 4, comment: ok}}"
    )
    for _ in range(2):
        assert [task["score"] for task in course.grade(source=source).values()] == [10, 10, 4]
    assert "set this score. ok" in (course.out / "feedback/d_13.html").read_text()


def test_a_moodle_worksheet_in_another_language(course):
    text = "ID;Name;Bewertung;Bestwertung\nTeilnehmer/in5;Ä;;15,00\nTeilnehmer/in6;B;;15,00\n"
    book = Gradebook(course.write("book.csv", text), "Homework 3", "Bewertung")
    grades = [Grade("Ä_5", "Ä", "5", False, 5, []), Grade("Z_9", "Z", "9", False, 1, [])]
    filled, missing, notices = book.fill(grades, 10)
    assert filled == text.replace("Ä;;", "Ä;7,5;")
    assert missing == ["B (6)"]
    assert notices == [
        "The gradebook's scores are scaled to its 15 points.",
        "Z_9 is not in the gradebook.",
    ]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("Student,ID", " STUDENT , id"),
        lambda text: text.replace("\r\nC", "\r\n  \r\nC"),
        lambda text: text.replace(",11,", ",11.0,"),
        lambda text: text.replace("3 (7)", "3\xa0（7）"),
        lambda text: (
            re.sub("(?m)(,1.,|Possible,|^,)", r",\1", text)
            .replace(",Possible,", "Possible,,")
            .replace("Student,", "LastName,FirstName,")
        ),
    ],
)
def test_a_canvas_gradebook_in_other_forms(course, change):
    book = Gradebook(course.write("book.csv", change(CANVAS).encode()), "Homework 3", None)
    filled, missing, notices = book.fill([Grade("b_11", "b", "11", False, 7, [])], 10)
    assert (filled, len(missing), notices) == (filled_with("7", change(CANVAS)), 3, [])


def test_a_moodle_groups_id_is_not_taken_for_a_students(course):
    text = (
        "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
        "Participant 1,A,Submitted,Team: two,{},10.00\n"
        "Participant 2,B,Submitted,Team one,{},10.00\n"
        "Participant 3,C,Submitted,Team one,{},10.00\n"
        "Participant 4,D,Submitted,Default group,{},10.00\n"
    )
    book = Gradebook(course.write("book.csv", text.format(*[""] * 4)), "Homework 3", None)
    teams = ("Team one", "1", 9), ("Team two", "2", 5), ("Default group", None, 2)
    grades = [Grade(name, name, id_, False, score, []) for name, id_, score in teams]
    assert book.fill(grades, 10) == (text.format(5, 9, 9, 2), [], [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "neither a Canvas"),
        (b"name,grade\nA,1\n", "neither a Canvas"),
        (CANVAS.encode("utf-16"), "not CSV in UTF-8"),
        (CANVAS.encode() + b"F,15\r\n", "row 8 has 2 cells"),
        (CANVAS.replace("Homework 3 ", "Homework 4 ").encode(), "--column names it"),
        (CANVAS.replace("Homework 30", "Homework 3").encode(), "several gradebook columns"),
    ],
)
def test_a_bad_gradebook_is_refused(course, content, cause):
    with pytest.raises(InputError, match=cause):
        Gradebook(course.write("book.csv", content), "Homework 3", None)


def test_only_what_changed_or_was_named_runs_again_and_on_the_same_seed(course, runs):
    course.assign(head="")
    course.submit({"a.py": "1", "b.py": "2", "c.py": "3"})
    first = course.grade()
    course.submit({"b.py": "4"})
    assert course.grade("--regrade", "c") == first
    seed = int(json.loads((course.out / "state.json").read_text())["seed"])
    assert runs == [(f"{name}.py", seed) for name in "abcbc"]
    assert seed > 2**40
    course.assign("tol: 0.01", head="")
    course.grade()
    assert len(runs) == 8


def test_nothing_written_holds_the_seed(course):
    course.assign(head="seed: 918273645546372819")
    course.submit({"a.py": "def fit(X, y): return X[0]"})
    assert course.grade("--no-locate")["a"]["findings"][0]["counterexample"]
    written = [path.read_text() for path in course.out.rglob("*") if path.is_file()]
    assert len(written) == 7
    assert "918273645546372819" not in "".join([*written, course.done.output])


def test_a_library_that_is_absent_is_the_instructors_to_mend(course):
    course.submit({"a.py": "import absent\ndef fit(X, y): return absent.fit(X, y)"})
    assert course.grade()["a"]["attention"] == "It imports absent, which is not installed."
    assert not list((course.out / "marks").iterdir())


def test_overrides_that_are_all_commented_out_are_none(course, runs):
    course.submit({"a.py": ""})
    course.write("out/overrides.yaml", "# a: {t: {score: 1}}\n")
    assert course.grade()["a"]["score"] == 5


def test_an_interrupted_run_resumes(course, runs):
    def interrupt(stage, done, total):
        if done == 2:
            raise KeyboardInterrupt

    course.submit({"a.py": "", "b.py": "", "c.py": ""})
    paths = course.folder / "a.yaml", course.work, course.out
    with pytest.raises(KeyboardInterrupt):
        classroom.grade(*paths, workers=1, contained=False, progress=interrupt)
    assert [task["score"] for task in course.grade().values()] == [5, 5, 5]
    assert [file for file, _ in runs] == ["a.py", "b.py", "c.py"]


def test_the_instructors_own_files_are_not_written_over(course):
    course.submit({"a.py": ""})
    book = course.write("out/gradebook.csv", CANVAS.encode())
    assert "it is an input" in course.attempt("--gradebook", book).output
    assert "apart from" in course.attempt(source=course.out).output
    assert book.read_bytes() == CANVAS.encode()


def test_names_that_are_alike_get_pages_of_their_own(course, runs):
    course.submit({"a b.py": "", "a_b.py": "", "index.py": ""})
    course.grade()
    assert len(list((course.out / "feedback").iterdir())) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ab: {t: {score: 1}}", "overrides.yaml:1: ab: unknown student 'ab': did you mean 'abc'"),
        ("abc: {u: {score: 1}}", "unknown task 'u'"),
        ("abc: {t: {scor: 1}}", "did you mean 'score'"),
        ("abc: {t: {score: nan}}", "finite"),
    ],
)
def test_a_bad_override_is_refused(course, text, cause):
    course.submit({"abc.py": ""})
    course.write("out/overrides.yaml", text)
    done = course.attempt()
    assert done.exit_code == 2
    assert cause in done.output
