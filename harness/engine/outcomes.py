"""Records where a subject fails, so that a baseline can tell a new failure from a known one."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ..judge import Trial
from ..properties import Problem
from ..properties.core.features import FEATURES
from ..reports.model import FailureCounts, Kind, ProblemGroup, without_numbers


def outcomes(trials: Iterable[Trial], kinds: Mapping[Trial, Sequence[Kind]]) -> list[ProblemGroup]:
    """Group the trials by what happened. ``kinds`` has the faults of those that show a finding."""
    groups = defaultdict(list)
    for trial in trials:
        own = tuple(sorted(kinds.get(trial, ())))
        crash = without_numbers(trial.outcome.detail) if "crash" in own else ""
        groups[trial.class_.value, own, crash].append(_checksum(trial.problem))
    return [
        ProblemGroup(class_, list(own), crash, " ".join(sorted(problems)))
        for (class_, own, crash), problems in sorted(groups.items())
    ]


def failure_counts(
    deck: Iterable[Trial], kinds: Mapping[Trial, Sequence[Kind]]
) -> dict[str, FailureCounts]:
    """Count the problems and the failures in each class and with each feature.

    The trials must be drawn independently, which the calls made by a law are not.
    """
    tried, failed = Counter[str](), defaultdict[str, Counter[Kind]](Counter)
    for trial in deck:
        features = (name for name, feature in FEATURES.items() if feature.of(trial.problem))
        for group in (trial.class_.value, *features):
            tried[group] += 1
            failed[group].update(kinds.get(trial, ()))
    return {group: FailureCounts(tried[group], dict(failed[group])) for group in sorted(tried)}


def _checksum(problem: Problem) -> str:
    digest = hashlib.blake2b(problem.order.encode(), digest_size=6)
    for values in problem.args.values():
        digest.update(repr(values.shape).encode() + values.astype("<f8").tobytes())
    return digest.hexdigest()
