"""A problem: the floats that a subject is given, and the options under which it is asked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import compress
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from ..oracle.errors import InputError, UndecidedError, unknown
from ..oracle.exact.numbers import Array
from ..oracle.rows.data import Intercept

if TYPE_CHECKING:
    from .exam import Exam
    from .method import Method


@dataclass(frozen=True)
class Options:
    """The variant of a method that a subject implements."""

    intercept: Intercept = "none"
    weights: bool = False
    outputs: Literal["one", "many"] = "one"
    positive: bool = False
    dtype: Literal["float64", "float32"] = "float64"

    def __post_init__(self) -> None:
        for name, annotation in Options.__annotations__.items():
            choices = get_args(annotation) or (False, True)
            if np.ndim(getattr(self, name)):
                raise InputError(f"{name} is an option here, not data: give {choices[-1]!r}")
            if getattr(self, name) not in choices:
                raise unknown(f"value of {name}", getattr(self, name), map(str, choices))

    @property
    def ones(self) -> int:
        """The number of columns that the intercept adds."""
        return int(self.intercept != "none")

    @property
    def slopes(self) -> slice:
        """Where the slopes stand among the coefficients."""
        return slice(int(self.intercept == "first"), -1 if self.intercept == "last" else None)

    def keywords(self, w: Any) -> dict[str, Any]:
        """Return these options as the oracle's functions take them, with the weights ``w``."""
        keywords = {"weights": w, "intercept": self.intercept, "positive": True}
        given = self.weights, self.ones, self.positive
        return dict(compress(keywords.items(), given))

    def changed(self) -> dict[str, Any]:
        """Return the options that differ from their defaults."""
        return {
            name: value for name, value in vars(self).items() if value != getattr(Options, name)
        }


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """One input to a method. ``problem["X"]`` is an argument; ``problem.exam`` judges answers.

    The arguments are rounded to the options' dtype once, here, so that the subject and the
    oracle get the same numbers. Those that the signature lacks are dropped.
    """

    method: "Method"
    options: Options
    args: Mapping[str, Any]
    order: Literal["C", "F"] = "C"
    """The memory layout of the arrays that the subject gets."""
    origin: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        args = {}
        for argument in self.method.signature(self.options):
            with np.errstate(over="ignore"):  # the oracle refuses what is not finite
                dtype = int if argument.whole else self.options.dtype
                values = np.array(self.args[argument.name], dtype)
            values = values if argument.whole else values.astype(np.float64)
            if argument.axes == ("n", "K") and self.options.outputs == "many":
                values = values.reshape(len(values), -1)
            values.flags.writeable = False
            args[argument.name] = values
        object.__setattr__(self, "args", args)

    def __getitem__(self, name: str) -> Array:
        values: Array = self.args[name]
        return values

    def replace(self, **changes: Any) -> "Problem":
        """Return this problem with other values for some arguments."""
        return Problem(self.method, self.options, {**self.args, **changes}, self.order, self.origin)

    def arguments(self) -> list[Any]:
        """Return fresh copies of the arguments, for ``fit(*problem.arguments())``."""
        return [
            np.array(values, self.options.dtype if values.dtype == float else int, order=self.order)
            if values.ndim
            else values.item()
            for values in self.args.values()
        ]

    @cached_property
    def exam(self) -> "Exam":
        """The exact answer, the problem's class and its budget. Raises InputError if invalid."""
        return _examine(self)

    @cached_property
    def examinable(self) -> bool:
        """Whether it is in the method's domain, and the oracle can decide its answer."""
        try:
            return bool(self.exam)
        except (InputError, UndecidedError):
            return False

    @cached_property
    def extents(self) -> dict[str, int]:
        """The length of each named axis: ``n`` rows, ``p`` columns, ``K`` outputs."""
        return {
            axis: length
            for argument in self.method.signature(self.options)
            for axis, length in zip(
                argument.axes_of(self[argument.name]), self[argument.name].shape, strict=False
            )
        }

    @property
    def iterative(self) -> bool:
        """Whether right code may iterate. A bound on the slopes makes it so for any method."""
        return self.method.iterative or self.options.positive

    @property
    def penalties(self) -> list[str]:
        """The names of the arguments that are penalties."""
        return [argument.name for argument in self.method.arguments if argument.penalty]

    def ask(self, reference: Callable[..., Any], *arguments: Any) -> Any:
        """Put the data and the options to another of the oracle's functions."""
        keywords = self.options.keywords(self.args.get("w"))
        return reference(self["X"], self["y"], *arguments, **keywords)

    @property
    def size(self) -> int:
        return sum(values.size for values in self.args.values())

    @cached_property
    def _identity(self) -> tuple[Any, ...]:
        contents = ((values.shape, values.tobytes()) for values in self.args.values())
        return (self.method, self.options, self.order, *contents)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Problem) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __repr__(self) -> str:
        shown = {**{name: a.tolist() for name, a in self.args.items()}, **self.options.changed()}
        fields = ", ".join(f"{name}={value!r}" for name, value in shown.items())
        return f"pose({self.method.name!r}, {fields})"


@lru_cache(maxsize=2048)
def _examine(problem: Problem) -> "Exam":
    return problem.method.exam(problem)
