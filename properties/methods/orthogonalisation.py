"""Gram–Schmidt and QR, and their known mistakes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...oracle.exact.numbers import Floats
from ...oracle.families.orthogonalisation import gram_schmidt, qr
from ..deck.families import FAMILIES, family, without
from ..exam import Exam, Result
from ..exams.orthogonalisation import GramSchmidtExam, QRExam
from ..laws import orthogonalisation as laws
from ..laws.least_squares import qr_equivalence
from ..measures import norm
from ..method import DESIGN, Method
from ..mistakes import (
    WITNESSES,
    Evidence,
    Mistake,
    Observation,
    another_answer,
    spread,
    squared_condition,
)
from ..standards import Class


def _other_factors(text: str, change: Callable[[Floats, Floats], tuple[Floats, Floats]]) -> Mistake:
    def predict(exam: Exam) -> Result:
        return dict(zip(exam.expected, change(*exam.expected.values()), strict=True))

    return another_answer(text, predict)


def _normalised(Z: Floats, Gamma: Floats) -> tuple[Floats, Floats]:
    lengths = norm(Z, axis=0)
    return Z / lengths, Gamma * lengths[:, None]


def _transposed(evidence: Evidence) -> str | None:
    """The signs of QR are free, so the subject's own factor is turned back, and marked."""

    def turned(seen: Observation) -> Observation:
        name = seen.exam.problem.method.returns[1]
        return Observation(seen.exam, {**seen.result, name: seen.result[name].T})

    failures = map(turned, spread(evidence.failures))
    right = [seen.exam.error(seen.result) <= seen.exam.standard.limit for seen in failures]
    shown = evidence.class_ is Class.ORDINARY and len(right) >= WITNESSES and all(right)
    return "The triangular factor is transposed." if shown else None


_LEFT_OUT = (
    "five thousand rows",  # right code often forms n×n reflections
    "dozens of columns",  # the exact factors of floats grow quickly with the columns
    "dependent to rounding",  # the last column of Q is then all rounding error
    *("extreme y", "zero y", "uncentred y", "y among the columns"),
)
_FAMILIES = (
    *without(FAMILIES, *_LEFT_OUT),
    family(
        "more columns than one block", Class.ORDINARY, 1, lambda draw: draw.whole(-1, 1, 48, 35)
    ),
)

QR = Method(
    name="qr",
    summary="The thin factorisation X = QR of a matrix that is not wide, with any signs",
    arguments=(DESIGN,),
    returns=("Q", "R"),
    reference=qr,
    exam=QRExam,
    families=without(_FAMILIES, "wide", "very wide", "one wide row"),
    laws=(laws.factorisation, laws.orthonormality, qr_equivalence, laws.nested_spans),
    mistakes=(
        _other_factors(
            "The columns of Q are not normalised: these are Gram–Schmidt's Z and Γ.",
            lambda Q, R: (Q * R.diagonal(), R / R.diagonal()[:, None]),
        ),
        _transposed,
        squared_condition,
    ),
    borrows=("ols", "min-norm", "gram-schmidt"),
    stabilities=("forward", "normwise", "columnwise"),
)

GRAM_SCHMIDT = replace(
    QR,
    name="gram-schmidt",
    summary="X = ZΓ, with orthogonal columns in Z and Γ unit upper triangular",
    returns=("Z", "Gamma"),
    reference=gram_schmidt,
    exam=GramSchmidtExam,
    families=_FAMILIES,
    laws=(laws.factorisation, laws.orthogonality, qr_equivalence, laws.nested_spans),
    mistakes=(
        _other_factors("The columns are normalised: these are Q and R, not Z and Γ.", _normalised),
        _other_factors("Γ lacks its unit diagonal.", lambda Z, Gamma: (Z, np.triu(Gamma, 1))),
        _transposed,
        squared_condition,
    ),
    borrows=("ols", "min-norm", "qr"),
    stabilities=("forward",),
)

METHODS = (GRAM_SCHMIDT, QR)
