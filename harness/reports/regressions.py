"""The ways in which a result is worse than an earlier one.

No rule may raise an alarm for unchanged code on another seed or another BLAS. So single problems
are compared only where rounding cannot explain a change, and rates only beyond chance.
"""

import math
from collections.abc import Collection, Iterator

from .model import FailureCounts, Kind, ProblemGroup, Result, worst

ERROR_FACTOR = 10
"""How far a quantile of the error may rise. Other kernels and decks move it by less."""
MAX_SHARE_CHANGE = 0.3
"""How far the share of problems solved may fall, or the share that fail may rise."""
SIGNIFICANCE = 1e-6
"""The level of the test that failures became more frequent. A run makes about a hundred."""

_NOT_FROM_ROUNDING = ("crash", "changes-input", "depends-on-history")
_FAILURES: dict[str, tuple[Kind, ...]] = {
    "crashes on": ("crash",),
    "changes its input on": ("changes-input",),
    # Which of these a miss is called can depend on the other problems of the run.
    "misses": ("wrong-answer", "unstable", "not-converged", "singular"),
}


def regressions(now: Result, then: Result) -> list[str]:
    found = list(_verdict_and_kinds(now, then))
    if not found:  # otherwise these would only repeat it
        found += _same_problems(now, then) if then.outcomes else _same_cases(now, then)
        found += _failure_rates(now, then)
    if then.stability and not now.shows(then.stability):
        found.append(f"the stability was {then.stability}, and is {now.stability or 'none'}.")
    return [*found, *_accuracy(now, then)]


def _verdict_and_kinds(now: Result, then: Result) -> Iterator[str]:
    new = {f.kind for f in now.findings} - {f.kind for f in then.findings}
    if worst([now.verdict, then.verdict]) != then.verdict:
        yield f"the verdict was {then.verdict}, and is {now.verdict}."
    elif kinds := sorted(new.intersection(_NOT_FROM_ROUNDING)):
        yield f"there is a new kind of finding: {', '.join(kinds)}."


def _same_problems(now: Result, then: Result) -> Iterator[str]:
    """Compare the problems that both runs posed. With the same seed that is nearly all."""
    before = {problem: old for old in then.outcomes for problem in old.problems.split()}
    known_crashes = {old.crash for old in then.outcomes}
    for outcome in now.outcomes:
        shared = [before[problem] for problem in outcome.problems.split() if problem in before]
        for kind in outcome.kinds:
            count = sum(_is_new(kind, outcome, old, known_crashes) for old in shared)
            if count:
                problems = f"{count} {outcome.input_class.replace('-', ' ')} problem"
                cause = f": {outcome.crash.rstrip('.')}" if kind == "crash" else ""
                yield f"{kind} is new on {problems}{'s' * (count > 1)}{cause}."


def _is_new(
    kind: Kind, now: ProblemGroup, then: ProblemGroup, known_crashes: Collection[str]
) -> bool:
    """On a problem that is not ordinary, rounding can decide whether a known crash is reached."""
    if kind in then.kinds:
        return False
    if kind == "crash":
        return now.input_class == "ordinary" or now.crash not in known_crashes
    if kind == "wrong-answer":
        return set(then.kinds).isdisjoint(_FAILURES["misses"])
    return kind == "changes-input" and "crash" not in then.kinds


def _same_cases(now: Result, then: Result) -> Iterator[str]:
    """A report of version 0.1.0 has no outcomes, but it says which cases failed."""
    passed = {c.id for c in then.checks if c.part == "case" and c.problems and not c.findings}
    cases: dict[str, list[str]] = {}
    for check in now.checks:
        for finding in (now.findings[i] for i in check.findings if check.id in passed):
            if finding.input_class == "ordinary" and finding.kind in ("crash", "wrong-answer"):
                cases.setdefault(finding.kind, []).append(check.name)
    for kind, names in cases.items():
        yield f"{kind} is new on these cases: {', '.join(names)}."


def _failure_rates(now: Result, then: Result) -> Iterator[str]:
    """For each sort of failure, name the class or feature in which its rise is clearest."""
    groups = [group for group in now.failure_counts if group in then.failure_counts]
    for verb, kinds in _FAILURES.items():
        rises = []
        for group in groups:
            new, old = (_tally(result.failure_counts[group], kinds) for result in (now, then))
            if new[0] / new[1] > old[0] / old[1] + MAX_SHARE_CHANGE:
                rises.append((_fisher(*new, *old), group, new, old))
        if rises and min(rises)[0] < SIGNIFICANCE:
            _, group, new, old = min(rises)
            yield (
                f"it {verb} {new[0]} of {new[1]} problems in the group {group}, "
                f"against {old[0]} of {old[1]} before."
            )


def _tally(counts: FailureCounts, kinds: Collection[Kind]) -> tuple[int, int]:
    return sum(counts.failed.get(kind, 0) for kind in kinds), counts.problems


def _fisher(failed: int, tried: int, failed_before: int, tried_before: int) -> float:
    """Return the one-sided p-value of Fisher's exact test that failures became more likely.

    >>> _fisher(3, 3, 0, 3)
    0.05
    """
    failures, total = failed + failed_before, tried + tried_before
    ways = sum(
        math.comb(tried, k) * math.comb(tried_before, failures - k)
        for k in range(failed, min(tried, failures) + 1)
    )
    return ways / max(math.comb(total, failures), 1)


def _accuracy(now: Result, then: Result) -> Iterator[str]:
    for class_ in [name for name in now.accuracy if name in then.accuracy]:
        new, old = now.accuracy[class_], then.accuracy[class_]
        if new.passed < old.passed - MAX_SHARE_CHANGE:
            shares = f"from {old.passed:.0%} to {new.passed:.0%}"
            yield f"the share of {class_} problems that it solves fell {shares}."
        rises = [
            (value / old.quantiles[name], name)
            for name, value in new.quantiles.items()
            if name in old.quantiles
        ]
        rise, name = max(rises, default=(0, ""))
        if rise > ERROR_FACTOR:
            yield (
                f"accuracy has dropped: the {name} of the error on {class_} problems is "
                f"{rise:,.0f} times what it was, where rounding explains {ERROR_FACTOR}."
            )
