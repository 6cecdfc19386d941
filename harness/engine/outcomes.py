"""Records where a subject fails, so that a baseline can tell a new failure from a known one."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ..judge import Fault, Trial
from ..properties import Problem
from ..properties.core.features import FEATURES
from ..properties.core.numerics import correct_digits
from ..reports.model import DIGIT_BANDS, IN_REGIME, FailureCounts, ProblemGroup, without_numbers


def outcomes(
    trials: Iterable[Trial], faults: Mapping[Trial, Sequence[Fault]]
) -> list[ProblemGroup]:
    """Group the trials by what happened. ``faults`` has those of the trials in some finding."""
    groups, rungs = defaultdict(list), Counter[str]()
    for trial in trials:
        own = faults.get(trial, ())
        kinds, symptoms = sorted({f.kind for f in own}), sorted({f.symptom for f in own})
        crash = without_numbers(trial.outcome.detail) if "crash" in kinds else ""
        digits = max(band for band in DIGIT_BANDS if band <= correct_digits(trial.error))
        band = None if trial.answer is None else digits
        key = trial.class_.value, trial.regime.value, tuple(kinds), tuple(symptoms), crash, band
        groups[key].append(_checksum(trial.problem, rungs))
    return [
        ProblemGroup(class_, [*kinds], crash, " ".join(sorted(sums)), regime, [*symptoms], band)
        for (class_, regime, kinds, symptoms, crash, band), sums in sorted(groups.items(), key=str)
    ]


def failure_counts(
    deck: Iterable[Trial], faults: Mapping[Trial, Sequence[Fault]]
) -> dict[str, FailureCounts]:
    """Count the problems and the failures in each class and regime, and with each feature.

    The trials must be drawn independently, which the calls made by a law are not.
    """
    counts: dict[str, list[Sequence[Fault]]] = defaultdict(list)
    for trial in deck:
        features = (name for name, feature in FEATURES.items() if feature.of(trial.problem))
        for group in (trial.class_.value, IN_REGIME + trial.regime, *features):
            counts[group].append(faults.get(trial, ()))
    return {
        group: FailureCounts(
            len(each),
            dict(Counter(kind for own in each for kind in sorted({f.kind for f in own}))),
            dict(Counter(fault.symptom for own in each for fault in own)),
        )
        for group, each in sorted(counts.items())
    }


def _checksum(problem: Problem, rungs: Counter[str]) -> str:
    """A ladder has too few problems for their rates to tell, so those go by their shapes alone."""
    digest = hashlib.blake2b(f"{problem.order}{problem.form}".encode(), digest_size=6)
    shapes = repr([values.shape for values in problem.args.values()])
    digest.update(shapes.encode())
    if problem.origin == "ladder":
        rungs[shapes] += 1
        digest.update(str(rungs[shapes]).encode())
    else:
        for values in problem.args.values():
            digest.update(values.astype("<f8").tobytes())
    return digest.hexdigest()
