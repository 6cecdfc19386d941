"""Says what the mistake is, or else where the subject fails. It never guesses."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..judge import Trial, observed
from ..properties import BrokenLawError, Method, Problem
from ..properties.core.evidence import Evidence, Observation
from ..properties.diagnose import arithmetic
from ..properties.diagnose.traits import Trait, shared_traits

LARGEST_EXPLAINED = 60
"""The laws are tried on a counterexample of up to this many numbers."""
CHANCE = 1e-6
"""A trait counts if chance would put it in every failure less often than this."""
FAILING_WITH = 2 / 3
"""The least share of the problems with a trait that fail, if the trait is to be named."""
FAILING_WITH_FEATURE = 1 / 3
"""The same, where no bound was fitted to the failures. It serves if nothing meets the first."""
PASSING_WITHOUT = 0.8
"""The least share of the passes that lack it."""


class Diagnosis(NamedTuple):
    text: str
    remedy: str = ""
    traits: Sequence[Trait] = ()
    """Those that set off the fault, if it names no cause."""

    def covers(self, problem: Problem) -> bool:
        with np.errstate(all="ignore"):
            return all(trait.of(problem) for trait in self.traits)


def known_mistake(
    shown: Trial, failures: Sequence[Trial], passes: Sequence[Trial], symptom: str
) -> str | None:
    """A counterexample that is not finite is passed over if most misses are, as with ``1/w``.

    If the symptom is one key of the result, the mistake must be one that explains that key.
    """
    misses = observed([shown, *(trial for trial in failures if trial.problem != shown.problem)])
    if shown.answer is None and 2 * len(misses) <= len(failures):
        return None
    seen = [misses, observed(passes)]
    if shown.problem.exam.optional_keys and symptom in (shown.answer or ()):
        seen = [
            [Observation(s.exam, {symptom: s.result[symptom]}) for s in each if symptom in s.result]
            for each in seen
        ]
    evidence = Evidence(shown.class_, seen[0], seen[1])
    return arithmetic.known_mistake(Method.of(shown.problem).mistakes, evidence)


def separating_trait(
    shown: Trial, failures: Sequence[Trial], passes: Sequence[Trial]
) -> Diagnosis | None:
    """Name the trait, or the pair, that sets off a fault, with the counts that show it.

    To be in every failure is not enough: a trait may merely allow the fault. So it must have
    outlasted the shrinking, which tries the counterexample without it. Many problems that have it
    must fail, and few of the passes may have it. A refusal is no pass: it shows nothing.
    A bound that nearly every real problem meets, such as ``κ`` above 1.2, is of no help.
    """
    solved = [t.problem for t in passes if t.accurate or (t.answer and not t.outcome.warnings)]
    with np.errstate(all="ignore"):
        traits = list(shared_traits([shown.problem, *(trial.problem for trial in failures)]))
        named, having, weaker = list[Trait](), solved, None
        while len(named) < 2:
            counted = [(trait, list(filter(trait.of, having))) for trait in traits]
            trait, fewer = min(counted, key=lambda pair: len(pair[1]))
            share = (len(fewer) + len(failures)) / (len(having) + len(failures))
            if (len(failures) - bool(trait.bound)) * math.log(share) > math.log(CHANCE):
                break
            named, having = [*named, trait], fewer
            total = len(having) + len(failures)
            bounds = "".join(f" ({trait.bound})" for trait in named if trait.bound)
            text = (
                f"This happens only when {' and '.join(trait.phrase for trait in named)}: "
                f"on {len(failures)} of {total} such problems{bounds}, "
                f"and on none of the {len(solved) - len(having)} others."
            )
            if len(having) <= (1 - PASSING_WITHOUT) * len(solved):
                if len(failures) >= FAILING_WITH * total:
                    return Diagnosis(text, traits=named)
                if len(failures) >= FAILING_WITH_FEATURE * total and not bounds:
                    weaker = weaker or Diagnosis(text, traits=named)
    return weaker


def broken_law(shown: Trial) -> str | None:
    """Return how the counterexample breaks the first law that it does break."""
    problem = shown.problem
    if shown.answer is None or problem.size > LARGEST_EXPLAINED:
        return None
    for law in Method.of(problem).laws:
        if law.applies(problem.options):
            try:  # a law that needs other calls would not be checkable from the report
                law.check(problem, lambda other: shown.answer if other == problem else None)
            except BrokenLawError as error:
                return str(error)
    return None
