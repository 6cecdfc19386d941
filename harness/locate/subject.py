"""``certify --locate``: searches the file of a subject that has a fault."""

import ast
import inspect
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.util import decode_source
from pathlib import Path

from ..engine import plan
from ..engine.run import Run
from ..engine.settings import Settings
from ..judge import Trial
from ..oracle.errors import InputError
from ..properties.generate import deck
from ..reports.model import Result
from ..subjects.estimator_source import signature
from ..subjects.languages import PYTHON
from ..subjects.launch import launch
from ..subjects.subject import Source, Subject
from . import patching
from .edits import edits
from .search import Search

SECONDS = 20
_WRAPPER = """
import types
from _lsqcert.subjects.loading import Signature, as_function, function_in

def resolve(module=module):
    return as_function(function_in(module, {0!r}, ""), {0!r}, Signature(*{1!r}))[0]

module = types.SimpleNamespace(fit=Editable(vars(module), resolve))
"""


@dataclass(frozen=True)
class _EditableSource(Source):
    wrapper: str

    @property
    def text(self) -> str:
        return inspect.getsource(patching) + super().text + self.wrapper


def source_of(subject: Subject) -> Source:
    """Raises InputError unless the subject is in a Python file."""
    code = subject.code
    if not (isinstance(code, Source) and code.origin.lower().endswith(".py")):
        raise InputError("--locate edits a Python file: name the subject as file.py:function")
    return code


def located(subject: Subject, settings: Settings, result: Result) -> Result:
    """Add to a result the edit that rids the deck of its gravest faults. No file is changed."""
    if not result.findings:
        return result
    code = source_of(subject)
    text = decode_source(Path(code.origin).read_bytes())
    wrapper = _WRAPPER.format(code.function, tuple(signature(subject.convention)))
    editable = replace(subject, code=_EditableSource(PYTHON, code.origin, "fit", wrapper))
    with closing(launch(editable, settings.timeout, settings.python)) as runner:
        run = Run(editable, runner, settings)
        method, options = subject.method, subject.options
        for recipe in deck.recipes_for(method, options):
            for problem in plan.dealt(method, options, recipe, settings.seed, settings.scale):
                run.trial(problem, "deck")

        def misses(trial: Trial) -> bool:
            return any(
                fault.verdict in ("wrong", result.verdict) for fault in run.judge.faults(trial)
            )

        trials = sorted(run.trials.values(), key=lambda trial: (not trial.easy, trial.problem.size))
        failed = [trial.problem for trial in trials if misses(trial)]
        candidates = edits({code.origin: (text, ast.parse(text))}, code.function.split(".")[:1])
        search = Search(runner, subject.convention, misses, SECONDS)
        edit = failed and search.mend(candidates, failed, [trial.problem for trial in trials])
    if not edit:
        return replace(result, notes=[*result.notes, "No small edit was found that mends it."])
    before, after = (" ".join(lines.split()) for lines in (edit.before, edit.after))
    note = f"One edit mends it, at line {edit.line} of {edit.place}: `{before}` → `{after}`."
    first = replace(result.findings[0], line=edit.line)
    return replace(result, findings=[first, *result.findings[1:]], notes=[*result.notes, note])
