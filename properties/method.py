"""The record that says everything lsqcert knows about one method."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..oracle.errors import InputError, unknown
from ..oracle.exact.numbers import Array
from .problem import Options, Problem

if TYPE_CHECKING:
    from .deck.family import Draw, Family
    from .exam import Exam
    from .laws.law import Law
    from .mistakes import Mistake
    from .standards import Stability


@dataclass(frozen=True)
class Argument:
    """An argument of a subject. Its named axes let a problem be cut down by rows or columns."""

    name: str
    axes: tuple[str, ...] = ()
    whole: bool = False
    penalty: bool = False
    """Whether ``--penalty-scale`` applies to it."""
    optional: str = "K"
    """The axis that it may lack."""

    def axes_of(self, values: Array) -> tuple[str, ...]:
        if values.ndim == len(self.axes):
            return self.axes
        return tuple(axis for axis in self.axes if axis != self.optional)


DESIGN = Argument("X", ("n", "p"))
RESPONSE = Argument("y", ("n", "K"))
WEIGHTS = Argument("w", ("n",))


@dataclass(frozen=True, eq=False, repr=False)
class Method:
    """A method. The command line, the engine and the docs all read these records."""

    name: str
    summary: str
    arguments: tuple[Argument, ...]
    """The subject's arguments in order, without the weights."""
    returns: tuple[str, ...]
    """The fields of the oracle's answer that a subject returns, in order."""
    reference: Callable[..., Any]
    """The oracle's function. It takes the arguments, and the options as keywords."""
    exam: Callable[[Problem], "Exam"]
    families: tuple["Family", ...]
    laws: tuple["Law", ...]
    """In the order in which they are tried as the explanation of a counterexample."""
    mistakes: tuple["Mistake", ...]
    accepts: tuple[str, ...] = ()
    """The options that apply, besides the dtype."""
    implies: Mapping[str, Any] = field(default_factory=dict)
    """Options that are always on."""
    borrows: tuple[str, ...] = ()
    """Other methods whose cases supply this one's arguments too."""
    stabilities: tuple["Stability", ...] = ("forward",)
    """Those that are defined, weakest first."""
    iterative: bool = False
    """Whether right code usually iterates, so that a miss may be a lack of convergence."""
    complete: Callable[["Draw", dict[str, Any]], Mapping[str, Any]] = lambda _, args: args
    """Turns a drawn ``X``, ``y`` and ``w`` into all the arguments, such as by adding a penalty."""

    def drawn(self, draw: "Draw", args: dict[str, Any], origin: str) -> Problem:
        """Pose a problem from drawn data. One in three is in Fortran order."""
        completed = self.complete(draw, args)
        return Problem(self, draw.options, completed, draw.pick("C", "C", "F"), origin)

    def options(self, **given: Any) -> Options:
        """Validate options for this method. One that is None takes its default."""
        for name in given.keys() - Options.__annotations__.keys():
            raise unknown("option", name, Options.__annotations__)
        chosen = Options(**{name: value for name, value in given.items() if value is not None})
        for name in chosen.changed().keys() - {"dtype", *self.accepts, *self.implies}:
            raise InputError(f"the option {name} does not apply to {self.name}")
        for name, value in self.implies.items():
            if given.get(name) not in (None, value):
                raise InputError(f"{self.name} always has {name} {value}")
        return Options(**{**chosen.changed(), **self.implies})

    def signature(self, options: Options) -> tuple[Argument, ...]:
        """Return the subject's arguments. The weights come straight after the data."""
        if not options.weights:
            return self.arguments
        return (*self.arguments[:2], WEIGHTS, *self.arguments[2:])

    def usage(self, options: Options) -> str:
        names = ", ".join(argument.name for argument in self.signature(options))
        return f"fit({names}) → {', '.join(self.returns)}"

    def solve(self, args: Mapping[str, Any], options: Options) -> Any:
        """Ask the oracle."""
        keywords = options.keywords(args.get("w"))
        return self.reference(*(args[argument.name] for argument in self.arguments), **keywords)

    def __repr__(self) -> str:
        return f"<method {self.name}>"
