"""Finds the submissions that give the same wrong answers."""

import hashlib
import math
import re
from collections.abc import Sequence

import numpy as np

from ..judge import Trial

PREFIX = "group-"
COMPARED = 12
"""The first misses, which are the same problems for all who make one mistake."""
_STEPS = 1000 * math.pi
"""Answers are compared to three digits, on a grid on whose edges no round number lies."""


def signature(misses: Sequence[Trial], absent: Sequence[str]) -> str | None:
    """Name the group of those who miss these problems in this way, and leave these results out."""
    if not (misses or absent):
        return None
    digest = hashlib.sha256(repr(list(absent)).encode())
    for trial in misses[:COMPARED]:
        digest.update(b"".join(values.tobytes() for values in trial.problem.args.values()))
        # Where it fails, and the numbers in an error's text, depend on how the code is written.
        cause = re.sub(r" \([^()]*, line \d+\)$|\d+", "", trial.outcome.detail)
        digest.update(f"{trial.outcome.failure} {cause}".encode())
        for name, part in sorted((trial.answer or {}).items()):
            size = abs(trial.problem.exam.expected.get(name, part)).max(initial=0.0) or 1.0
            digest.update(np.round(_STEPS * np.arcsinh(part / size)).astype(np.int64).tobytes())
    return PREFIX + digest.hexdigest()[:6]
