"""The kinds of argument that a task may list: how each is read, drawn and kept valid."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..oracle.errors import InputError, unknown
from ..oracle.exact.numbers import Floats
from ..properties.core.definition import Argument
from ..properties.core.numerics import condition, singular_values
from ..properties.core.recipe import Draw

AXES = {
    "X": ("n", "p"),
    "y": ("n", "K"),
    "w": ("n",),
    "coef": ("p", "K"),
    "X_new": ("m", "p"),
    "y_new": ("m", "K"),
    "lam": (),
    "step": (),
    "folds": ("n",),
}
RANGES = ("count", "number")
MAX_BOUND = 1e6
_WORDS = {"true": True, "false": False, "null": None, "none": None}


@dataclass(frozen=True)
class Parameter:
    """One argument of the student's function."""

    kind: str
    name: str
    """Its kind, numbered from the second of that kind on."""
    low: float = -math.inf
    high: float = math.inf
    value: Any = None
    """What is always passed, if the kind is ``value``."""


def parse(listed: Sequence[Any]) -> list[Parameter]:
    """Read a task's ``arguments``. Raises InputError.

    >>> [each.name for each in parse(["y", "y", {"count": ["0", "3"]}])]
    ['y', 'y2', 'count']
    """
    seen, parameters = Counter[str](), []
    for item in listed:
        if isinstance(item, dict) and len(item) != 1:
            raise InputError("an argument is one kind, such as X or {count: [0, 30]}")
        kind, detail = next(iter(item.items())) if isinstance(item, dict) else (item, None)
        if not isinstance(kind, str) or kind not in (*AXES, *RANGES, "value"):
            raise unknown("kind of argument", kind, (*AXES, *RANGES, "value"))
        if (kind in AXES) != (detail is None):
            form = {"value": "{value: 3}"}.get(kind, f"{{{kind}: [low, high]}}")
            raise InputError(f"write {kind} as {kind if kind in AXES else form}")
        seen[kind] += 1
        name = kind + (str(seen[kind]) if seen[kind] > 1 else "")
        if kind in RANGES:
            parameters.append(Parameter(kind, name, *_bounds(kind, detail)))
        else:
            parameters.append(Parameter(kind, name, value=_literal(detail)))
    if not seen.keys() - {"count", "folds", "value"}:
        raise InputError("at least one argument must hold real numbers, such as X, y or a number")
    if seen["X"] > 1:
        raise InputError("a second design is X_new, and its response is y_new")
    return parameters


def _bounds(kind: str, given: Any) -> tuple[float, float]:
    bounds = _literal(given)
    numbers = (int,) if kind == "count" else (int, float)
    if not (isinstance(bounds, list) and len(bounds) == 2 and {*map(type, bounds)} <= {*numbers}):
        raise InputError(f"{kind} takes [low, high], two {'whole ' * (kind == 'count')}numbers")
    if not -MAX_BOUND <= bounds[0] <= bounds[1] <= MAX_BOUND:
        raise InputError(f"{kind} needs low ≤ high, both within ±{MAX_BOUND:,.0f}")
    return bounds[0], bounds[1]


def _literal(given: Any) -> Any:
    """Give YAML's text its usual meaning.

    >>> _literal(["3", "1e-2", "True", "null", "mean"])
    [3, 0.01, True, None, 'mean']
    """
    if isinstance(given, list):
        return [_literal(item) for item in given]
    if isinstance(given, dict):
        raise InputError("a value is a number, a list, a word, true, false or null")
    if not isinstance(given, str):
        return given
    for number in (int, float):
        try:
            return number(given) if math.isfinite(float(given)) else given
        except ValueError:
            continue
    return _WORDS.get(given.lower(), given)


def varying(parameters: Sequence[Parameter]) -> tuple[Argument, ...]:
    """Return a problem's arguments. Real data come first, since retrials perturb the first."""
    present = {axis for each in parameters for axis in AXES.get(each.kind, ())}
    rows = next((axis for axis in "nmp" if axis in present), "n")
    arguments = [
        Argument(
            each.name,
            tuple("n" if axis == rows else axis for axis in AXES.get(each.kind, ())),
            whole=each.kind in ("count", "folds"),
            penalty=each.kind == "lam",
        )
        for each in parameters
        if each.kind != "value"
    ]
    return tuple(sorted(arguments, key=lambda each: (each.whole, each.name != "X", not each.axes)))


def drawn(
    parameters: Sequence[Parameter], first_fold: int, draw: Draw, data: Mapping[str, Any]
) -> dict[str, Any]:
    """Draw each argument, to go with the deck's ``X``, ``y`` and ``w``."""
    X, y = data["X"], data["y"]
    whole = not (np.any(X % 1) or np.any(y % 1))
    rows = draw.rng.integers(len(X), size=draw.pick(1, 2, 3, 5, X.shape[1], len(X)))

    def near(values: Floats) -> Floats:
        """Other numbers, of the same size."""
        if whole:
            return values + draw.whole(-2, 2, *values.shape)
        size: Floats = abs(values).mean(axis=0) + 0.01
        return values + size * draw.normal(*values.shape) / 2

    def coef() -> Floats:
        shape = (X.shape[1], *y.shape[1:])
        values = draw.whole(-3, 3, *shape) if whole else draw.normal(*shape)
        return draw.either(*[values] * 6, values * draw.whole(0, 1, *shape), np.zeros(shape))

    args: dict[str, Any] = {}
    for each in sorted(parameters, key=lambda each: each.kind == "step"):
        match each.kind:
            case "X" | "y" | "w" if each.name == each.kind:
                args[each.name] = data[each.kind]
            case "y" | "w":
                args[each.name] = near(y) if each.kind == "y" else abs(near(data["w"]))
            case "X_new" | "y_new":
                args[each.name] = near((X if each.kind == "X_new" else y)[rows])
            case "coef":
                args[each.name] = coef()
            case "lam":
                args[each.name] = draw.pick(0, 0.01, 0.1, 0.5, 1, 2, 10, draw.decades(-2, 1.5))
            case "step":
                longest = _longest_step(parameters, {**args, "X": X})
                args[each.name] = float(f"{longest * draw.pick(0.1, 0.25, 0.4):.2g}")
            case "folds":
                labels = np.arange(len(X)) % min(draw.between(2, 5), len(X)) + first_fold
                args[each.name] = draw.either(np.sort(labels), draw.rng.permutation(labels))
            case "count":
                inside = draw.between(int(each.low), int(each.high))
                args[each.name] = draw.pick(each.low, min(each.low + 1, each.high), *[inside] * 6)
            case "number":
                args[each.name] = _number(draw, each.low, each.high)
    return args


def _number(draw: Draw, low: float, high: float) -> float:
    """A range that spans several powers of ten is covered evenly in its logarithm."""
    if 0 < 100 * low <= high:
        inside = float(draw.decades(math.log10(low), math.log10(high)))
    else:
        inside = draw.rng.uniform(low, high)
    return float(np.clip(draw.pick(low, high, float(f"{inside:.1g}"), *[inside] * 7), low, high))


def _longest_step(parameters: Sequence[Parameter], args: Mapping[str, Any]) -> float:
    """Return ``1/L``, whether the loss is a sum or a mean, with or without ½ and an intercept."""
    X = args.get("X", np.zeros((1, 1)))
    weight = max(np.max(args.get("w", 1.0)), 1.0)
    penalty = sum(float(args[each.name]) for each in parameters if each.kind == "lam")
    return float(0.5 / (weight * (singular_values(X)[0] ** 2 + len(X)) + penalty))


def check(
    parameters: Sequence[Parameter], first_fold: int, args: Mapping[str, Any], worst: float
) -> None:
    """Raise InputError for arguments that the task does not promise to pose.

    The design, and what is left of it without any one fold, has ``κ`` of at most ``worst``.
    """
    designs = [args["X"]] if "X" in args else []
    for each in (each for each in parameters if each.kind != "value"):
        values = args[each.name]
        valid = values.size and np.isfinite(values).all()
        valid = valid and each.low <= values.min() and values.max() <= each.high
        if valid and each.kind in ("w", "lam"):
            valid = values.min() >= 0 and (each.kind == "lam" or values.any())
        elif valid and each.kind == "step":
            valid = 0 < values <= _longest_step(parameters, args)
        elif valid and each.kind == "folds":
            labels = np.unique(values)
            valid = len(labels) > 1 and np.array_equal(labels, first_fold + np.arange(len(labels)))
            designs += [args["X"][values != label] for label in labels if "X" in args]
        if not valid:
            raise InputError(f"{each.name} is outside the task's domain")
    for X in designs:
        if len(X) < max(2, X.shape[1]) or condition(singular_values(X)) > worst:
            raise InputError("the design is not well conditioned")
