"""Marks methods that choose among columns. Any run of choices that are each best is right.

A choice counts as best if it is so to within rounding. An exam lists every answer to which such
choices lead, and measures the distance to the nearest.
"""

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ....oracle.errors import UndecidedError
from ....oracle.exact.linalg import product
from ....oracle.exact.numbers import Floats, rational, rationals
from ....oracle.exact.rounding import rounded
from ....oracle.families.least_squares import design_basis
from ...core.budget import classify_singular
from ...core.exams.coefficients import CoefficientExam, centred, with_intercept
from ...core.numerics import by_qr, condition, norm, relative, singular_values
from ...core.problem import Arrays, Problem
from ...core.thresholds import LARGEST_BUDGET, Class, Standard

MOST_MODELS = 200
"""A problem whose ties lead to more is skipped."""
NARROWEST_TIE = 1e-9
"""Leaves room for code that forms ``XᵀX``, or guards its comparisons with a small constant."""


class Candidate(NamedTuple):
    route: Any
    """The choices that lead to it."""
    coef: Floats
    """A column."""


class ChoiceExam(CoefficientExam):
    """An otherwise ordinary problem is degenerate if its ties lead to different answers."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.data, self.basis = self.answer.data, list(design_basis(self.answer.data))
        self.candidates: list[list[Candidate]] = []
        """For each output."""

    @abstractmethod
    def explore(self, output: int, kappa: float) -> list[Candidate]:
        """Return every right answer, or raise UndecidedError."""

    @abstractmethod
    def follow(self, route: Any, A: Floats, y: Floats) -> Floats:
        """Make given choices in floats on a stack of problems. Return a column for each."""

    def refined(self, standard: Standard) -> Standard:
        """Take account of what is particular to the method."""
        return standard

    def tie(self, output: int, amplification: float) -> float:
        """Return the share of the centred output that rounding may hide, if so amplified."""
        offset = relative(norm(self.Y[:, output]), self.frame.spread[output])
        return max(4 * self.precision.delta * (1 + amplification) * offset, NARROWEST_TIE)

    @property
    def full_rank(self) -> bool:
        return len(self.basis) == len(self.D)

    def classify(self) -> Standard:
        unit_free = self.problem.method.unit_free
        if self.full_rank:
            standard = Standard(Class.HARD, condition(singular_values(self.A)))
            if unit_free and standard.condition > self.precision.hard_condition:
                standard = Standard(Class.SCALED, self.scaled_condition)
        else:
            standard = self.classify_singular(self.basis)
        if standard.class_ is Class.SKIPPED or standard.condition > self.precision.hard_condition:
            return Standard(Class.SKIPPED, standard.condition)
        try:
            self.candidates = [self.explore(i, standard.condition) for i in range(self.Y.shape[1])]
        except UndecidedError:
            return Standard(Class.SKIPPED, condition(singular_values(self.A)))
        if self.full_rank:
            standard = super().classify()
        standard = self.refined(standard)
        if (standard.class_ is Class.SCALED and not unit_free) or standard.limit >= LARGEST_BUDGET:
            return Standard(Class.SKIPPED, standard.condition)
        if standard.class_ is Class.ORDINARY and self._spread > standard.limit:
            return replace(standard, class_=Class.DEGENERATE)
        return standard

    @cached_property
    def _spread(self) -> float:
        """How far the right answers lie from the oracle's."""
        exact = self.columns(self.expected)
        return max(
            self.gap_in(i, np.hstack([candidate.coef for candidate in candidates]), exact[:, [i]])
            for i, candidates in enumerate(self.candidates)
        )

    def gap_in(self, output: int, coef: Floats, target: Floats) -> float:
        """Return ``e`` for one output: the largest over the columns of ``coef``."""
        with np.errstate(all="ignore"):
            return relative(self.frame.length(coef - target), self.frame.size(target)[output])

    def sensitivity(self, A: Floats, Y: Floats) -> float:
        """The choices are held fixed: ties are allowed for separately."""
        return max(
            self.gap_in(i, self.follow(route, A, Y[..., [i]]), coef)
            for i, candidates in enumerate(self.candidates)
            for route, coef in candidates
        )

    def miss(self, output: int, coef: Floats, candidate: Candidate) -> float:
        return self.gap_in(output, coef, candidate.coef)

    def error(self, result: Arrays) -> float:
        if not self.candidates:
            return super().error(result)
        coef = self.columns(result)
        return max(
            min(self.miss(i, coef[:, [i]], candidate) for candidate in candidates)
            for i, candidates in enumerate(self.candidates)
        )

    @property
    def degeneracy(self) -> str:
        return "choices tie" if self.full_rank else super().degeneracy

    def fault(self, result: Arrays) -> str:
        if not self.full_rank or self._spread > self.standard.limit:
            return "Every run of best choices is missed"
        return super().fault(result)

    def radii(self, result: Arrays) -> Arrays | None:
        radii = super().radii(result)
        if radii is None or not self.full_rank or self._spread > self.standard.limit:
            return None
        return {"coef": 2 * radii["coef"]}


class SubsetExam(ChoiceExam):
    """The oracle searches again, exactly, with RSS tied up to ``tie(κ)·‖y‖²``, for centred ``y``.

    Without full rank the error is that of the fit, or the size of what lies off the subset.
    """

    def explore(self, output: int, kappa: float) -> list[Candidate]:
        search, spread = self.answer.searches[output], self.frame.spread[output]
        slack = rational(self.tie(output, kappa)) * rational(float(spread)) ** 2
        subsets = search.within(slack, MOST_MODELS)
        slopes = (search.fits.fit(s)[1][:, None].repeat(self.Y.shape[1], 1) for s in subsets)
        coef = (rounded(self.data.coefficients(b)[:, [output]]) for b in slopes)
        return list(map(Candidate, subsets, coef))

    def follow(self, route: Any, A: Floats, y: Floats) -> Floats:
        coef, used = np.zeros((len(self.D), len(A))), self._used(route)
        coef[used] = by_qr(A[..., used], y)[..., 0].T
        return coef

    def _used(self, subset: tuple[int, ...]) -> Any:
        """Mark a subset's columns in the design, and the intercept's."""
        used = np.ones(len(self.D), bool)
        used[self.data.slopes] = [j in subset for j in range(self.data.X.shape[1])]
        return used

    def refined(self, standard: Standard) -> Standard:
        """The rank of each subset must be as clear as that of the whole design."""
        if self.full_rank:
            return standard
        fits = self.answer.searches[0].fits
        for subset in {route for candidates in self.candidates for route, _ in candidates if route}:
            used = self._used(subset)
            basis = np.flatnonzero(self._used(fits.fit(subset)[0])[used]).tolist()
            part = classify_singular(self.A[:, used], basis, self.precision)
            if part.class_ is Class.SKIPPED:
                return part
        return standard

    @np.errstate(all="ignore")
    def infeasibility(self, result: Arrays) -> float:
        """Return the size of the slopes beyond the ``k`` largest."""
        if "k" not in self.problem.args:
            return 0.0
        sizes = abs(self.frame.coordinates(self.columns(result)))[self.problem.options.slopes]
        extra = np.sort(sizes, axis=0)[::-1][int(self.problem["k"]) :]
        return relative(norm(extra, axis=0), self.frame.size(self.columns(self.expected)))

    def miss(self, output: int, coef: Floats, candidate: Candidate) -> float:
        if self.full_rank:
            return super().miss(output, coef, candidate)
        used = self._used(candidate.route)[:, None]
        stray = self.gap_in(output, np.where(used, candidate.coef, coef), candidate.coef)
        if stray > self.standard.limit:
            return stray
        step, q = rationals(coef) - rationals(candidate.coef), len(coef)
        square = rounded(product(step.T, product(self.data.gram[:q, :q], step)))
        return max(stray, relative(np.sqrt(square), self.frame.spread[output]))


class StagewiseExam(ChoiceExam):
    """The steps are taken again in floats, along every column that is best to within rounding.

    A route is a tuple of (column, sign). The oracle's own answer is always among the candidates.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.steps = int(problem["steps"])
        self.eps = float(problem["eps"]) if "eps" in problem.args else None
        self._drift = 0.0

    def explore(self, output: int, kappa: float) -> list[Candidate]:
        options, y = self.problem.options, self.Y[:, output]
        live = np.flatnonzero(self.data.moments.xx.diagonal())
        X = centred(self.A, self.A[:, options.slopes], options)[0][:, live]
        lengths = norm(X, axis=0)
        units = X / lengths
        correlations = units.T @ units
        products = units.T @ centred(self.A, y[:, None], options)[0][:, 0]
        size = self.frame.spread[output] + (self.eps or 0) * lengths.max(initial=0) or 1.0
        offsets = relative(self.D[options.slopes][live], lengths)  # centring loses this much
        tie = self.tie(output, offsets + self.steps / 1000)

        # A place holds the slopes times the lengths, over the size. Those that agree are merged.
        places: list[tuple[Floats, tuple[tuple[int, int], ...]]] = [(np.zeros(len(live)), ())]
        for left in range(self.steps if len(live) else 0, 0, -1):
            reached = {}
            for place, route in places:
                scores = products / size - correlations @ place
                for j, sign in self._choices(scores, tie, left):
                    moved = place.copy()
                    moved[j] += (
                        scores[j] if self.eps is None else sign * self.eps * lengths[j] / size
                    )
                    key = tuple(np.rint(moved / self.precision.delta).tolist())
                    reached[key] = moved, (*route, (live[j], sign))
            if len(places := list(reached.values())) > MOST_MODELS / 4:
                raise UndecidedError
        found = [
            Candidate(route, self.follow(route, self.A[None], y[None, :, None]))
            for _, route in places
        ]
        exact = self.columns(self.expected)[:, [output]]
        nearest = min(found, key=lambda candidate: self.gap_in(output, candidate.coef, exact))
        return [Candidate(nearest.route, exact), *(o for o in found if o is not nearest)]

    def _choices(self, scores: Floats, tie: float, left: int) -> list[tuple[int, int]]:
        sizes = abs(scores)
        best = int(sizes.argmax())
        floor = sizes[best] - tie
        if self.eps is None and floor <= tie:
            # It has converged, and every column ties. One stands for all, with a wider limit.
            self._drift = max(self._drift, 2 * tie * left)
            return [(best, 0)]
        near = np.flatnonzero(sizes >= floor).tolist()
        signed = [(j, sign) for j in near for sign in (1, -1) if sign * scores[j] >= floor]
        return signed + [(best, 0)] * bool(floor <= 0)

    def follow(self, route: Any, A: Floats, y: Floats) -> Floats:
        walk, options = partial(self._walk, route), self.problem.options
        return np.hstack([with_intercept(walk, a, b, options) for a, b in zip(A, y, strict=True)])

    def _walk(self, route: Any, X: Floats, Y: Floats) -> Floats:
        slopes = np.zeros(X.shape[1])
        if self.eps is not None:
            for j, sign in route:
                slopes[j] += sign
            return self.eps * slopes[:, None]
        r, lengths = Y[:, 0], norm(X, axis=0)
        for j, _ in route:
            step = X[:, j] / lengths[j] @ r / lengths[j]
            slopes[j] += step
            r = r - step * X[:, j]
        return slopes[:, None]

    def sensitivity(self, A: Floats, Y: Floats) -> float:
        """Each step may also add a rounding to a slope."""
        return super().sensitivity(A, Y) + self.steps * self.precision.unit

    def refined(self, standard: Standard) -> Standard:
        return replace(standard, limit=max(standard.limit, self._drift))
