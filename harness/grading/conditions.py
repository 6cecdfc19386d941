"""Says where wrong code fails, when no known mistake predicts it. Each claim is a count."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..properties import Problem
from ..properties.diagnose.features import FEATURES
from ..properties.diagnose.traits import argument_sizes

CHANCE = 1e-4
"""A condition is named if chance would make its problems all alike less often than this."""
MOST_FAMILIES = 6


class _Condition(NamedTuple):
    phrase: str
    detail: str
    problems: list[Problem]


def where_it_fails(failed: Mapping[Problem, bool]) -> str:
    """Name the widest condition under which it always fails, and that under which it never does."""
    count, total = sum(failed.values()), len(failed)
    if count == total:
        return f"It fails on every problem: on all {total} that were tried."
    conditions = sorted(_conditions(failed), key=lambda condition: -len(condition.problems))

    def widest(outcome: bool, share: float) -> _Condition | None:
        alike = (c for c in conditions if all(failed[p] == outcome for p in c.problems))
        return next((c for c in alike if share ** len(c.problems) < CHANCE), None)

    families = Counter(problem.origin for problem in failed if failed[problem])
    if bad := widest(True, count / total):
        text = f"It fails whenever {bad.phrase}: on all {len(bad.problems)} such problems"
        text += f"{bad.detail}, and on {count - len(bad.problems)} of the others."
    elif 2 * count > total:
        text = f"It fails on most problems: on {count} of {total}."
    else:
        kinds = "; ".join(name for name, _ in families.most_common(MOST_FAMILIES))
        which = "all" if len(families) <= MOST_FAMILIES else "most often"
        text = f"It fails on some problems: on {count} of {total}, {which} of these kinds: {kinds}."
    if good := widest(False, 1 - count / total):
        text += f" It passes all {len(good.problems)} in which {good.phrase}{good.detail}."
    return text


def _conditions(failed: Mapping[Problem, bool]) -> Iterator[_Condition]:
    for feature in FEATURES.values():
        yield _Condition(feature.phrase, "", list(filter(feature.of, failed)))
    first = next(iter(failed))
    for name, values in first.args.items():
        if not values.ndim and values.dtype.kind == "i" and "p" in first.extents:
            full = [problem for problem in failed if problem[name] >= problem.extents["p"]]
            yield _Condition(f"{name} is at least the number of columns", "", full)
    sizes = {problem: _sizes(problem) for problem in failed}
    for name in sizes[first]:
        for sign, size, side in ((1, "small", "below"), (-1, "large", "above")):
            ranked = sorted(failed, key=lambda problem: sign * sizes[problem][name])
            # The longest run of like outcomes from this end, cut at a figure of three digits.
            other = next(p for p in ranked if failed[p] != failed[ranked[0]])
            bound = sizes[other][name]
            if not math.isfinite(bound):
                continue
            shown = float(f"{bound:.3g}")
            if sign * shown > sign * bound:
                shown = float(f"{bound - sign * abs(bound) / 100:.3g}")
            within = [p for p in ranked if sign * sizes[p][name] < sign * shown]
            yield _Condition(f"{name} is {size}", f" ({side} {shown:g})", within)


def _sizes(problem: Problem) -> dict[str, float]:
    sizes = {"the condition number": problem.exam.standard.condition}
    for name, size in argument_sizes(problem).items():
        sizes[f"the root mean square of {name}" if problem[name].ndim else name] = size
    return {name: float(f"{size:.9g}") for name, size in sizes.items()}
