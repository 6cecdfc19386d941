"""The laws of polynomials and of linearised models."""

from collections.abc import Iterator
from dataclasses import replace
from functools import wraps
from typing import Any

import numpy as np

from ....oracle.exact.numbers import Array
from ....oracle.families.curves.solve import straightened
from ...core.law import Claim, Lab, Law, law


def on_powers(original: Law) -> Law:
    """Carry a law of least squares that changes only ``y`` over to the powers of ``x``."""

    @wraps(original.claims)
    def claims(lab: Lab) -> Iterator[Claim]:
        lab.A = np.hstack([lab.X**k for k in range(int(lab.problem["degree"]) + 1)])
        return original.claims(lab)

    return replace(original, claims=claims)


@law("change of variable", rank="full")
def change_of_variable(lab: Lab) -> Iterator[Claim]:
    """The fit on ``1 − 2x`` has the same values as the fit on ``x``."""

    def fitted(x: Array) -> Any:
        coef = lab.solve(x=x[:, 0])["coef"]
        return sum(x**k * c for k, c in enumerate(coef.reshape(len(coef), -1)))

    yield Claim("a fitted value on 1 − 2x", fitted(1 - 2 * lab.X), fitted(lab.X))


def _line(lab: Lab, **changes: Array) -> Array:
    """Solve, and return ``(α, β)``."""
    got, (x_scale, y_scale) = lab.solve(**changes), lab.problem.exam.answer.scales
    a, b = got["a"], got["b"]
    if y_scale == "log":
        a, b = straightened(a, "log"), straightened(b, "log" if x_scale == "plain" else "plain")
    return np.array([a.item(), b.item()], object)


@law("the normal equations of the straightened points")
def straight_normal_equations(lab: Lab) -> Iterator[Claim]:
    """On the transformed scales, ``Σ wᵢrᵢ = Σ wᵢuᵢrᵢ = 0``."""
    u, v = map(straightened, (lab.args["x"], lab.args["y"]), lab.problem.exam.answer.scales)
    alpha, beta = _line(lab)
    weighted = lab.w * (v - alpha - beta * u)
    yield Claim("Σr", weighted.sum())
    yield Claim("Σur", weighted @ u)


@law("change of units", rank="full")
def curve_units(lab: Lab) -> Iterator[Claim]:
    """Doubling ``x`` or ``y`` gives the same curve in the new units."""
    (alpha, beta), (x_scale, y_scale) = _line(lab), lab.problem.exam.answer.scales
    two = lab.whole(1, low=2, high=2)
    (u,), (v,) = straightened(two, x_scale), straightened(two, y_scale)
    wanted = [alpha - beta * u, beta] if x_scale == "log" else [alpha, beta / u]
    yield Claim("the line with x doubled", _line(lab, x=2 * lab.args["x"]), wanted)
    wanted = [alpha + v, beta] if y_scale == "log" else [alpha * v, beta * v]
    yield Claim("the line with y doubled", _line(lab, y=2 * lab.args["y"]), wanted)


@law("indifference to row order", rank="full")
def curve_row_order(lab: Lab) -> Iterator[Claim]:
    """Shuffling the points changes nothing."""
    rows = lab.shuffled(len(lab.X))
    shuffled = _line(lab, **{name: values[rows] for name, values in lab.args.items()})
    yield Claim("the line with the rows shuffled", shuffled, _line(lab))
