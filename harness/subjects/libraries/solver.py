"""The record of a built-in subject.

An adapter is source text. The child runs that text and a finding's script quotes it, so what a
maintainer is shown is exactly what was judged.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ...properties import Method, Options
from ..languages import PYTHON, Language

Body: TypeAlias = Callable[[Options], list[str]]
"""Gives the lines of ``fit`` under some options. Its arguments have their usual names."""

EVERY_OPTION = ("intercept", "weights", "outputs")
FIRST = {"intercept": "first"}


@dataclass(frozen=True)
class Use:
    """One method that a solver implements."""

    method: str
    body: Body
    accepts: tuple[str, ...] = ()
    """The options that a user may change."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The options under which it is usually called."""
    tol: float | None = None
    """What it promises, if it iterates."""
    exclude: tuple[str, ...] = ()
    """Input that its own documentation rules out."""


@dataclass(frozen=True)
class Solver:
    name: str
    """Its library's name, a dot, and its own."""
    imports: str
    uses: tuple[Use, ...]
    """The first is the one that its bare name means."""
    package: str = ""
    """What to install, if that is not the library's name."""
    language: Language = PYTHON

    @property
    def library(self) -> str:
        return self.name.partition(".")[0]

    def source(self, use: Use, method: Method, options: Options) -> str:
        arguments = [argument.name for argument in method.signature(options)]
        return self.language.define(self.imports, arguments, method.returns, use.body(options))


def lines(*text: str) -> Body:
    """A body that is the same under any options."""
    return lambda _: list(text)


def with_ones(options: Options) -> list[str]:
    """The Python that gives ``X`` its column of ones."""
    columns = (
        "np.ones_like(X[:, 0]), X" if options.intercept == "first" else "X, np.ones_like(X[:, 0])"
    )
    return [f"X = np.column_stack([{columns}])"] * options.ones


def on_matrices(expression: str) -> Body:
    """A plain matrix solver, given its ones and its weights as a caller would."""
    weigh = ["X, y = (X.T * np.sqrt(w)).T, (y.T * np.sqrt(w)).T"]
    return lambda options: [*with_ones(options), *weigh * options.weights, f"return {expression}"]


def least_squares(expression: str, least_norm: bool = True) -> tuple[Use, ...]:
    """The uses of a matrix solver. Given ones as a column, it would count them in a least norm."""
    body = on_matrices(expression)
    uses = Use("ols", body, EVERY_OPTION), Use("wls", body, EVERY_OPTION)
    return (*uses, Use("min-norm", body, ("weights", "outputs"))) if least_norm else uses


def estimator(construct: str, X: str = "X") -> Body:
    """A scikit-learn-style estimator.

    In ``construct``, ``{intercept}`` and ``{positive}`` become True or False, and ``{n}`` the
    number of rows or the sum of the weights.
    """

    def body(options: Options) -> list[str]:
        n = "w.sum()" if options.weights else "len(y)"
        model = construct.format(intercept=bool(options.ones), positive=options.positive, n=n)
        fitted = f"model = {model}.fit({X}, y{', sample_weight=w' * options.weights})"
        many = options.outputs == "many"
        parts = [
            "model.intercept_",
            "model.coef_.T.reshape(X.shape[1], -1)" if many else "model.coef_",
        ]
        if not options.ones:
            return [fitted, f"return {parts[1]}"]
        ordered = ", ".join(parts if options.intercept == "first" else parts[::-1])
        return [
            fitted,
            f"return np.vstack([{ordered}])" if many else f"return np.append({ordered})",
        ]

    return body
