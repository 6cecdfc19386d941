"""Each score reaches the right row of the gradebook, or none, whatever a site's names hold."""

import csv
import io

import pytest

ONE, TWO, THREE, FOUR = "runs", "examples", "edges", "general"
"""Files that earn so many points from the stand-in for the engine."""
UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"


def canvas_book(*ids, **names):
    people = {**{id_: f"Student {id_}" for id_ in ids}, **{v: k for k, v in names.items()}}
    rows = "".join(f"{name},{id_},s{id_},A,\n" for id_, name in people.items())
    return f"Student,ID,SIS Login ID,Section,Homework 3 (7)\n{rows}"


def moodle_book(groups):
    rows = "".join(f"Participant {i},Student {i},Submitted,{g},,10.00\n" for i, g in groups.items())
    return f"Identifier,Full name,Status,Group,Grade,Maximum Grade\n{rows}"


def filled(course, members, book):
    """Grade a zip, and return the scores in the filled gradebook by id."""
    course.grade("--gradebook", course.write("b.csv", book), source=course.zip("s.zip", members))
    rows = csv.DictReader(io.StringIO((course.out / "gradebook.csv").read_text()))
    cells = {
        row.get("ID") or row["Identifier"].split()[-1]: row.get("Grade", row.get("Homework 3 (7)"))
        for row in rows
    }
    return {int(id_): int(score) for id_, score in cells.items() if score}


def notices(course):
    return " ".join(course.grades["notices"])


@pytest.mark.parametrize("suffix", [f"-{UUID}", "-7", f"-1-{UUID}"])
def test_canvas_renames_what_the_code_imports_and_opens(course, suffix):
    main = "import utils\ndef fit(X, y): return utils.fit(X, y) * int(open('one.txt').read())"
    course.assign("file: main.py")
    files = {"main": (main, "py"), "utils": (course.right, "py"), "one": ("1", "txt")}
    course.submit(
        {f"a_1_90{i}_{n}{suffix}.{end}": text for i, (n, (text, end)) in enumerate(files.items())}
    )
    assert course.grade()["a_1"]["score"] == 10


@pytest.mark.parametrize(
    ("members", "book", "scores"),
    [
        ({"team_3_103_9005_a.py": ONE}, canvas_book(103), {103: 1}),
        ({"team_3_103_text.html": ""}, canvas_book(103), {103: 0}),
        ({"lab_1_2_103_9005_a.py": ONE}, canvas_book(103), {103: 1}),
        ({"team_3_LATE_103_9005_1_2_a.py": ONE}, canvas_book(3, 103), {103: 1}),
        ({"ada_3_103_9005_a.py": ONE}, canvas_book(103, Ada=3), {3: 1}),
        (
            {"team_3_103_9005_a.py": ONE, "team_3_103_9006_b.pdf": ""},
            canvas_book(3, 103),
            {103: 1},
        ),
        (
            {"team_3_103_9005_a.py": ONE, "alpha_3_9001_a.py": TWO},
            canvas_book(3, 103),
            {103: 1, 3: 2},
        ),
        (
            {"team_3_103_9005_a.py": ONE, "team_4_104_9006_a.py": TWO},
            canvas_book(3, 4, 103, 104),
            {103: 1, 104: 2},
        ),
        (
            {"team_3_103_9005_a.py": ONE, "lab_3_104_9006_a.py": TWO},
            canvas_book(3, 103, 104),
            {103: 1, 104: 2},
        ),
        (
            {"team_3_103_9005_a.py": ONE, "lab_4_104_9006_a.py": TWO},
            canvas_book(3, 103, 104),
            {103: 1, 104: 2},
        ),
        (
            {"ada_11_901_3_ridge.py": ONE, "bob_12_902_3_ridge.py": TWO},
            canvas_book(11, 12, 901),
            {11: 1, 12: 2},
        ),
        ({"anon_12345_901_a.py": ONE, "bob_12_902_a.py": TWO}, canvas_book(12345), {12345: 1}),
    ],
)
def test_the_canvas_user_is_found(course, runs, members, book, scores):
    assert filled(course, members, book) == scores


def test_a_canvas_name_with_two_readings_is_credited_to_nobody(course, runs):
    assert filled(course, {"team_3_103_9005_a.py": ONE}, canvas_book(3, 103, 7)) == {}
    assert "team_3 could be the work of Canvas user 3 or 103" in notices(course)
    assert course.grades["missing"] == ["Student 7 (7)"]
    assert [(s["id"], s["score"]) for s in course.grades["submissions"]] == [(None, 1)]


def test_a_gradebook_of_one_section_does_not_settle_it_wrongly(course, runs):
    members = {"team_3_103_9005_a.py": ONE, "alpha_104_9006_a.py": TWO}
    assert filled(course, members, canvas_book(3, 104)) == {104: 2}


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["team_3_103_9005_a.py", "team_4_104_9006_a.py"], ["team_3_103", "team_4_104"]),
        (["ada_11_9005_2_a.py", "bob_12_9006_a.py"], ["ada_11", "bob_12"]),
        (["ada_11_9005_hw_3_2_a.py", "bob_12_9006_01_a.py"], ["ada_11", "bob_12"]),
    ],
)
def test_canvas_users_without_a_gradebook(course, runs, names, students):
    course.submit(dict.fromkeys(names, ""))
    assert (list(course.grade()), notices(course)) == (students, "")


def test_an_anonymous_canvas_download(course, runs):
    members = {"anon_Xy7z2_901_a.py": ONE, "LATE_anon_b2Cd3_902_a.py": TWO}
    assert filled(course, {**members, "anon_12345_903_a.py": THREE}, canvas_book(1, 12345)) == {}
    assert course.grades["missing"] == []
    (notice,) = course.grades["notices"]
    assert notice.startswith("The download is anonymous")
    assert [s["score"] for s in course.grades["submissions"]] == [3, 1, 2]


def test_canvas_gets_back_only_the_identity_columns_and_ours(course, runs):
    who = "Student,ID,SIS User ID,SIS Login ID,Integration ID,Root Account,Section"
    book = f"{who},Notes,Homework 2 (6),Homework 3 (7),Final Score\nA,1,u,l,i,r,S,n,8,,80\n"
    filled(course, {"a_1_901_a.py": TWO}, book)
    assert (course.out / "gradebook.csv").read_text() == f"{who},Homework 3 (7)\nA,1,u,l,i,r,S,2\n"
    done = course.attempt("--gradebook", course.folder / "b.csv", "--column", "ID")
    assert "not for grades" in done.output


def test_a_plain_name_that_fits_two_rows_or_shares_one_fills_neither(course, runs):
    book = canvas_book(1, 2, 3, 4).replace("s1", "2")
    assert filled(course, {"2.py": ONE, "3.py": TWO, "s3.py": THREE, "s4.py": FOUR}, book) == {4: 4}
    assert "2 could be Student 1 (1) or Student 2 (2)" in notices(course)
    assert "3 and s3 match the same row" in notices(course)
    assert course.grades["missing"] == []


def test_a_gradebook_from_the_other_site_is_refused(course, runs):
    course.submit({"ada_1_901_a.py": ""})
    done = course.attempt("--gradebook", course.write("b.csv", moodle_book({1: "A"})))
    assert done.exit_code == 2
    assert "is a download from Canvas" in done.output


@pytest.mark.parametrize(
    ("folders", "groups", "scores"),
    [
        (["Lab 1-11_2", "Lab 11-1_1"], ["Lab 1-11", "Lab 11-1"], {1: 1, 2: 2}),
        (["lab a_2", "Lab A_1"], ["lab a", "Lab A"], {1: 1, 2: 2}),
        (["Ramp;D_2", "Lab 1_1"], ["R&D", "Lab_1"], {1: 1, 2: 2}),
        (["Renamed_2", "Lab 1_9"], ["Lab 1", "Lab 2"], {1: 2}),
        (["Renamed_2"], ["Lab 1", "Lab 2"], {}),
        (["Lab 111_1", "Lab 111_2"], ["Lab 1:11", "Lab 11:1"], {}),
        (["Lab 111_1"], ["Lab 1:11", "Lab 11:1"], {}),
        (["Lab 1-Student 2_2", "Lab 2-Student 1_1"], ["Lab 2", "Lab 1"], {2: 1, 1: 2}),
        (["Student 2_2_", "Student 1_1_"], ["", ""], {2: 1, 1: 2}),
        (["Participant_2"], ["", ""], {2: 1}),
        (["Student 2_2", "Married Name_1"], ["", ""], {2: 1, 1: 2}),
    ],
)
def test_the_moodle_participants_are_found(course, runs, folders, groups, scores):
    paths = (f"{folder}_assignsubmission_file/a.py" for folder in folders)
    members = dict(zip(paths, (ONE, TWO), strict=False))
    assert filled(course, members, moodle_book(dict(enumerate(groups, 1)))) == scores
    assert bool(notices(course)) == (len(scores) < 2 and any(groups))


def test_every_moodle_plugins_files_are_the_students(course, runs):
    course.submit({f"A_1_assignsubmission_{kind}/a.txt": "" for kind in ("file", "onlinepoodll")})
    assert list(course.grade()) == ["A_1"]


OLD, NEW = "2027-01-02-10-00-59", "2027-01-10-09-00-00"


def attempts(course, old, new):
    for time, files in (OLD, old), (NEW, new):
        prefix = f"HW_ada_attempt_{time}"
        course.submit({f"{prefix}.txt": "", **{f"{prefix}_{n}": text for n, text in files.items()}})
    return course.grade()["HW_ada"]


@pytest.mark.parametrize(
    "old", [{"t.py": "def fit(): runs"}, {"new.py": "def fit(): runs"}, {"torn.zip": "PK"}]
)
def test_the_last_blackboard_attempt_is_graded(course, runs, old):
    task = attempts(course, old, {"new.py": "def fit(): general"})
    assert (task["score"], task["file"]) == (4, f"{NEW}/new.py")
    assert "HW_ada made 2 attempts" in notices(course)


def test_an_earlier_attempt_is_the_instructors_choice(course, runs):
    task = attempts(course, {"a.py": TWO}, {"report.pdf": ""})
    assert task["score"] is None
    assert task["attention"].endswith(f"an earlier one has {OLD}/a.py.")
    course.write("out/overrides.yaml", f"HW_ada: {{t: {{file: {OLD}/a.py}}}}")
    assert course.grade()["HW_ada"]["score"] == 2


@pytest.mark.parametrize(("file", "score"), [("a.py", 1), ("again/a.py", 2)])
def test_an_override_of_version_0_1_still_chooses_its_attempt(course, runs, file, score):
    course.write("out/overrides.yaml", f"HW_ada: {{t: {{file: {file}}}}}")
    assert attempts(course, {"a.py": ONE}, {"a.py": TWO})["score"] == score


def test_an_override_of_version_0_1_follows_a_renamed_group(course, runs):
    course.write("out/overrides.yaml", "team_3: {t: {file: 9006_b.py}}")
    members = {"team_3_103_9005_a.py": ONE, "team_3_103_9006_b-1.py": TWO}
    assert filled(course, members, canvas_book(3, 103)) == {103: 2}
    assert "team_3 is taken to mean team_3_103" in notices(course)


def test_an_override_of_version_0_1_for_a_download_that_it_took_for_a_folder(course, runs):
    course.write("out/overrides.yaml", "team_3_103_9005_a: {t: {score: 7}}")
    members = {"team_3_103_9005_a.py": ONE, "lab_3_104_9006_a.py": TWO, "lab_3_104_9007_-1": ""}
    assert filled(course, members, canvas_book(103, 104)) == {103: 7, 104: 2}
