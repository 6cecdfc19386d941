"""The languages in which a subject can be written: how each is started, and how it is spelled."""

import math
import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ..oracle.exact.numbers import Array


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
    """Writes the lines that load a file's function. In Python they leave it in ``module``."""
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


def _load_python(source: str, _: str) -> str:
    """A file in a package is imported as part of it, with no need to install it."""
    head = "import importlib.machinery, importlib.util, os, sys\nimport numpy as np\n\n"
    if not source.lower().endswith(".py"):
        return (
            f"{head}sys.path.insert(0, os.getcwd())\nmodule = importlib.import_module({source!r})\n"
        )

    def spelled(path: Path) -> str:
        absolute = Path(source).is_absolute() or path.anchor != Path.cwd().anchor
        return repr(str(path)) if absolute else f"os.path.abspath({os.path.relpath(path)!r})"

    file = Path(source).resolve()
    root, names = file.parent, [file.stem] * (file.stem != "__init__")
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, names = root.parent, [root.name, *names]
    top = names[0] if names else file.stem
    # A module that is loaded already, as NumPy is, would answer in the place of the file.
    free = file.stem.isidentifier() and top not in ("numpy", *sys.stdlib_module_names)
    if free and root != file.parent and file.suffix == ".py":
        return (
            f"{head}sys.path = [{spelled(root)}, *sys.path, {spelled(file.parent)}]\n"
            f"module = importlib.import_module({'.'.join(names)!r})\n"
        )
    name = file.stem if free and root == file.parent else "_subject"
    return (
        f"{head}sys.path.insert(0, {spelled(file.parent)})\n"
        f"loader = importlib.machinery.SourceFileLoader({name!r}, {spelled(file)})\n"
        "spec = importlib.util.spec_from_loader(loader.name, loader)\n"
        "module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)\n"
        "loader.exec_module(module)\n"
    )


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
