"""How a run is made, as opposed to what the subject implements."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path

from ..oracle.errors import InputError, unknown
from ..properties.features import FEATURES

EFFORTS = {"quick": 0.25, "normal": 1.0, "thorough": 5.0}
"""The share of each quota that is drawn."""


@dataclass(frozen=True)
class Settings:
    seed: int
    effort: str
    timeout: float
    tol: float | None
    exclude: tuple[str, ...]
    data: Path | None

    def __post_init__(self) -> None:
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise InputError(f"the seed must be a whole number, 0 or more, not {self.seed!r}")
        if self.effort not in EFFORTS:
            raise unknown("effort", self.effort, EFFORTS)
        if not (isinstance(self.timeout, Real) and 0 < self.timeout < math.inf):
            raise InputError(
                f"the timeout must be a positive number of seconds, not {self.timeout!r}"
            )
        if self.tol is not None and not (isinstance(self.tol, Real) and 0 < self.tol < 1):
            raise InputError(f"tol must be between 0 and 1, not {self.tol!r}")
        for name in set(self.exclude) - FEATURES.keys():
            raise unknown("kind of input", name, FEATURES)
        if self.data is not None and not self.data.is_dir():
            raise InputError(f"there is no data folder {self.data}")
