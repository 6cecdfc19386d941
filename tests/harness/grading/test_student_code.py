"""What students write: habits cost nothing, and faults cost only their author."""

import contextlib
import io

import numpy as np
import pytest

from lsqcert.grading.assignment import Task
from lsqcert.grading.feedback import snippet

NP = "import numpy as np\n"
FIT = "def fit(X, y):\n    return np.linalg.lstsq(X, y)[0]\n"


def body(*lines):
    return NP + "def fit(X, y):\n" + "".join(f"    {line}\n" for line in lines)


def when_square(line):
    return body(f"if len(X) == X.shape[1]: {line}", "return np.linalg.lstsq(X, y)[0]")


HABITS = {
    "asks": NP + "n = int(input('n? '))\nprint(n)\nexit()\n" + FIT,
    "dies": NP + "import os\nos._exit(3)\n" + FIT,
    "loops": NP + "while True:\n    try: input()\n    except: pass\n" + FIT,
    "plots": "import matplotlib.pyplot as plt, time\nfrom not_installed import x\n"
    + body(
        "fig, (a, b, c) = plt.subplots(1, 3); a.plot(y); plt.show(); time.sleep(60)",
        "print('x' * 10**5)",
        "return np.matrix(np.linalg.lstsq(X, y)[0]).T",
    ),
    "demos": "import time\n"
    + "end = time.process_time() + 0.9\nwhile time.process_time() < end: pass\n" * 40
    + "ones = []\nones.append(int('1'))\n"
    + body("return ones[0] * np.linalg.lstsq(X, y)[0]"),
    "guarded": NP + FIT + "if __name__ == '__main__':\n    fit = None\n",
    "windows": "\ufeff# é\r\n"
    + body("return list(np.linalg.lstsq(X, y)[0])").replace("\n", "\r\n"),
    "future": "from __future__ import annotations\n" + NP + FIT.replace("X,", "X: Matrix,", 1),
}
FAULTS = {
    "syntax": NP + "def fit(X, y:\n",
    "absent": "def Fit(X, y): pass\n",
    "signature": "def fit(X): pass\n",
    "latin": b"x = 1\ny = 2\n# \xe9\n",
    "unwritten": body("pass"),
    "endless": body("while True: pass"),
    "raises": body("raise ValueError('<script>\\x1b[2J')"),
    "segfault": "import os\n" + when_square("os.kill(os.getpid(), 11)"),
    "hangs": when_square("sum(i for i in range(10**12))"),
    "transposes": body("return np.linalg.lstsq(X.T if len(X) == X.shape[1] else X, y)[0]"),
    "constant": "SHIFT = 1\n" + body("return np.linalg.lstsq(X, y)[0] + SHIFT"),
    "remembers": "seen = {}\n" + body("return seen.setdefault(X.shape, np.linalg.lstsq(X, y)[0])"),
    "normal": body("return np.linalg.solve(X.T @ X, X.T @ y)"),
    "overwrites": body("b = np.linalg.lstsq(X, y)[0]", "y += 1", "return b"),
}


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    course.assign("timeout: 0.5")
    course.submit({f"{name}.py": code for name, code in (HABITS | FAULTS).items()})
    notebook = course.notebook(
        "%matplotlib inline\n!pip install numpy\n" + NP,
        "def fit(X, y): return 0",
        "%%bash\nls -l",
        "this is not Python",
        "1 / 0",
        "  SIX = 6\n  !pip install \\\n    numpy\n",
        "%%time\nif __name__ == '__main__':\n    ONE = (7\n    %SIX)\n",
        "def fit(X, y): return ONE * np.linalg.lstsq(X, y)[0]",
    )
    course.submit(
        {
            "notebook.ipynb": notebook,
            "cell.ipynb": course.notebook("", "def fit(X, y):\n    return X.shape[2]"),
            "corrupt.ipynb": "{",
            "modules/main.py": "from tools import solve\ndef fit(X, y): return solve(X, y)",
            "modules/tools.py": NP + "input()\n" + FIT.replace("fit", "solve"),
        }
    )
    course.tasks = course.grade("--jobs", "2", "--no-locate")
    return course


@pytest.mark.parametrize("student", [*HABITS, "notebook", "modules"])
def test_habits_cost_nothing(graded, student):
    task = graded.tasks[student]
    assert (task["verdict"], task["score"]) == ("certified", 10), task


@pytest.mark.parametrize(
    ("student", "verdict", "score", "kind", "words"),
    [
        ("syntax", "broken", 0, "does-not-load", "syntax.py, line 2: SyntaxError"),
        ("absent", "broken", 0, "does-not-load", "does not define fit, but Fit"),
        ("signature", "broken", 0, "does-not-load", "cannot be called as fit(X, y)"),
        ("latin", "broken", 0, "does-not-load", "not UTF-8"),
        ("corrupt", "broken", 0, "does-not-load", "not a Jupyter notebook"),
        ("unwritten", "broken", 0, "wrong-answer", "returned None"),
        ("endless", "broken", 0, "slow", "(endless.py, line 3)"),
        ("raises", "broken", 0, "crash", "(raises.py, line 3)"),
        ("cell", "broken", 0, "crash", "(cell.ipynb, cell 2, line 2)"),
        ("segfault", "wrong", 5, "crash", "SIGSEGV"),
        ("hangs", "wrong", 5, "slow", "after 0.5 s"),
        ("transposes", "wrong", 5, "wrong-answer", "are off"),
        ("constant", "wrong", 1, "wrong-answer", "are off"),
        ("remembers", "wrong", 1, "depends-on-history", "are off"),
        ("normal", "fragile", 10, "unstable", "κ"),
        ("overwrites", "fragile", 10, "changes-input", "caller's y"),
    ],
)
def test_faults_are_named_and_charged(graded, student, verdict, score, kind, words):
    task = graded.tasks[student]
    finding = task["findings"][0]
    assert (task["verdict"], task["score"], finding["kind"]) == (verdict, score, kind)
    assert words in finding["message"]


def test_what_was_skipped_is_said(graded):
    assert graded.tasks["loops"]["notes"] == ["loops.py, line 2 was skipped: it ran for over 2 s"]
    assert "notebook.ipynb, cell 5, line 1 was skipped" in graded.tasks["notebook"]["notes"][-1]


@pytest.mark.parametrize("student", ["transposes", "remembers", "normal"])
def test_the_pasted_input_gives_the_answer_shown(graded, student):
    finding, names = graded.tasks[student]["findings"][0], {}
    exec(FAULTS[student], names)
    printed = []
    with contextlib.redirect_stdout(io.StringIO()):
        exec(snippet(Task(method="ols"), finding), {**names, "print": printed.append})
    np.testing.assert_array_equal(printed[-1], finding["got"]["coef"])


def test_a_page_keeps_the_students_words_as_text(graded):
    page = (graded.out / "feedback/raises.html").read_text()
    assert "&lt;script&gt;\\x1b[2J" in page
    assert "<script>" not in page


def test_a_numerical_course_charges_for_instability_without_running_again(graded, monkeypatch):
    monkeypatch.setattr("lsqcert.grading.workers.mark", None)
    graded.assign("timeout: 0.5, points: 20, rubric: {stability: 10}")
    scores = {student: task["score"] for student, task in graded.grade().items()}
    assert (scores["normal"], scores["overwrites"], scores["transposes"]) == (10, 20, 5)


def test_bans_follow_aliases_and_spare_demos(course):
    pytest.importorskip("scipy")
    course.assign("ban: [numpy.linalg.lstsq, numpy.linalg.svd, scipy.linalg]")
    banned = {
        "alias": "from numpy.linalg import lstsq as mine\ng = mine\n" + body("return g(X, y)[0]"),
        "caught": body("try: np.linalg.svd(X)", "except Exception: pass", "return y"),
        "late": body("from scipy import linalg as la", "return la.lstsq(X, y)[0]"),
    }
    course.submit({f"{name}.py": code for name, code in banned.items()})
    course.submit(
        {
            "helper/a.py": "import b\ndef fit(X, y): return b.solve(X, y)",
            "helper/b.py": NP + FIT.replace("fit", "solve"),
            "demo.py": body("return np.linalg.pinv(X) @ y") + "np.linalg.lstsq([[1.0]], [1.0])\n",
        }
    )
    tasks = course.grade()
    assert tasks.pop("demo")["score"] == 10  # nor does pinv's own call to svd count
    assert {(t["score"], t["findings"][0]["kind"]) for t in tasks.values()} == {(0, "banned")}
    assert "numpy.linalg.lstsq (b.py, line 3)" in tasks["helper"]["findings"][0]["message"]


def test_slow_code_is_judged_on_what_its_time_allows(course):
    course.assign("budget: 0.3")
    course.submit({"s.py": body("sum(range(10**6))", "return np.linalg.lstsq(X, y)[0]")})
    task = course.grade()["s"]
    assert task["score"] == 10
    assert "used up its time" in task["attention"]


def test_a_miss_that_is_only_fragile_is_not_told_as_a_pass(course):
    course.write("a.yaml", "seed: 1\ntasks: [{method: ols, tol: 1e-6, effort: quick}]")
    course.submit({"s.py": body("return np.full(X.shape[1], 1234.5)")})
    task = course.grade("--no-locate")["s"]
    assert [line["passed"] for line in task["rubric"] if line["tried"]] == [0, 0, 0]
    assert "is 1234, and should be" in task["findings"][0]["message"]


def test_random_code_gets_the_same_feedback_each_time(course):
    course.submit({"s.py": body("return np.random.default_rng().normal(size=X.shape[1])")})
    assert course.grade("--no-locate") == course.grade("--no-locate", "--regrade", "s")


def test_the_graders_own_failure_is_not_the_students(course, monkeypatch):
    from lsqcert.grading.sandbox import Sandbox

    start = Sandbox.start
    damaged = lambda orders: {k: v for k, v in orders.items() if k != "file"}  # noqa: E731
    course.submit({"s.py": course.right})
    with monkeypatch.context() as patch:
        patch.setattr(
            Sandbox, "start", lambda s, box, mb, orders: start(s, box, mb, damaged(orders))
        )
        task = course.grade()["s"]
    assert (task["verdict"], task["score"]) == ("ungraded", None)
    assert course.grade()["s"]["score"] == 10
