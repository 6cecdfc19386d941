"""The languages in which a subject can be written: how each is started, and how it is spelled."""

import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ..oracle.exact.numbers import Array
from .loading import in_package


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
    """Writes the lines that load a file's function. In Python they also name it ``fit``."""
    literal: Callable[[Array], str]
    """Writes an array so that it is read back bit for bit."""
    decimals: Callable[[Array], str]
    """Writes an array for people to read, which may cost the last bit."""
    callee: Callable[[str], str] = str
    """Writes a function's name as it is called."""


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
        top = source.partition(".")[0]
        here = Path(top).is_dir() or Path(f"{top}.py").is_file()
        return _import_python(source, function, 'sys.path.insert(0, ".")' * here)
    if place := in_package(file := Path(source).resolve()):
        root, own = (
            str(p) if Path(source).is_absolute() else os.path.relpath(p)
            for p in (place[0], file.parent)
        )
        return _import_python(place[1], function, f"sys.path = [{root!r}, *sys.path, {own!r}]")
    name, dot, attributes = function.partition(".")
    return (
        "import os, runpy, sys\nimport numpy as np\n\n"
        f"sys.path.insert(0, os.path.dirname({source!r}))\n"
        f"fit = runpy.run_path({source!r})[{name!r}]{dot}{attributes}\n"
    )


def _import_python(module: str, function: str, path_line: str) -> str:
    head = f"import sys\nimport numpy as np\n\n{path_line}" if path_line else "import numpy as np"
    return f"{head}\nimport {module}\n\nfit = {module}.{function}\n"


def _load_r(source: str, _: str) -> str:
    """What it sources in turn is looked for beside it, and then from the current folder."""
    plain = f"source({_quoted(source)})"
    if not Path(source).parent.parts:
        return plain + "\n"
    return f"tryCatch(source({_quoted(source)}, chdir = TRUE), error = function(e) {plain})\n"


def _load_octave(source: str, function: str) -> str:
    """The current folder outranks the path, so Octave must stand in the file's."""
    file = Path(source)
    text = f'eval(["1;\\n" fileread({_quoted(file.name)})]);'
    if file.stem == function:
        text = (
            f"try, nargin({_quoted(function)}); catch, {text} end  % unless it is a function file"
        )
    enter = f"addpath(pwd); cd({_quoted(str(file.parent))});\n" * bool(file.parent.parts)
    return f"{enter}{text}\n"


def _quoted(text: str) -> str:
    """R and Octave read double-quoted text alike."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _python_literal(values: Array) -> str:
    text = repr(values.tolist()).replace("inf", "np.inf").replace("nan", "np.nan")
    if not values.ndim:
        return text
    single = ", dtype=np.float32" * (values.dtype == np.float32)
    order = ", order='F'" * values.flags.fnc
    return f"np.array({text}{single}{order})"


def _number(value: float, exactly: Callable[[float], str]) -> str:
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    return f"{value:.17g}" if (value * 1024).is_integer() and abs(value) < 1e6 else exactly(value)


def _r_literal(values: Array, spell: Callable[[float], str] = float.hex) -> str:
    """R does not promise to round a long decimal correctly, so those are in hexadecimal."""
    entries = ", ".join(_number(float(value), spell) for value in values.ravel("F"))
    shape = ", ".join(map(str, values.shape))
    return f"array(c({entries}), c({shape}))" if values.ndim > 1 else f"c({entries})"


def _octave_literal(values: Array) -> str:
    rows = values.reshape(len(values), -1, order="F") if values.ndim else values.reshape(1, 1)
    text = "[" + "; ".join(", ".join(_number(float(v), repr) for v in row) for row in rows) + "]"
    text = f"reshape({text}, {list(values.shape)})" if values.ndim > 2 else text
    return f"single({text})" if values.dtype == np.float32 else text


PYTHON = Language(
    "Python",
    ".py",
    (),
    "bootstrap.py",
    _define_python,
    _load_python,
    _python_literal,
    _python_literal,
)
R = Language(
    "R",
    ".R",
    ("Rscript", "--no-init-file"),
    "serve.R",
    _define_r,
    _load_r,
    _r_literal,
    partial(_r_literal, spell=repr),
    lambda name: name if re.fullmatch(r"[A-Za-z][\w.]*", name) else f"get({_quoted(name)})",
)
OCTAVE = Language(
    "Octave",
    ".m",
    ("octave-cli", "--quiet", "--no-init-file", "--no-history"),
    "serve.m",
    _define_octave,
    _load_octave,
    _octave_literal,
    _octave_literal,
)

LANGUAGES = {language.name: language for language in (PYTHON, R, OCTAVE)}


def of_file(name: str) -> Language | None:
    """Return the language that a file's suffix shows."""
    return next(
        (each for each in LANGUAGES.values() if name.lower().endswith(each.suffix.lower())), None
    )
