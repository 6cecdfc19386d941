"""The laws of paths and of the lasso with a bound. ``c`` is minus the gradient of the loss."""

from collections.abc import Iterator

import numpy as np

from .... import oracle
from ....oracle.exact.numbers import Array
from ...core.claims import asked_of, coef_of, fitted_of, ramp, slope_correlations_of
from ...core.law import Claim, Lab, law


def _knots(lab: Lab) -> tuple[Array, Array, Array]:
    """Return ``λ`` as a column, the coefficients and ``c``, at each knot and halfway between."""
    path = lab.solve()
    knots = np.repeat(np.column_stack([path["lambdas"], path["coefs"]]), 2, axis=0)
    points = (knots[:-1] + knots[1:]) / 2
    r = lab.Y.T - points[:, 1:] @ lab.A.T
    if "delta" in lab.args:
        delta = lab.args["delta"].item()
        r = (abs(r + delta) - abs(r - delta)) / 2
    return points[:, :1], points[:, 1:], (lab.w * r) @ lab.A


def _slopes(lab: Lab) -> tuple[Array, Array, Array]:
    lam, coefs, c = _knots(lab)
    return lam, coefs[:, lab.options.slopes], c[:, lab.options.slopes]


def _size(lab: Lab, c: Array) -> Array:
    return ramp(c) if lab.options.positive else abs(c)


def _lasso_claims(lab: Lab) -> Iterator[Claim]:
    lam, b, c = _slopes(lab)
    yield Claim("a correlation less λ", _size(lab, c) - lam, at_most=True)
    yield Claim("bⱼcⱼ − λ|bⱼ|", b * c - lam * abs(b))


@law("the ends of the path")
def ends(lab: Lab) -> Iterator[Claim]:
    """The knots fall, from ``b = 0`` to an unpenalised fit at ``λ = 0``."""
    lam, coefs, c = _knots(lab)
    slopes = lab.options.slopes
    yield Claim("the first b", coefs[0, slopes])
    yield Claim("a step in λ", lam[2::2] - lam[:-2:2], at_most=True)
    yield Claim("the last λ", lam[-1])
    yield Claim("the intercept's correlation", np.delete(c, slopes, axis=1))
    yield Claim("a correlation at the end", _size(lab, c[-1, slopes]))
    if lab.options.positive:
        yield Claim("−bⱼ", -coefs[:, slopes], at_most=True)
        yield Claim("bⱼcⱼ at the end", coefs[-1] * c[-1])


@law("lasso optimality along the path")
def lasso_optimality(lab: Lab) -> Iterator[Claim]:
    """At and between the knots ``|cⱼ| ≤ λ``, and ``cⱼ = λ·sign bⱼ`` where ``bⱼ ≠ 0``."""
    yield from _lasso_claims(lab)


@law("equal correlations")
def equal_correlations(lab: Lab) -> Iterator[Claim]:
    """At and between the knots ``|cⱼ| ≤ λ``, with equality in each column that has ever moved."""
    lam, b, c = _slopes(lab)
    yield Claim("a correlation less λ", abs(c) - lam, at_most=True)
    yield Claim("(|cⱼ| − λ)·Σ|bⱼ|", (abs(c) - lam) * abs(b).cumsum(axis=0))


@law("monotone steps")
def monotone_steps(lab: Lab) -> Iterator[Claim]:
    """``|cⱼ| ≤ λ``, and a coefficient moves only while ``cⱼ`` is ``λ`` times its step's sign."""
    lam, b, c = _slopes(lab)
    yield Claim("a correlation less λ", abs(c) - lam, at_most=True)
    steps = b[2::2] - b[:-2:2]
    yield Claim("Δbⱼcⱼ − λ|Δbⱼ|", steps * c[1::2] - lam[1::2] * abs(steps))


@law("L∞ optimality along the path")
def box_optimality(lab: Lab) -> Iterator[Claim]:
    """At and between the knots ``‖c‖₁ ≤ λ`` and ``cᵀb = λ‖b‖∞``."""
    lam, b, c = _slopes(lab)
    yield Claim("‖c‖₁ − λ", _size(lab, c).sum(axis=1) - lam[:, 0], at_most=True)
    yield Claim("λ|bⱼ| − cᵀb", lam * abs(b) - (b * c).sum(axis=1)[:, None], at_most=True)


@law("agreement with the lasso", rank="full")
def meets_the_lasso(lab: Lab) -> Iterator[Claim]:
    """If LAR has no choice to make and its coefficients are monotone, LAR and FS₀ are the lasso."""
    path = lab.ask(oracle.lar)
    steps = np.diff(path.coefs.entries()[:, lab.options.slopes], axis=0)
    if path.unique and not ((steps > 0).any(axis=0) & (steps < 0).any(axis=0)).any():
        yield from _lasso_claims(lab)


@law("the bound")
def within_the_bound(lab: Lab) -> Iterator[Claim]:
    """``‖b‖₁ ≤ t``, and no corner of the ball lies downhill: ``t·|cⱼ| ≤ cᵀb``."""
    coef, t = coef_of(lab), lab.args["t"].item()
    b, c = coef[lab.options.slopes], slope_correlations_of(lab, coef)
    yield Claim("‖b‖₁", abs(b).sum(axis=0), t, at_most=True)
    yield Claim("t·|cⱼ| − cᵀb", t * _size(lab, c) - (b * c).sum(axis=0), at_most=True)


@law("the duality of bound and penalty")
def bound_matches_penalty(lab: Lab) -> Iterator[Claim]:
    """A lasso solution ``b`` solves the bound form at ``t = ‖b‖₁``."""
    coef = asked_of(lab, oracle.lasso, "1/2")[:, 0]
    fitted = fitted_of(lab, t=np.array(abs(coef[lab.options.slopes]).sum()))[:, 0]
    yield Claim("a fitted value at the lasso's norm", fitted, lab.A[lab.w > 0] @ coef)


@law("the slack bound")
def slack_bound(lab: Lab) -> Iterator[Claim]:
    """With ``t`` at or above the norm of a least-squares solution, the fit is least squares."""
    coef = asked_of(lab, oracle.lasso, 0)[:, 0]
    for spare in (0, 1):
        fitted = fitted_of(lab, t=np.array(abs(coef[lab.options.slopes]).sum() + spare))[:, 0]
        yield Claim("a fitted value under a slack bound", fitted, lab.A[lab.w > 0] @ coef)
