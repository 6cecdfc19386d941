"""Starts built-in subjects without paying twice for an import, or counting a compilation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..properties.core.calls import Outcome
from ..properties.generate import deck
from .languages import PYTHON
from .runner import Runner
from .subject import Subject

_WARM_UP_FAMILIES = 2
"""A deck begins with general designs and single columns, which are of different types to Numba."""

_TOGETHER = """
spaces = [{{"__name__": "_subject"}} for _ in range({count})]
for text, space in zip({texts!r}, spaces):
    exec(text, space)

def fit(place, *arguments):
    return spaces[place]["fit"](*arguments)
"""


def warmed(subject: Subject) -> Subject:
    """Return a subject that compiles on first use as one that is called while it loads."""
    if not subject.declares.get("compiles"):
        return subject
    method, options = subject.method, subject.options
    calls = [
        ", ".join(PYTHON.literal(np.asarray(value)) for value in problem.arguments())
        for family in method.recipes[:_WARM_UP_FAMILIES]
        for problem in deck.deal(method, options, family, 0, 0.25)
    ]
    text = "".join(f"try: fit({call})\nexcept Exception: pass\n" for call in calls)
    return _with_text(subject, _text(subject) + text)


def can_share(subjects: Sequence[Subject]) -> bool:
    """Whether these are several solvers of a Python library, quick to load together."""
    return len(subjects) > 1 and all(
        each.language is PYTHON and not each.declares.get("compiles") for each in subjects
    )


def together(subjects: Sequence[Subject]) -> Subject:
    """Return one subject whose first argument says which of these is meant."""
    texts = [_text(each) for each in subjects]
    return _with_text(subjects[0], _TOGETHER.format(count=len(texts), texts=texts))


class Member(Runner):
    """One of the subjects that were started ``together``. It begins in a fresh process."""

    def __init__(self, shared: Runner, place: int) -> None:
        self._shared, self._place = shared, place
        shared.refresh()

    def call(self, arguments: Sequence[Any]) -> Outcome:
        outcome = self._shared.call([self._place, *arguments])
        self.version = self._shared.version
        return replace(outcome, changed=[place - 1 for place in outcome.changed])

    def poll(self) -> None:
        self._shared.poll()

    def refresh(self) -> None:
        self._shared.refresh()

    def close(self) -> None:
        """The others still need the process."""


def _text(subject: Subject) -> str:
    assert not callable(subject.code)
    return str(subject.code["text"])


def _with_text(subject: Subject, text: str) -> Subject:
    assert not callable(subject.code)
    return replace(subject, code={**subject.code, "text": text})
