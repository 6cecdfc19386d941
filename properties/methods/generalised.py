"""Generalised least squares for one output and for several, and their known mistakes."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...oracle.exact.numbers import Floats
from ...oracle.families.generalised import gls, multi_gls
from ..deck import covariances, designs
from ..deck.families import FAMILIES, family, thinned, without
from ..deck.family import Draw
from ..exam import Exam
from ..exams.generalised import GLSExam, MultiGLSExam
from ..laws import generalised as laws
from ..laws import least_squares as carried
from ..method import DESIGN, RESPONSE, Argument, Method
from ..mistakes import Mistake, another_answer, refit, squared_condition
from ..option_mistakes import INTERCEPT_MISTAKES, WEIGHT_MISTAKES
from ..problem import Problem
from ..standards import Class

MOST_ROWS = 40
"""The exact solve grows with the fourth power of the rows."""

_HARD_COVARIANCE = family("hard covariance", Class.HARD, 30, designs.general)
_TALL = [f.name for f in FAMILIES if f.name.startswith(("tall", "hundreds", "thousands", "five"))]
_LEFT_OUT = (Class.SCALED, *_TALL, "dozens of columns", "very wide", "dependent to rounding")
_FAMILIES = (*thinned(without(FAMILIES, *_LEFT_OUT), 0.6), _HARD_COVARIANCE)


class _Generalised(Method):
    """One family is hard through its covariance, which a family does not draw."""

    def drawn(self, draw: Draw, args: dict[str, Any], origin: str) -> Problem:
        rows = {name: a[:MOST_ROWS] for name, a in args.items() if a is not None}
        kind = covariances.hard if origin == _HARD_COVARIANCE.name else covariances.everyday
        return super().drawn(draw, {**rows, "covariance": kind}, origin)


def _with_V(draw: Draw, args: dict[str, Any]) -> Mapping[str, Any]:
    return {**args, "V": args["covariance"](draw, len(args["X"]))}


def _with_S(draw: Draw, args: dict[str, Any]) -> Mapping[str, Any]:
    """One for all rows, or a few that the rows share out."""
    n, K = args["y"].shape
    pool = np.array([args["covariance"](draw, K) for _ in range(draw.pick(1, 2, 2, 4))])
    return {**args, "S": pool[0] if len(pool) == 1 else pool[draw.rng.integers(len(pool), size=n)]}


def _other(name: str, text: str, change: Callable[[Floats], Any]) -> Mistake:
    def predict(exam: Exam) -> Any:
        changed = change(exam.problem[name])
        return refit(exam, **{name: (changed + changed.mT) / 2})

    return another_answer(text, predict)


def _covariance_mistakes(name: str) -> tuple[Mistake, ...]:
    def upper(V: Floats) -> Floats:
        root = np.linalg.cholesky(V)
        return np.asarray(root.mT @ root)

    return (
        _other(name, f"{name} is used where its inverse belongs.", np.linalg.inv),
        _other(name, f"Only the diagonal of {name} is used.", lambda V: V * np.eye(V.shape[-1])),
        _other(name, f"The data are whitened by {name}⁻¹, not by its root.", lambda V: V @ V),
        _other(name, f"The Cholesky factor of {name} is transposed.", upper),
        squared_condition,
    )


def _identity(V: Floats) -> Floats:
    return np.eye(V.shape[-1])


GLS = _Generalised(
    name="gls",
    summary="Any minimiser of rᵀV⁻¹r",
    arguments=(DESIGN, RESPONSE, Argument("V", ("n", "n"))),
    returns=("coef",),
    reference=gls,
    exam=GLSExam,
    families=_FAMILIES,
    laws=(
        laws.normal_equations,
        laws.gauss_markov,
        laws.covariance_as_weights,
        carried.linearity,
        carried.column_mix,
        carried.outputs_decouple,
    ),
    mistakes=(
        _other("V", "V is ignored: this is ordinary least squares.", _identity),
        *INTERCEPT_MISTAKES,
        *_covariance_mistakes("V"),
    ),
    accepts=("intercept", "outputs"),
    complete=_with_V,
)

MULTI_GLS = _Generalised(
    name="multi-gls",
    summary="Any minimiser of Σ rᵢᵀSᵢ⁻¹rᵢ, with S of shape K×K or n×K×K",
    arguments=(
        DESIGN,
        RESPONSE,
        Argument("S", ("n", "K", "K"), optional="n"),
    ),
    returns=("coef",),
    reference=multi_gls,
    exam=MultiGLSExam,
    families=thinned(_FAMILIES, 0.7),
    laws=(
        laws.joint_normal_equations,
        laws.common_covariance,
        carried.linearity,
        carried.column_mix,
    ),
    mistakes=(
        _other("S", "S is ignored, which is right only if all rows share it.", _identity),
        *WEIGHT_MISTAKES,
        *INTERCEPT_MISTAKES,
        *_covariance_mistakes("S"),
    ),
    accepts=("intercept", "weights"),
    implies={"outputs": "many"},
    complete=_with_S,
)

METHODS = (GLS, MULTI_GLS)
