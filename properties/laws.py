"""The public names of the laws: ``laws.law`` for the machinery, and ``laws.NAME`` for a family's.

>>> from lsqcert.properties.laws.least_squares import hat_matrix
>>> hat_matrix
<law of the hat matrix>
"""

import importlib
import sys

from .core import law
from .registry import family_packages

__path__: list[str] = []
_modules = {"law": law} | {
    family.rpartition(".")[2]: module
    for family in family_packages()
    if (module := getattr(importlib.import_module(f"{family}.record"), "laws", None))
}
_modules["curved"] = _modules["other_penalties"]  # its name in version 0.1
globals().update(_modules)
sys.modules.update({f"{__name__}.{name}": module for name, module in _modules.items()})
