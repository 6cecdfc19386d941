"""The languages in which a subject can be written: how each is started, and how it is spelled."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..oracle.numbers import Array


@dataclass(frozen=True)
class Language:
    name: str
    suffix: str
    interpreter: tuple[str, ...]
    """The command that runs a script. Python's is chosen at run time."""
    server: str
    """The script in this folder that speaks the pipe protocol for it."""
    define: Callable[[str, Sequence[str], Sequence[str], Sequence[str]], str]
    """Writes ``fit`` from its imports, arguments, results and lines."""
    load: Callable[[str, str], str]
    """Writes the lines that make ``fit`` the named function of a file."""
    literal: Callable[[Array], str]
    """Writes an array so that it is read back bit for bit."""


def _indented(body: Sequence[str], indent: str) -> str:
    return "".join(f"{indent}{line}\n" for line in body)


def _define_python(
    imports: str, arguments: Sequence[str], _: Sequence[str], body: Sequence[str]
) -> str:
    head = f"import numpy as np\n{imports}".rstrip()
    return f"{head}\n\n\ndef fit({', '.join(arguments)}):\n{_indented(body, '    ')}"


def _define_r(imports: str, arguments: Sequence[str], _: Sequence[str], body: Sequence[str]) -> str:
    head = f"{imports}\nfit <- function({', '.join(arguments)})".lstrip()
    return f"{head} {{\n{_indented(body, '  ')}}}\n"


def _define_octave(
    imports: str, arguments: Sequence[str], results: Sequence[str], body: Sequence[str]
) -> str:
    head = f"function [{', '.join(results)}] = fit({', '.join(arguments)})"
    return f"1;\n{imports}\n{head}\n{_indented(body, '  ')}end\n"


def _load_python(source: str, function: str) -> str:
    if not source.lower().endswith(".py"):
        return f"import numpy as np\nimport {source}\n\nfit = {source}.{function}\n"
    name, dot, attributes = function.partition(".")
    return (
        "import os, runpy, sys\nimport numpy as np\n\n"
        f"sys.path.insert(0, os.path.dirname({source!r}))\n"
        f"fit = runpy.run_path({source!r})[{name!r}]{dot}{attributes}\n"
    )


def _quoted(text: str) -> str:
    """R and Octave read double-quoted text alike."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _python_literal(values: Array) -> str:
    text = repr(values.tolist()).replace("inf", "np.inf").replace("nan", "np.nan")
    if not values.ndim:
        return text
    single = ", dtype=np.float32" * (values.dtype == np.float32)
    return f"np.array({text}{single}{', order=' + repr('F') if np.isfortran(values) else ''})"


def _number(value: float, exactly: Callable[[float], str]) -> str:
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    return f"{value:.17g}" if (value * 1024).is_integer() and abs(value) < 1e6 else exactly(value)


def _r_literal(values: Array) -> str:
    """R does not promise to round a long decimal correctly, so those are in hexadecimal."""
    entries = ", ".join(_number(float(value), float.hex) for value in values.ravel("F"))
    shape = ", ".join(map(str, values.shape))
    return f"array(c({entries}), c({shape}))" if values.ndim > 1 else f"c({entries})"


def _octave_literal(values: Array) -> str:
    rows = values.reshape(len(values), -1, order="F") if values.ndim else values.reshape(1, 1)
    text = "[" + "; ".join(", ".join(_number(float(v), repr) for v in row) for row in rows) + "]"
    text = f"reshape({text}, {list(values.shape)})" if values.ndim > 2 else text
    return f"single({text})" if values.dtype == np.float32 else text


PYTHON = Language(
    "Python", ".py", (), "bootstrap.py", _define_python, _load_python, _python_literal
)
R = Language(
    "R",
    ".R",
    ("Rscript", "--no-init-file"),
    "serve.R",
    _define_r,
    lambda source, function: (
        f"source({_quoted(source)}, chdir = TRUE)\nfit <- get({_quoted(function)})\n"
    ),
    _r_literal,
)
OCTAVE = Language(
    "Octave",
    ".m",
    ("octave-cli", "--quiet", "--no-init-file", "--no-history"),
    "serve.m",
    _define_octave,
    lambda source, function: (
        f'eval(["1;\\n" fileread({_quoted(source)})]);\n'
        + f"fit = str2func({_quoted(function)});\n"
    ),
    _octave_literal,
)

LANGUAGES = {language.name: language for language in (PYTHON, R, OCTAVE)}


def of_file(name: str) -> Language | None:
    """Return the language that a file's suffix shows."""
    return next(
        (each for each in LANGUAGES.values() if name.lower().endswith(each.suffix.lower())), None
    )
