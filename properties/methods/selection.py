"""Subset selection and stagewise regression."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...oracle.exact.numbers import Floats
from ...oracle.families.selection import solve as selection
from ...oracle.families.selection import solve_stagewise as stagewise
from ..deck import companions, designs
from ..deck.families import FAMILIES, family, thinned, without
from ..deck.family import Draw, Family
from ..exams.selection import StagewiseExam, SubsetExam
from ..laws import selection as laws
from ..measures import norm
from ..method import DESIGN, RESPONSE, Argument, Method
from ..mistakes import squared_condition
from ..option_mistakes import INTERCEPT_MISTAKES, WEIGHT_MISTAKES
from ..selection_mistakes import (
    AIC_MISTAKES,
    FULL_STEP_MISTAKES,
    GREEDY_MISTAKES,
    MATCHING_PURSUIT,
    RANKED_ONCE,
    SMALL_STEP_MISTAKES,
    STAGEWISE_MISTAKES,
    SUBSET_MISTAKES,
)
from ..standards import Class, column_norms

_LEFT_OUT = ("a dozen columns", "dozens of columns", "very wide", "dependent to rounding")


def _twins(draw: Draw) -> Floats:
    """The second half of the rows is the first with two columns swapped, so these tie exactly."""
    X = designs.plain(draw, *draw.shape(draw.between(2, 5)))
    swap = draw.rng.permutation(X.shape[1])[:2]
    X[:, swap[1]] += draw.pick(0, 1) * (X[:, swap[0]] - 0.875 * X[:, swap[1]])  # one may be enough
    other = X.copy()
    other[:, swap] = X[:, swap[::-1]]
    return np.vstack([X, other])


def _twin_response(draw: Draw, X: Floats) -> Floats:
    """The twins are often the first choice, and often the last."""
    top, bottom = np.split(X, 2)
    twins = (top != bottom).any(axis=0)
    signal = (top + bottom) @ np.where(twins, draw.pick(0, 3, 3), draw.normal(len(twins)))
    return np.tile(signal + 0.3 * draw.normal(len(top)), 2)


def _twin_weights(draw: Draw, X: Floats) -> Floats:
    return np.tile(companions.everyday_weights(draw, X[: len(X) // 2]), 2)


def _equal_effects(draw: Draw, X: Floats) -> Floats:
    y: Floats = X @ draw.rng.choice([-2, -1, 1, 2], X.shape[1]) + X.prod(axis=1)
    return y


def _decoy(draw: Draw) -> Floats:
    """The last column is nearly the sum of the first two: a greedy search takes it, and regrets."""
    X = draw.normal(draw.between(10, 30), draw.between(3, 6))
    X[:, -1] = X[:, 0] + X[:, 1] + 0.5 * X[:, -1]
    return X


def _decoy_response(draw: Draw, X: Floats) -> Floats:
    y: Floats = X[:, 0] + X[:, 1] + draw.pick(0.05, 0.2) * draw.normal(len(X))
    return y


def _entangled(draw: Draw) -> Floats:
    """Columns that share much, and unevenly, so that rival rules choose differently."""
    p = draw.between(4, 7)
    return draw.normal(draw.between(10, 30), p) @ draw.normal(p, p)


def _faint_difference(draw: Draw) -> Floats:
    """The last column all but repeats the first, so a rank cut-off would drop it."""
    X = draw.normal(draw.between(6, 20), draw.between(3, 5))
    X[:, -1] = X[:, 0] + X[:, -1] / draw.severity(8, 10)
    return X


def _along_the_difference(draw: Draw, X: Floats) -> Floats:
    """Only a model with both columns fits this."""
    step = X[:, -1] - X[:, 0]
    y: Floats = X[:, 0] + step / (abs(step).max() or 1) + 0.01 * draw.normal(len(X))
    return y


def _tied(name: str, target: Class) -> tuple[Family, ...]:
    return (
        family(f"twins, {name}", target, 20, _twins, _twin_response, _twin_weights),
        family(
            f"equal effects, {name}",
            target,
            10,
            designs.factorial,
            _equal_effects,
            companions.equal_weights(1, 0.5, 3),
        ),
    )


THINNED = thinned(without(FAMILIES, Class.SCALED, *_LEFT_OUT), 0.5)
"""Half of the usual deck, since a search costs many fits."""

_WEAK = companions.noisy(0.3, 1, 3)
_FAMILIES = (
    *THINNED,
    *_tied("one answer", Class.ORDINARY),
    *_tied("several answers", Class.DEGENERATE),
    family("decoy", Class.ORDINARY, 16, _decoy, _decoy_response),
    family("faint difference", Class.HARD, 50, _faint_difference, _along_the_difference),
    family("entangled", Class.ORDINARY, 30, _entangled, _WEAK),
    family("weak effects", Class.ORDINARY, 20, designs.sized((8, 40), (4, 7)), _WEAK),
    family("a dozen columns", Class.ORDINARY, 2, designs.sized((25, 60), (11, 12)), _WEAK),
)


def _with_k(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    p = args["X"].shape[1]
    inside = draw.between(1, max(p - 1, 1))
    return {**args, "k": draw.pick(0, p, p, max(p - 1, 1), *[inside] * 8)}


def _with_steps(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    few, many = draw.between(2, 8), draw.between(9, 30)
    return {**args, "steps": draw.pick(0, 1, 2, args["X"].shape[1], *[few] * 6, many, many)}


def _with_eps(draw: Draw, args: dict[str, Any]) -> dict[str, Any]:
    """Steps that fall short of the fit, reach it and swing about it, or overshoot at once."""
    X, y = (args[name] - draw.ones * args[name].mean(axis=0) for name in ("X", "y"))
    slope = norm(y) / column_norms(X).max() or 1.0
    eps = slope * draw.pick(1e-4, 0.01, 0.03, 0.1, 0.1, 0.3, 2) * draw.rng.uniform(0.5, 1)
    if not np.any(args["X"] % 1):  # a power of two keeps ties exact
        eps = 2.0 ** np.round(np.log2(eps))
    drawn = {**_with_steps(draw, args), "eps": eps}
    return drawn if draw.between(0, 39) else {**drawn, "steps": draw.between(101, 250)}


_USUAL = (*WEIGHT_MISTAKES, *INTERCEPT_MISTAKES, squared_condition)
_SIZED_LAWS = (laws.subset_size, laws.refitting, laws.hard_thresholding, laws.falling_rss)
_STEPS = Argument("steps", whole=True)

BEST_SUBSET = Method(
    name="best-subset",
    summary="Least squares on the k columns with the least RSS",
    arguments=(DESIGN, RESPONSE, Argument("k", whole=True)),
    returns=("coef",),
    reference=selection.best_subset,
    exam=SubsetExam,
    families=_FAMILIES,
    laws=(*_SIZED_LAWS, laws.beats_stepwise),
    mistakes=(*GREEDY_MISTAKES, *SUBSET_MISTAKES, *_USUAL),
    accepts=("intercept", "weights", "outputs"),
    borrows=("best-subset", "forward-stepwise", "backward-stepwise"),
    complete=_with_k,
)

FORWARD_STEPWISE = replace(
    BEST_SUBSET,
    name="forward-stepwise",
    summary="k times, add the column that lowers the refitted RSS most",
    reference=selection.forward_stepwise,
    laws=(*_SIZED_LAWS, laws.trails_best_subset),
    mistakes=(MATCHING_PURSUIT, *SUBSET_MISTAKES, *_USUAL),
)

BACKWARD_STEPWISE = replace(
    FORWARD_STEPWISE,
    name="backward-stepwise",
    summary="From all the columns, drop the one that raises RSS least until k remain",
    reference=selection.backward_stepwise,
    mistakes=(RANKED_ONCE, *BEST_SUBSET.mistakes),
)

STEPWISE = replace(
    BEST_SUBSET,
    name="stepwise",
    summary="From no columns, take the best add or drop while n·log(RSS/n) + 2k falls",
    arguments=(DESIGN, RESPONSE),
    reference=selection.stepwise,
    families=without(_FAMILIES, "equal effects, several answers"),
    laws=(laws.refitting, laws.trails_best_subset),
    mistakes=(*AIC_MISTAKES, *_USUAL),
    complete=lambda _, args: args,
)

FORWARD_STAGEWISE = replace(
    BEST_SUBSET,
    name="forward-stagewise",
    summary="Each step adds ⟨xⱼ,r⟩/⟨xⱼ,xⱼ⟩ to the bⱼ of greatest abs⟨xⱼ,r⟩/‖xⱼ‖",
    arguments=(DESIGN, RESPONSE, _STEPS),
    reference=stagewise.forward_stagewise,
    exam=StagewiseExam,
    laws=(laws.convergence, laws.steepest_step),
    mistakes=(*FULL_STEP_MISTAKES, *STAGEWISE_MISTAKES, *_USUAL),
    borrows=("incremental-stagewise",),
    complete=_with_steps,
)

INCREMENTAL_STAGEWISE = replace(
    FORWARD_STAGEWISE,
    name="incremental-stagewise",
    summary="Each step adds eps·sign⟨xⱼ,r⟩ to the bⱼ of greatest abs⟨xⱼ,r⟩/‖xⱼ‖",
    arguments=(DESIGN, RESPONSE, Argument("eps"), _STEPS),
    reference=stagewise.incremental_stagewise,
    laws=(laws.small_steps, laws.near_the_path),
    mistakes=(*SMALL_STEP_MISTAKES, *STAGEWISE_MISTAKES, *_USUAL),
    borrows=(),
    complete=_with_eps,
)

METHODS = (
    BEST_SUBSET,
    FORWARD_STEPWISE,
    BACKWARD_STEPWISE,
    STEPWISE,
    FORWARD_STAGEWISE,
    INCREMENTAL_STAGEWISE,
)
