"""What a subject returned, in the form in which known mistakes are tested against it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

from .problem import Arrays, Exam
from .thresholds import Class

MIN_MISSES = 4
"""The fewest failures that a mistake must explain."""
SAMPLE_SIZE = 16
"""The most failures, and the most passes, on which it is tried."""


@dataclass(frozen=True)
class Observation:
    exam: Exam
    result: Arrays

    @property
    def error(self) -> float:
        return self.exam.error(self.result)

    @property
    def missed(self) -> bool:
        return not self.error <= self.exam.standard.limit


@dataclass(frozen=True)
class Evidence:
    """What a subject returned on the problems of one class. The counterexample comes first."""

    class_: Class
    failures: Sequence[Observation]
    passes: Sequence[Observation]
    formulas_only: bool = False
    """Whether to pass over the causes that a right formula can have, such as rounding."""


class Cause(str):
    """A sentence that names a mistake, and knows how to mend it."""

    remedy: str

    def __new__(cls, text: str, remedy: str = "") -> Self:
        cause = super().__new__(cls, text)
        cause.remedy = remedy
        return cause


Mistake: TypeAlias = Callable[[Evidence], str | None]
"""Returns a sentence that names the mistake, if the evidence shows it. It may be a Cause."""


def numerical(mistake: Mistake) -> Mistake:
    """Mark a cause that lies in the algorithm, which a declared tolerance may therefore cover."""
    return lambda evidence: None if evidence.formulas_only else mistake(evidence)


def sampled(observations: Sequence[Observation]) -> Sequence[Observation]:
    """Sample evenly, starting with the first."""
    return observations[:: len(observations) // SAMPLE_SIZE + 1]
