"""Makes plots and pauses cost nothing, and random numbers the same on every run."""

from __future__ import annotations

import builtins
import importlib.machinery
import random
import sys
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import numpy.random

_DISPLAYS = (
    "IPython",
    "matplotlib",
    "mpl_toolkits",
    "pandas.plotting._matplotlib",
    "plotly",
    "seaborn",
)


class _Inert:
    """Accepts whatever is done to a figure, and does nothing."""

    def __call__(self, *_: Any, **__: Any) -> _Inert:
        return self

    __getitem__ = __setitem__ = __enter__ = __call__

    def __getattr__(self, name: str) -> _Inert:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __exit__(self, *_: object) -> None:
        return None

    def __iter__(self) -> Iterator[_Inert]:
        return iter([self])  # as in ``line, = plt.plot(…)``

    def subplots(self, nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[_Inert, Any]:
        axes = np.empty((nrows, ncols), object)
        axes.fill(self)
        return self, axes.squeeze()[()] if options.get("squeeze", True) else axes


class _Displays:
    """Imports an inert stand-in for each plotting library, installed or not."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if not any(f"{name}.".startswith(f"{library}.") for library in _DISPLAYS):
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: Any) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        # A library that looks for a notebook around it must find none.
        module.get_ipython = lambda: None
        module.__getattr__ = lambda name: getattr(_Inert(), name)


def prepare() -> None:
    sys.meta_path.insert(0, _Displays())
    vars(builtins).update(display=_Inert(), get_ipython=_Inert())
    vars(time)["sleep"] = lambda _: None
    vars(numpy.random.bit_generator)["randbits"] = random.getrandbits  # for ``default_rng()``
    random.seed(0)
    np.random.seed(0)
