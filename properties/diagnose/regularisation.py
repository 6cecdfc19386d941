"""Recognises a rank cut-off or a small ridge in what should be plain least squares."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...oracle.exact.numbers import Floats
from ..core.definition import Options
from ..core.evidence import MIN_MISSES, Cause, Evidence, Observation, numerical, sampled
from ..core.exams.coefficients import centred, with_intercept
from ..core.numerics import singular_values, truncated
from ..core.thresholds import Class


class _Cut(NamedTuple):
    """Singular values: the largest dropped, the smallest kept, and the largest of all."""

    dropped: float
    kept: float
    top: float
    longer_side: int
    left: float
    """The share of the miss that it does not explain."""


@numerical
def _cut_off(evidence: Evidence) -> str | None:
    """Recognise a truncated SVD, of the design or of its centred columns."""
    if evidence.class_ is Class.DEGENERATE or len(evidence.failures) < MIN_MISSES:
        return None
    failures = evidence.failures[:100]
    for centre in (False, True):
        if not _cut(failures[0], centre):
            continue
        cuts = np.array([cut for seen in failures if (cut := _cut(seen, centre))])
        if len(cuts) < 0.9 * len(failures):
            continue
        dropped, kept, top, side, left = cuts.T
        kept = 1.01 * kept  # a value that lies on the cut may fall on either side
        if (dropped / top).max() < min((kept / top).min(), 1):
            size = f"up to {(dropped / top).max():.1e} of the largest"
        elif dropped.max() < kept.min():
            size = f"up to {dropped.max():.1e}, whatever the units,"
        elif (share := (dropped / top / side).max()) < min((kept / top / side).min(), 1e-3):
            size = f"up to {share:.1e}·max(n, p) of the largest"
        # An iteration that stops early also drops small values, but less cleanly.
        elif dropped.any() and np.isfinite(kept).any() and np.quantile(left, 0.9) < 1e-8:
            size = "that are small"
        else:
            continue
        return Cause(
            f"Singular values {size} are cut off: it silently drops {_lost(failures[0])}.",
            "Scale the columns if their units differ, or lower the cut-off; warn of any drop.",
        )
    return None


def _cut(seen: Observation, centre: bool) -> _Cut | None:
    """Return the cut that explains a miss, if there is one."""
    exam = seen.exam
    options = exam.problem.options if centre else Options()
    sigma = singular_values(centred(exam.A, exam.A[:, options.slopes], options)[0])
    error, side = seen.error, max(exam.A.shape)
    left: dict[int, float] = {}
    # That every direction is lost shows a cut-off only where all are tiny.
    for rank in range(len(sigma) - 1, -1 if sigma[0] < 1e-3 else 0, -1):
        predicted = {"coef": with_intercept(partial(truncated, rank=rank), exam.A, exam.Y, options)}
        if (share := exam.distance(seen.result, predicted) / error) <= 1 / 100:
            left[rank] = share
        elif left:
            break
    if not left:
        return None
    # A direction along which y has no part may have been kept or dropped.
    kept = sigma[min(left) - 1] if min(left) else np.inf
    return _Cut(sigma[max(left)], kept, sigma[0], side, min(left.values()))


def _lost(seen: Observation) -> str:
    got, exact = (
        r["coef"].reshape(len(seen.exam.D), -1) for r in (seen.result, seen.exam.expected)
    )
    lost = (abs(got) < 1e-4 * abs(exact))[seen.exam.problem.options.slopes].all(axis=1)
    return f"column {lost.argmax()} of X" if lost.any() else "a direction that the data determine"


_RIDGE_UNITS: dict[str, Callable[[Floats], float]] = {
    "": lambda _: 1.0,
    "·n": len,
    "·tr XᵀX": lambda A: float((A * A).sum()),
}


@numerical
def _hidden_ridge(evidence: Evidence) -> str | None:
    """Solve ``Xᵀr = λb`` for ``λ``, and see whether one value then predicts the misses."""
    if evidence.class_ is Class.DEGENERATE or len(evidence.failures) < MIN_MISSES:
        return None
    failures = sampled(evidence.failures)
    for penalised in (slice(None), failures[0].exam.problem.options.slopes):
        for unit_name, unit in _RIDGE_UNITS.items():
            size = np.median([_implied_ridge(s, penalised) / unit(s.exam.A) for s in failures])
            size = float(f"{size:.2g}")
            # A ridge that XᵀX would round away is not one that the code could have added to it.
            rounding = np.median(
                [s.exam.precision.unit * s.exam.D.min() ** 2 / unit(s.exam.A) for s in failures]
            )
            if rounding < size < np.inf:
                matches = sum(_is_ridge(s, penalised, size * unit(s.exam.A)) for s in failures)
                if matches >= max(MIN_MISSES, 0.8 * len(failures)):
                    return Cause(
                        f"It adds a ridge of about {size:g}{unit_name} to XᵀX, which is a bias.",
                        "Take the ridge out, and solve by QR or the SVD, which need none.",
                    )
    return None


def _implied_ridge(seen: Observation, penalised: slice) -> float:
    A, coef = seen.exam.A, seen.result["coef"].reshape(len(seen.exam.D), -1)
    gradient, b = (A.T @ (seen.exam.Y - A @ coef))[penalised], coef[penalised]
    return float((gradient * b).sum() / (b * b).sum())


def _is_ridge(seen: Observation, penalised: slice, lam: float) -> bool:
    """Under ``b ≥ 0``, only the slopes that it left free are predicted."""
    exam = seen.exam
    coef = seen.result["coef"].reshape(len(exam.D), -1)
    free = coef.any(axis=1) | (not exam.problem.options.positive)
    rows = np.sqrt(lam) * np.eye(len(exam.D))[penalised]
    Q, R = np.linalg.qr(np.vstack([exam.A, rows])[:, free])
    predicted = np.zeros_like(coef)
    predicted[free] = np.linalg.lstsq(R, Q[: len(exam.A)].T @ exam.Y, rcond=0)[0]
    # Any huge ridge would predict an answer that is merely small, so its size must be met too.
    size = min(seen.error, exam.distance(seen.result, {"coef": 0 * coef}))
    return exam.distance(seen.result, {"coef": predicted}) <= size / 10


HIDDEN_REGULARISATION = (_cut_off, _hidden_ridge)
"""For any method that is a least-squares fit of its exam's ``A`` and ``Y``."""
