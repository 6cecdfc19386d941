"""Checks the record that leaves the oracle, field by field, against the caller's question.

An audit has a method ``check_NAME`` for each public field. For a ``Value`` it is given the
entries: fractions once, or balls at each precision that is asked for. Balls are refused if they
are proved to miss an identity, so an error that a rounding could show does not get out.
"""

from collections.abc import Callable
from functools import cached_property, partial, wraps
from types import MethodType
from typing import Any, ClassVar
from weakref import WeakSet, ref

import numpy as np
from flint import arb, ctx, fmpq, fmpq_mat

from ..exact.numbers import Array, array, matrix, rational, rationals
from ..exact.values import Deferred, Enclosed, Rational, Value, elementwise
from . import require, same
from .gram import check_gram
from .matrices import PRIME, as_array, is_exact, rank, rank_of_floats, times
from .nearest import Nearest

WORKINGS = frozenset({"data", "terms", "halved", "choices", "searches", "spectrum"})
"""What a record keeps of its question and its search. These claim nothing."""
BITS = 256
"""The precision at which fractions are set beside irrational numbers."""
PRECISIONS = (128, 512, 2048, 8192, 32768)
"""Those at which a claim about enclosures is tried, before it is refused."""
_FEW = 512
_SUMMED = WeakSet[Any]()
_NOT_NUMBERS = {"X", "y", "w", "weights", "intercept", "positive", "optimum", "groups"}


class _Released(dict[str, Any]):
    """The checked fields of one record."""


class Audit:
    """Stands between one record and its reader. ``given`` is the arguments of the call."""

    defaults: ClassVar[dict[str, Any]] = {}
    default_intercept = "none"
    _in_balls = False

    def __init__(self, answer: Any, given: dict[str, Any]) -> None:
        self.answer = object.__new__(type(answer))
        vars(self.answer).update(vars(answer))
        self.intercept = given.get("intercept", self.default_intercept)
        self.positive = bool(given.get("positive"))
        self.weighted = given.get("w", given.get("weights")) is not None
        self.given = self.defaults | {
            name: exactly(value)
            for name, value in given.items()
            if name not in _NOT_NUMBERS and value is not None
        }
        self.guard(answer)
        for name in given.keys() & {"X", "y"}:
            _check_copy(given[name], getattr(self.data, name.upper()))
        if isinstance(y := given.get("y"), np.ndarray):
            require(self.data.many == (y.ndim == 2), "the outputs have the caller's shape")

    def guard(self, answer: Any) -> None:
        """Let nothing be read from a record but through this audit.

        A field that waits to be checked holds its audit. So the record, not the audit, owns what is
        released, and the audit works on a copy: with no cycle, large data are freed at once.
        """
        object.__setattr__(answer, "_audit", self)
        object.__setattr__(answer, "_released", released := _Released())
        self._released, self._orphans = ref(released), _Released()

    @property
    def released(self) -> dict[str, Any]:
        return self._orphans if (owned := self._released()) is None else owned

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_released": type(None), "_orphans": _Released()}

    def release(self, name: str) -> Any:
        """Return a field, or a method, that is checked."""
        if name not in self.released:
            value, check = self.raw(name), getattr(self, f"check_{name}", None)
            require(check, f"{name} has a checker")
            if isinstance(value, Deferred) and not value.bounds:
                require(value.shape == self.shape_of(name), "a value that waits has its shape")
            if isinstance(value, MethodType):
                value = wraps(value)(partial(self._call, value, check))
            else:
                value = self.admit(value, check)
            self.released[name] = value
        return self.released[name]

    def admit(self, value: Any, check: Any, *arguments: Any) -> Any:
        """Check a value, or arrange for its entries to be checked when they are found."""

        def checked(entries: Array, in_balls: bool) -> Array:
            require(entries.shape == value.shape, "a value has the shape that it declares")
            before, self._in_balls = self._in_balls, in_balls
            try:
                check(entries, *arguments)
            finally:
                self._in_balls = before
            return entries

        if isinstance(value, Enclosed):
            return _Balls(value, lambda balls: checked(balls, in_balls=ctx.prec <= BITS))
        with ctx.workprec(BITS):
            if isinstance(value, Deferred):
                if value.bounds:
                    checked(_hull(value), in_balls=True)
                return Deferred(
                    value.shape,
                    lambda: self.admit(value._find(), partial(checked, in_balls=False)),
                    value.bounds,
                    value._nearest and (lambda: self.admit_floats(value._floats)),
                )
            if isinstance(value, Rational):
                checked(value.entries(), in_balls=False)
                return value
        if isinstance(value, np.ndarray | fmpq | arb):
            require(not is_exact(np.asarray(value)), "fractions leave as a Value")
        return check(value, *arguments) or value  # a tuple's check admits its members

    def shape_of(self, name: str) -> tuple[int, ...]:
        """Return the shape of a field that may leave before anything else is known of it."""
        each = self.data.Y.shape[1:] if self.data.many else ()
        return each if name == "rss" else (self.q, *each)

    def admit_floats(self, proof: Any) -> Nearest | None:
        """Floats are used in the place of fractions only where an audit provides for it."""
        return None

    def _call(self, method: Callable[..., Any], check: Any, *args: Any, **keywords: Any) -> Any:
        value = method(*args, **keywords)
        return self.admit(value, check, *map(exactly, [*args, *keywords.values()]))

    def adopt(self, record: Any, kind: type["Audit"], **given: Any) -> None:
        """See that a record within this one is audited as the answer to the same data."""
        require(record.data is self.data, "both fits are to the same data")
        old = getattr(record, "_audit", None)
        released = old.released if old else {}
        new = kind(record, self.options | given)
        if type(old) is kind and (old.positive, old.given) == (new.positive, new.given):
            new.released.update(released)

    @property
    def options(self) -> dict[str, Any]:
        return {"intercept": self.intercept, "positive": self.positive, "w": self.data.weights}

    def raw(self, name: str) -> Any:
        """Return a field with no check, for a checker that proves several at once."""
        return object.__getattribute__(self.answer, name)

    def get(self, name: str) -> Any:
        """Return a checked field, or its entries. Beside balls, bounds serve for fractions."""
        value = self.release(name)
        if self._in_balls and isinstance(value, Deferred) and value.bounds:
            hull = _hull(value)
            if not any(0 in ball for ball in hull.flat):
                return hull
        return value.entries(ctx.prec) if isinstance(value, Value) else value

    def source(self) -> Any:
        """Return the record that holds the data."""
        return self.answer

    @cached_property
    def data(self) -> Any:
        """The data as they were read. Only ``X``, ``Y``, the weights and ``many`` are trusted."""
        data = self.source().data
        options = data.intercept, data.weights is not None
        require(options == (self.intercept, self.weighted), "the options are the caller's")
        return data

    @cached_property
    def w(self) -> Array:
        if self.weighted:
            return rationals(np.asarray(self.data.weights))
        return np.full(self.n_rows, fmpq(1))

    @property
    def n_rows(self) -> int:
        return len(self.data.X)

    @cached_property
    def n(self) -> int:
        """The number of rows of positive weight."""
        return int(np.count_nonzero(self.data.weights)) if self.weighted else self.n_rows

    @cached_property
    def p(self) -> int:
        return int(self.data.X.shape[1])

    @cached_property
    def q(self) -> int:
        return self.p + len(self.ones)

    @cached_property
    def ones(self) -> list[int]:
        """The place of the intercept, if there is one."""
        return {"none": [], "first": [0], "last": [self.p]}[self.intercept]

    @cached_property
    def slopes(self) -> slice:
        return slice(1, self.q) if self.intercept == "first" else slice(0, self.p)

    @cached_property
    def gram(self) -> Array:
        """The weighted Gram matrix of the design and then the outputs."""
        data = self.data
        gram: Array = data.gram
        if isinstance(data.X, np.ndarray) and data not in _SUMMED:
            _check_sums(self.with_ones(data.X), data.Y, data.weights, gram)
            _SUMMED.add(data)
        return gram

    @cached_property
    def centred(self) -> tuple[Array, Array, Array]:
        """``XᵀWX``, ``XᵀWY`` and ``YᵀWY`` once the intercept is eliminated."""
        rest, q = self.gram, self.q
        for i in self.ones:
            rest = rest - np.outer(rest[i], rest[i] / rest[i, i])
        return rest[self.slopes, self.slopes], rest[self.slopes, q:], rest[q:, q:]

    @cached_property
    def by_rows(self) -> bool:
        """Whether the rows are at hand, and the solver has done without the Gram matrix."""
        return "gram_matrix" not in vars(self.data) and isinstance(self.data.X, np.ndarray)

    @cached_property
    def counted(self) -> Array:
        """The rows of positive weight."""
        return np.flatnonzero(self.data.weights) if self.weighted else np.arange(self.n_rows)

    @cached_property
    def span(self) -> Array:
        """Rows that span those of the design."""
        if self.by_rows:
            first = self.design(self.data.X[self.counted[: self.q + 2]])
            if len(first) == self.n or rank(first) == self.q:
                return first
        return self.gram[: self.q, : self.q]

    @cached_property
    def design_rank(self) -> int:
        if self.by_rows and self.data.X.dtype == float:
            first = self.with_ones(self.data.X[self.counted[: self.q + 2]])
            if (found := rank_of_floats(first)) == min(self.n, self.q):
                return found
        return rank(self.span)

    def design(self, X: Array) -> Array:
        """Return rows of predictors as fractions, with the intercept's ones."""
        return rationals(self.with_ones(np.asarray(X)))

    def with_ones(self, X: Array) -> Array:
        if not self.ones:
            return X
        design = np.full((len(X), self.q), fmpq(1) if X.dtype == object else 1.0)
        design[:, self.slopes] = X
        return design

    def outputs(self, values: Array, *shape: int) -> Array:
        """Require this shape for each output. Return the values with an axis for the outputs."""
        count = self.data.Y.shape[1]
        due = (*shape, count) if self.data.many else shape
        require(np.shape(values) == due, f"the shape is {due}")
        return values.reshape(*shape, count)

    def coef(self) -> Array:
        return self.outputs(self.get("coef"), self.q)

    def slopes_of(self, coef: Array) -> Array:
        """Accept the intercept as the best for these slopes, and return those."""
        coef = self.outputs(coef, self.q)
        for i in self.ones:
            same(self.gram[i, : self.q] @ coef, self.gram[i, self.q :], "Σwr = 0")
        return coef[self.slopes]

    def check_rank(self, value: int) -> None:
        same(value, self.design_rank, "the rank is that of the design")

    def check_basis(self, basis: tuple[int, ...]) -> None:
        require(basis == tuple(j for j in range(self.q) if j in basis), "a basis is columns")
        require(len(basis) == self.design_rank, "a basis has the rank for its length")
        if len(basis) < self.q:
            require(
                rank(self.span.take(basis, 1)) == len(basis), "the basis columns are independent"
            )


class Fit(Audit):
    """What follows from ``coef`` in the same way for every method."""

    def check_rss(self, rss: Array) -> None:
        coef = self.coef()
        ends = np.vstack([coef, -np.eye(coef.shape[1], dtype=object)])
        same(self.outputs(rss), (ends * times(self.gram, ends)).sum(axis=0), "RSS = rᵀWr")

    def penalty(self, sizes: Array) -> Any:
        """Return the slope of a convex penalty at these sizes of the slopes."""
        return 0 * sizes

    def admit_floats(self, proof: Any) -> Nearest | None:
        """``proofs.nearest`` has proved them. See that it was for the caller's problem."""
        if not isinstance(proof, Nearest):
            return None
        data, table, penalty = self.data, proof.table, proof.penalty
        w: Any = data.weights * table.weight_scale if self.weighted else None
        require(
            len(proof.coef) == self.q
            and np.array_equal(table.columns[self.slopes], data.X.T)
            and np.array_equal(table.columns[self.q :], data.Y.T)
            and all((table.columns[i] == 1).all() for i in self.ones)
            and (w is None if table.weights is None else np.array_equal(table.weights, w)),
            "the floats are proved for these data",
        )
        sizes = np.ones((self.p, data.Y.shape[1]), object)
        if penalty is None:
            posed = not (self.positive or self.penalty(sizes).any())
        else:
            posed = (
                (self.penalty(0 * sizes) == penalty.l1).all()
                and (self.penalty(sizes) == penalty.l1 + penalty.l2).all()
                and penalty.positive == self.positive
                and np.flatnonzero(~penalty.slopes).tolist() == self.ones
            )
        require(posed, "the floats are proved for this penalty")
        return proof

    def check_fitted(self, fitted: Array) -> None:
        same(self.outputs(fitted, self.n_rows), self._fitted(), "ŷ = Xb")

    def check_residuals(self, residuals: Array) -> None:
        due = rationals(np.asarray(self.data.Y)) - self._fitted()
        same(self.outputs(residuals, self.n_rows), due, "r = y − Xb")

    def check_predict(self, values: Array, X: Array) -> None:
        due, shape = times(self.new_rows(X), self.coef()), self.row_shape(np.asarray(X))
        same(self.outputs(values, *shape), due if shape else due[0], "a prediction is x₀ᵀb")

    def row_shape(self, X: Array) -> tuple[int, ...]:
        return X.shape[:-1]

    def new_rows(self, X: Array) -> Array:
        return self.design(np.atleast_2d(X))

    def _fitted(self) -> Array:
        return times(self.design(self.data.X), self.coef())


def exactly(argument: Any) -> Any:
    """Read a number as a fraction, or an array as a copy that its owner cannot change."""
    if isinstance(argument, int | float | fmpq):
        return rational(argument)
    return rationals(array("an argument", argument)).copy()[()]


def _hull(value: Deferred) -> Array:
    require(all(np.shape(end) == value.shape for end in value.bounds), "bounds have its shape")
    return np.asarray(np.frompyfunc(lambda a, b: arb(a).union(b), 2, 1)(*value.bounds), object)


def _check_copy(given: Any, read: Array) -> None:
    """Compare some rows of an array of floats with the data. Other input is taken as read."""
    if type(given) is np.ndarray and given.dtype == float and isinstance(read, np.ndarray):
        rows = slice(None, None, -1 - len(given) // 64)
        alike = len(given) == len(read) and given.size == read.size and read.dtype == float
        require(
            alike and (given[rows].ravel() == read[rows].ravel()).all(), "the data are the caller's"
        )


def _check_sums(design: Array, Y: Array, weights: Array | None, gram: Array) -> None:
    """Freivalds' test of ``gram`` against the rows. On many floats BLAS has already had it."""
    if any(part.dtype == object for part in (design, Y, Y if weights is None else weights)):
        rows = matrix(np.hstack([rationals(design), rationals(Y)]))
        probe = fmpq_mat([[pow(3, 99 + j, PRIME)] for j in range(rows.ncols())])
        image = as_array(rows * probe) * (1 if weights is None else rationals(weights)[:, None])
        require(rows.transpose() * matrix(image) == matrix(gram) * probe, "the Gram matrix is AᵀWA")
    elif design.size <= _FEW:
        check_gram(np.hstack([design, Y]).T, weights, matrix(gram))


class _Balls(Enclosed):
    """An enclosure that is checked at each precision. Its shape too waits for a check."""

    def __init__(self, value: Enclosed, checked: Callable[[Array], Array]) -> None:
        self._value, self._known = value, {}
        self._enclose = lambda: checked(value.entries(ctx.prec))

    @cached_property
    def shape(self) -> tuple[int, ...]:  # type: ignore[override]
        return self.entries(next(iter(self._known), 128)).shape

    def _symbolic(self) -> Array:
        """Accept closed forms that lie in the balls, to 30 digits or all that SymPy can find."""
        expressions = np.asarray(self._value, object)
        with ctx.workprec(BITS):
            floats = elementwise(lambda expression: expression.evalf(33), expressions)
            near = elementwise(
                lambda x: rational(x) * arb(1, 2.0 ** (8 - getattr(x, "_prec", 0))), floats
            )
            same(near, self.entries(BITS), "a closed form lies in its enclosure")
        return expressions
