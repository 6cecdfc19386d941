"""The corpus: problems with published answers, kept as YAML.

>>> case = next(case for case in load() if case.id == "line-three-points")
>>> case.method, case.floats()["y"]
('ols', array([1., 2., 2.]))
>>> verify(case).ok
True
"""

from .loader import load
from .model import Case, schema
from .solvers import UnsupportedError
from .tables import MissingDataError
from .verifier import Check, Verification, verify

__all__ = [
    "Case",
    "Check",
    "MissingDataError",
    "UnsupportedError",
    "Verification",
    "load",
    "schema",
    "verify",
]
