"""Polynomials and the five linearised models, and their known mistakes."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...oracle.exact.numbers import Floats
from ...oracle.families.curves import Curve
from ...oracle.families.curves import solve as curves
from ...oracle.families.curves.solve import Scale
from ..deck import abscissae as a
from ..deck import companions as c
from ..deck.abscissae import Abscissae
from ..deck.families import family, weighted
from ..deck.family import Companion, Design, Draw, Family
from ..exam import Exam, Result
from ..exams.curves import CurveExam, PolynomialExam, straighten
from ..laws import curves as laws
from ..laws import least_squares as carried
from ..least_squares_mistakes import HIDDEN_GUARDS
from ..method import RESPONSE, Argument, Method
from ..mistakes import Mistake, another_answer, squared_condition
from ..option_mistakes import WEIGHT_MISTAKES
from ..standards import Class

_POINTS = Argument("x", ("n",))
_O, _H, _D = Class.ORDINARY, Class.HARD, Class.DEGENERATE


@dataclass(frozen=True)
class _Shape:
    """What a model's families need to know of it. A design has ``x`` first and the ones last."""

    degrees: tuple[int, ...]
    x: Scale = "plain"
    y: Scale = "plain"

    def design(self, abscissae: Abscissae, spare: tuple[int, int] = (1, 25)) -> Design:
        def design(draw: Draw) -> Floats:
            degree = draw.pick(*self.degrees)
            x = _inside(abscissae(draw, max(2, degree + 1 + draw.between(*spare))), self.x)
            return np.column_stack([x**k for k in (*range(1, degree + 1), 0)] if degree else [x])

        return design

    def too_few_points(self, rows: tuple[int, int]) -> Design:
        def design(draw: Draw) -> Floats:
            X = self.design(draw.pick(a.whole, a.general), (0, 10))(draw)
            return X[np.arange(draw.between(*rows)) % max(1, X.shape[1] - 1)]

        return design

    def response(self, straight: Companion) -> Companion:
        """Draw on the scale on which the model is linear."""

        @np.errstate(all="ignore")
        def response(draw: Draw, X: Floats) -> Floats:
            v = straight(draw, np.column_stack([straighten(X[:, 0], self.x), X[:, 1:]]))
            if self.y == "log":
                return np.asarray(draw.pick(2, math.e) ** (v / max(1, abs(v).max() / 6)))
            return straighten(_inside(v, self.y), self.y)

        return response

    def families(self) -> Iterator[Family]:
        def of(name: str, class_: Class, quota: int, X: Design, y: Any = None, **more: Any) -> Any:
            usual = c.quiet_response if class_ is _H else c.everyday_response
            return family(name, class_, quota, X, self.response(y or usual), **more)

        def other_units(draw: Draw, X: Floats) -> Floats:
            factor = float(draw.severity(3, 18) ** draw.pick(-1, 1))
            return self.response(c.quiet_response)(draw, X) * factor

        general = self.design(a.general)
        yield of("general", _O, 110, general)
        yield of("grid", _O, 60, self.design(a.grid))
        yield of("small integers", _O, 70, self.design(a.whole))
        yield of("geometric", _O, 20, self.design(a.geometric))
        yield of("interpolation", _O, 40, self.design(a.general, (0, 0)))
        yield of("one spare point", _O, 25, self.design(a.whole, (1, 1)))
        yield of("outlying x", _O, 15, self.design(a.outlying))
        yield of("small or large x", _O, 30, self.design(a.small_or_large))
        yield of("small y", _O, 10, general, c.response_of_size(-2.5, -1.5))
        yield of("large y", _O, 10, general, c.response_of_size(1.5, 2.5))
        yield of("exact fit", _O, 20, self.design(a.whole), c.exact_fit)
        yield of("constant y", _O, 10, general, c.constant_response)
        yield of("outlying y", _O, 10, general, c.wild_response)
        yield of("zero weights", _O, 20, general, weights=c.zero_weights, when=weighted)
        yield of("hundreds of rows", _O, 8, self.design(a.general, (50, 600)))
        yield of("thousands of rows", _O, 2, self.design(a.general, (1025, 1500)))
        yield of("offsets", _H, 70, self.design(a.offset))
        yield of("tall, offsets", _H, 4, self.design(a.offset, (200, 1000)))
        yield of("extreme x", _H, 30, self.design(a.extreme))
        yield family("extreme y", _H, 16, general, other_units)
        yield of("extreme weights", _H, 16, general, weights=c.extreme_weights, when=weighted)
        yield of("too few distinct x", _D, 30, self.too_few_points((1, 12)))
        yield of("tall, too few distinct x", _D, 30, self.too_few_points((30, 300)))
        yield of("too few weights", _D, 6, general, weights=c.too_few_weights, when=weighted)

    def complete(self, draw: Draw, args: dict[str, Any]) -> Mapping[str, Any]:
        X, y = args["X"], _inside(args["y"], self.y)
        return {**args, "x": _inside(X[:, 0], self.x), "y": y, "degree": X.shape[1] - 1}


def _inside(values: Floats, scale: Scale) -> Floats:
    """Move values that are outside the domain of a scale into it."""
    if scale == "plain":
        return values
    return np.where(values == 0, 1.0, abs(values) if scale == "log" else values)


_POLYNOMIALS = _Shape((0, 1, 2, 2, 2, 3, 3, 4, 5))

POLYNOMIAL = Method(
    name="polynomial",
    summary="The polynomial of least squares, lowest power first",
    arguments=(_POINTS, RESPONSE, Argument("degree", whole=True)),
    returns=("coef",),
    reference=curves.polynomial,
    exam=PolynomialExam,
    families=(
        *_POLYNOMIALS.families(),
        family("high degree", _H, 30, _Shape((6, 7, 8, 10, 12)).design(a.grid)),
    ),
    laws=(
        laws.on_powers(carried.weighted_orthogonality),
        laws.on_powers(carried.normal_equations),
        laws.on_powers(carried.qr_equivalence),
        laws.on_powers(carried.hat_matrix),
        carried.linearity,
        laws.change_of_variable,
        laws.on_powers(carried.outputs_decouple),
    ),
    mistakes=(
        another_answer(
            "The highest power comes first, as in numpy.polyfit.",
            lambda exam: {"coef": exam.expected["coef"][::-1]},
        ),
        *WEIGHT_MISTAKES,
        *HIDDEN_GUARDS,
        squared_condition,
    ),
    accepts=("weights", "outputs"),
    stabilities=("forward", "normwise", "columnwise"),
    complete=_POLYNOMIALS.complete,
)


def _constants(text: str, change: Callable[[Floats, Floats], tuple[Any, Any]]) -> Mistake:
    def predict(exam: Exam) -> Result:
        return dict(zip("ab", change(exam.expected["a"], exam.expected["b"]), strict=True))

    return another_answer(text, predict)


def _linearised(
    reference: Callable[..., Curve], summary: str, x: Scale, y: Scale, *mistakes: Mistake
) -> Method:
    shape = _Shape((1,), x, y)
    return Method(
        name=reference.__name__.replace("_", "-"),
        summary=summary,
        arguments=(_POINTS, RESPONSE),
        returns=("a", "b"),
        reference=reference,
        exam=CurveExam,
        families=tuple(shape.families()),
        laws=(laws.straight_normal_equations, laws.curve_units, laws.curve_row_order),
        mistakes=(
            _constants("a and b are returned in the other order.", lambda a, b: (b, a)),
            *mistakes,
            *WEIGHT_MISTAKES,
            squared_condition,
        ),
        accepts=("weights",),
        complete=shape.complete,
    )


_LOG_A = _constants("It returns log a: the intercept lacks its exp.", lambda a, b: (np.log(a), b))
_MIXED_BASES = "The logarithms are to base 10, but are undone with exp."

METHODS = (
    POLYNOMIAL,
    _linearised(
        curves.power,
        "y = a·xᵇ, by fitting log y on log x",
        "log",
        "log",
        _LOG_A,
        _constants(_MIXED_BASES, lambda a, b: (np.exp(np.log10(a)), b)),
    ),
    _linearised(
        curves.exponential,
        "y = a·bˣ, by fitting log y on x",
        "plain",
        "log",
        _LOG_A,
        _constants("It returns log b: this is y = a·exp(bx).", lambda a, b: (a, np.log(b))),
        _constants("It returns the line, log a and log b.", lambda a, b: (np.log(a), np.log(b))),
        _constants(_MIXED_BASES, lambda a, b: (np.exp(np.log10(a)), np.exp(np.log10(b)))),
    ),
    _linearised(
        curves.logarithmic,
        "y = a + b·log x",
        "log",
        "plain",
        _constants("The logarithm is to base 10, not e.", lambda a, b: (a, b * np.log(10))),
        _constants("The logarithm is to base 2, not e.", lambda a, b: (a, b * np.log(2))),
    ),
    _linearised(curves.reciprocal_input, "y = a + b/x", "reciprocal", "plain"),
    _linearised(
        curves.reciprocal_response, "y = 1/(a + bx), by fitting 1/y on x", "plain", "reciprocal"
    ),
)
