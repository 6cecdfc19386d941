"""How a run is made, as opposed to what the subject implements."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

from ..oracle.errors import InputError, unknown
from ..properties.diagnose.features import FEATURES
from .penalty_scale import PenaltyScale

EFFORTS = {"quick": 0.25, "normal": 1.0, "thorough": 5.0}
"""The share of each quota that is drawn."""


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    effort: str = "normal"
    timeout: float = 5.0
    tol: float | None = None
    exclude: tuple[str, ...] = ()
    data: Path | None = None
    penalty_scale: str = "1"
    cases: tuple[Path, ...] = ()

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        """Take the values in the looser forms in which callers give them."""
        readers: dict[str, Callable[[Any], Any]] = {
            "seed": lambda seed: int(seed) if isinstance(seed, Integral) else seed,
            "exclude": _several,
            "data": Path,
            "cases": lambda paths: tuple(map(Path, _several(paths))),
            "penalty_scale": str,
        }
        return cls(**{k: readers[k](v) if k in readers else v for k, v in given.items()})

    def __post_init__(self) -> None:
        if not isinstance(self.seed, int) or self.seed < 0:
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
        PenaltyScale(self.penalty_scale)
        if self.data is not None and not self.data.is_dir():
            raise InputError(f"there is no data folder {self.data}")


def _several(given: Any) -> tuple[Any, ...]:
    return (given,) if isinstance(given, str) or not isinstance(given, Iterable) else tuple(given)
