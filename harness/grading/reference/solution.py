"""Runs the instructor's solution, and makes of it a method that the engine can judge by."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...oracle.errors import InputError
from ...properties import Method, Problem
from ...properties.core.problem import Arrays
from ...properties.core.recipe import Draw
from ...properties.core.thresholds import Class
from ...properties.generate.recipes import COMMON_RECIPES, thinned
from ...subjects import languages
from .. import parameters
from ..assignment import Task
from ..inside.interface import RANDOM
from ..runner import StudentRunner
from ..sandbox import Sandbox
from .exam import ReferenceExam
from .mistakes import mistakes

DECK_SHARE = 0.3
"""Of each recipe's quota. Every problem costs five calls to the reference."""
MAX_LOST_CALLS = 3
"""After so many calls that hang or die, the reference is asked no more."""
_PROBES = 20


class Solution:
    """A task's reference. It answers only within ``running``."""

    def __init__(self, task: Task) -> None:
        self._task, self._file = task, next(iter(task.materials.reference))
        self._stack: contextlib.ExitStack | None = None
        self._runner: StudentRunner | None = None
        self._lost_calls = 0
        self._method: Method | None = None
        self.is_random = False
        self.complaint = ""
        """The last reason why it gave no answer."""

    @contextlib.contextmanager
    def running(self, sandbox: Sandbox) -> Iterator[Method]:
        """It has a process and a folder of its own, which no student's process can reach."""
        self._sandbox, self._lost_calls = replace(sandbox, mode="none"), 0
        with contextlib.ExitStack() as self._stack:
            try:
                self._method = self._method or self._record()
                yield self._method
            finally:
                self._stack = self._runner = None

    def _started(self) -> StudentRunner:
        if self._runner is None:
            assert self._stack is not None
            files, task = self._task.materials.reference, self._task
            box = self._stack.enter_context(
                self._sandbox.box(task.materials.laid(files, self._file))
            )
            self._runner = StudentRunner(self._sandbox, box, self._file, task, None)
            self._stack.callback(self._runner.close)
        return self._runner

    def _answer(self, *arguments: Any) -> Arrays:
        if self._lost_calls >= MAX_LOST_CALLS:
            raise InputError(self.complaint)
        outcome = self._started().call(arguments)
        self._lost_calls += outcome.failure in ("timeout", "died")
        self.is_random |= any(RANDOM in text for text in outcome.warnings)
        results = outcome.returned
        names = self._method.returns if self._method else tuple(self._task.returns or ())
        if outcome.failure:
            verb = {"raised": "raises ", "nonsense": "returns ", "timeout": "takes too long"}
            self.complaint = f"it {verb.get(outcome.failure, 'dies: ')}{outcome.detail}"
        elif not (isinstance(results, dict) and results and results.keys() >= set(names)):
            self.complaint = f"it does not return ({', '.join(names) or 'numbers'})"
        elif not all(np.isfinite(results[name]).all() for name in names or results):
            self.complaint = "it returns numbers that are not finite"
        else:
            return {name: results[name] for name in names or results}
        raise InputError(self.complaint)

    def refusal(self, cause: str) -> InputError:
        return InputError(f"task {self._task.name}: the reference {self._file} {cause}")

    def _record(self) -> Method:
        task, listed = self._task, self._task.parameters
        first_fold = int(languages.of_file(self._file) in (languages.R, languages.OCTAVE))
        ordinary = (recipe for recipe in COMMON_RECIPES if recipe.target is Class.ORDINARY)
        check = partial(parameters.check, listed, first_fold)
        method = Method(
            name=task.name,
            summary=task.summary,
            arguments=task.signature,
            reference=self._answer,
            exam=partial(ReferenceExam, check=check, tol=task.tol),
            recipes=thinned(ordinary, DECK_SHARE),
            laws=(),
            mistakes=(),
            complete=partial(parameters.drawn, listed, first_fold),
            accepts=("outputs",),
        )
        try:
            self._started().wait()
        except InputError as error:
            raise self.refusal(f"cannot be used: {error}") from None
        draw = Draw(np.random.default_rng(0), task.options)
        for _ in range(_PROBES):
            with contextlib.suppress(InputError):
                results = tuple(self._answer(*self._probe(method, draw).arguments()))
                return replace(method, returns=results, mistakes=tuple(mistakes(listed, results)))
        raise self.refusal(f"gives no answer to {task.call}: {self.complaint}")

    @staticmethod
    def _probe(method: Method, draw: Draw) -> Problem:
        """A plain problem, from which to learn the names of the results."""
        outputs = (2,) * (draw.options.outputs == "many")
        data = {"X": draw.normal(30, 3), "y": draw.normal(30, *outputs), "w": np.ones(30)}
        return method.drawn(draw, data, "")
