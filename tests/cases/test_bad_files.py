"""A malformed or hostile file gets one line that names the place and the cause."""

import hashlib

import pytest

from lsqcert.cases import MissingDataError, load, verify
from lsqcert.oracle import InputError

BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 9)}]\n" for i in range(9)
)
TEXTS = {
    "the file is empty": "# nothing\n",
    "expected keys and their values": "- 1\n",
    "version: this key is required": "cases: []\n",
    "reads version 1, not '2'": "version: 2\nnovelty: 1\n",
    "cases: this must not be empty": "version: 1\ncases: []\n",
    "case 1: expected keys": "version: 1\ncases: [a]\n",
    "case 'a': why: the key is repeated on line 4": "cases:\n- id: a\n  why: b\n  why: c\n",
    "a key must be text": "[1, 2]: 3\n",
    ":2: not valid YAML": "version: 1\n\tcases: []\n",
    "single document": "version: 1\n---\nversion: 1\n",
    "not valid YAML": "version: \0\n",
    "undefined alias": "version: *a\n",
    "the YAML tag": "version: !!python/object/apply:os.getcwd []\n",
    "aliases expand to too much": BOMB,
    "nested more than 12": "[" * 50 + "]" * 50,
    ":1: ": "[" * 100_000,  # some versions of libyaml refuse it first, in their own words
    "levels deep": "a: &a [*a]\n",
    "larger than 1,048,576 bytes": "#" * 2**20 + "\n",
}


def refusal(action):
    with pytest.raises(InputError) as caught:
        action()
    assert not isinstance(caught.value, MissingDataError)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("cause", TEXTS)
def test_bad_text(tmp_path, cause):
    (path := tmp_path / "bad.yaml").write_text(TEXTS[cause])
    message = refusal(lambda: load(path))
    assert message.startswith(str(path))
    assert cause in message


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"expects": {}}, "expects: unknown key 'expects': did you mean 'expect'?"),
        ({"why": None}, "why: this key is required"),
        ({"expect": None}, "claims nothing"),
        ({"method": "osl"}, "method: unknown method 'osl': did you mean 'ols'?"),
        ({"method": "InputError"}, "method: unknown method"),
        ({"reference": "importlib"}, "reference: unknown method"),
        ({"options": {"intercpt": "first"}}, "did you mean 'intercept'?"),
        ({"options": {"intercept": True}}, "options.intercept: Input should be 'none'"),
        ({"printed": {"rss": "1/6"}}, "printed.rss: a printed figure is a decimal"),
        ({"printed": {"coef": [1, [2]]}}, "printed.coef: 'list' does not fit"),
        ({"refutes": {"coef": "[1.17, 0.5]"}}, "refutes.coef: write rounded figures as"),
        ({"where": {"s": []}}, "where.s: this must not be empty"),
        ({"let": {"e": 1}}, "let.e: the name is already in use"),
        ({"let": {"rss": 1}}, "let.rss: the name is already in use"),
        ({"inputs": {"X": [1]}}, "ols needs the input y"),
        ({"inputs": {"X": [1], "y": [1], "lam": 1}}, "unknown input 'lam'"),
        ({"inputs": {"X": [1], "y": [1, 2]}}, "X has 1 rows but y has 2"),
        ({"inputs": {"X": [[1], [1, 2]], "y": [1, 2]}}, "inputs.X: 'list' does not fit"),
        ({"inputs": {"X": [1], "y": [1], "w": [-1]}}, "w[0] is negative"),
        ({"inputs": {"X": [1], "y": [float("nan")]}}, "inputs.y: '.nan' is not an expression"),
        ({"inputs": {"X": [1], "y": ["1e400"]}}, "inputs.y: an entry is too large for float64"),
        ({"inputs": {"X": ["e"], "y": [1]}}, "X is irrational, so the case must name a reference"),
        ({"inputs": {"X": {"columns": "a"}}}, "inputs.X: columns need a file"),
        ({"inputs": {"X": {"column": "a"}}}, "did you mean 'columns'?"),
        ({"method": "qr", "options": {"intercept": "first"}}, "does not take the option"),
        ({"data": {"file": "../a.csv", "sha256": "0" * 64}}, "data.file"),
        ({"data": {"file": "/a.csv", "sha256": "0" * 64}}, "data.file"),
        (
            {"where": dict.fromkeys("abcd", [1] * 99), "expect": {"a*b*c*d": 1}},
            "too much arithmetic",
        ),
    ],
)
def test_bad_fields(case, fields, cause):
    message = refusal(lambda: verify(case(**fields)).case.floats())
    assert "mine.yaml" in message
    assert "case 'mine': " in message
    assert cause in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os')", "not in the grammar"),
        ("coef.__class__", "not in the grammar"),
        ("coef.entries()", "not in the grammar"),
        ("lambda: 1", "not in the grammar"),
        ("[x for x in y]", "not in the grammar"),
        ("sum(y, axis=0)", "not in the grammar"),
        ("1 # 2", "not in the grammar"),
        ("eval(1)", "unknown function 'eval'"),
        ("data", "unknown name 'data'"),
        ("coefs", "did you mean 'coef'?"),
        ("", "the value is empty"),
        ("1,5", "has a comma"),
        ("2 s", "not an expression"),
        ("1or 2", "not an expression"),
        ("0x10", "not a decimal number"),
        ("True", "not a decimal number"),
        ("9^9^9", "an exponent is beyond"),
        ("1e999999999", "an exponent beyond"),
        ("(9^999)^999", "more than 65536 bits"),
        ("(e^-999)^999", "more than 65536 bits"),
        ("exp(exp(99))", "an exponent is beyond"),
        ("1" * 501, "more than 500 characters"),
        ("-" * 400 + "1", "more than 32 operations deep"),
        ("(" * 240 + "1" + ")" * 240, "not an expression"),
        ("1/0", "division by zero"),
        ("1/(e - e)", "not a finite real number"),
        ("sqrt(-1)", "sqrt of a negative"),
        ("log(0)", "not positive"),
        ("inv([[0]])", "singular"),
        ("det(X)", "expected a square matrix"),
        ("X @ X", "'@' does not fit the shape (3, 2)"),
        ("y[3]", "'index' does not fit"),
        ("y[rank]", "an index is a whole number"),
        ("powers(y, 31)", "a degree from 1 to 30"),
        ("sqrt(1, 2)", "takes 1 argument"),
        ("predict", "missing a required argument"),
        ("rss(1)", "not a function"),
        (f"inv(diag(y[[{'0,' * 200}]]))", "too much arithmetic"),
        ("(pi + 1e999^3) - 1e999^3", "lose too many digits"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_expressions(case, text, cause):
    message = refusal(lambda: verify(case(expect={"rank": text})))
    assert "case 'mine': expect.rank: " in message
    assert cause in message


def test_the_claim_itself_is_parsed_on_loading(case):
    assert "expect.coef.real: 'coef.real' is not" in refusal(lambda: case(expect={"coef.real": 1}))


def test_paths(case_file, tmp_path):
    assert "no such file" in refusal(lambda: load(tmp_path / "absent.yaml"))
    assert "no .yaml or .yml file" in refusal(lambda: load(tmp_path))
    first = case_file("a.yaml")
    assert len(load(first, tmp_path)) == 1
    case_file("b.yml")
    assert f"case 'mine': id: the id is already used in {first}" in refusal(lambda: load(tmp_path))


@pytest.fixture
def tabled(case, tmp_path, monkeypatch):
    monkeypatch.delenv("LSQCERT_DATA", raising=False)

    def build(content):
        (tmp_path / "t.csv").write_bytes(content)
        data = {"file": "t.csv", "sha256": hashlib.sha256(content).hexdigest()}
        rows = {"keep": "T"}
        inputs = {"X": {"columns": ["x"], "rows": rows}, "y": {"columns": "y", "rows": rows}}
        return case(data=data, inputs=inputs, expect={"coef": [3]})

    return build


def test_a_data_file(tabled, tmp_path, monkeypatch):
    case = tabled(b'\xef\xbb\xbf"x",y,keep\r\n0.1, 0.3,T\r\n5,NA,F\r\n\r\n')
    with pytest.raises(MissingDataError, match=r"t\.csv.*LSQCERT_DATA"):
        case.floats()
    with pytest.raises(MissingDataError, match=r"not in .*elsewhere"):
        verify(case, tmp_path / "elsewhere")
    assert verify(case, tmp_path).ok
    monkeypatch.setenv("LSQCERT_DATA", str(tmp_path))
    assert {name: a.tolist() for name, a in case.floats().items()} == {"X": [[0.1]], "y": [0.3]}
    (tmp_path / "t.csv").write_bytes(b"x,y,keep\n1,3,T\n")
    assert "checksum" in refusal(case.floats)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"x,y,keep\n1,NA,T\n", "row 2, column 'y': 'NA' is not"),
        (b"x,y,keep\n1,T\n", "row 2 has 2 fields"),
        (b"x,Y,keep\n1,2,T\n", "unknown column 'y'"),
        (b"x,x,keep\n1,2,T\n", "more than one column 'x'"),
        (b"x,y,keep\n1,2,F\n", "no row"),
        (b"x,y,keep\n\xff,2,T\n", "can't decode"),
    ],
)
def test_bad_data(tabled, tmp_path, content, cause):
    assert cause in refusal(lambda: tabled(content).floats(tmp_path))
