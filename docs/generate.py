"""Writes methods.md from the methods' records: ``python docs/generate.py``."""

from pathlib import Path

from lsqcert.properties import all_methods

HERE = Path(__file__).parent
HEAD = """\
# Methods

`X` is n×p, and nothing is centred or scaled unless stated. The signature is what a subject
implements. The oracle's function of the same name, with `_` for `-`, takes the same arguments,
and the options as the keywords `intercept=`, `weights=` and `positive=`.

- **intercept**: `X` has no column of ones. The intercept is in no penalty, bound, norm or count.
- **weights**: `w ≥ 0` comes straight after `y`, weights every sum over rows, and is never
  normalised.
- **outputs**: `y` is n×K, and the coefficients are p×K.
- **positive**: the slopes are held at or above zero.

`lsqcert methods NAME` lists a method's laws.

| Method | Signature | Answer | Options |
|---|---|---|---|
"""


def page() -> str:
    rows = []
    for method in all_methods().values():
        cells = (
            f"`{method.name}`",
            f"`{method.usage(method.options())}`",
            method.summary.replace("|", "\\|"),
            ", ".join(method.accepts),
        )
        rows.append(f"| {' | '.join(cells)} |\n")
    links = []
    for path in sorted((HERE / "methods").glob("*.md")):
        title = path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
        links.append(f"- [{title}](methods/{path.name})\n")
    tail = "\nWhat is proved and how answers are judged is in [the oracle](oracle.md) and\n"
    return "".join(
        [HEAD, *rows, tail, "[verdicts](verdicts.md) for least squares, and in:\n\n", *links]
    )


if __name__ == "__main__":
    (HERE / "methods.md").write_text(page(), encoding="utf-8")
