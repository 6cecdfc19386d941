"""The families that every method of ``X`` and ``y`` starts from, with their quotas."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from ..problem import Options
from ..standards import Class
from . import companions as c
from . import designs as d
from .family import Companion, Design, Family


def family(
    name: str,
    target: Class,
    quota: int,
    design: Design,
    response: Companion | None = None,
    weights: Companion = c.everyday_weights,
    when: Callable[[Options], object] = lambda _: True,
) -> Family:
    """Build a family, with the usual response for its class unless it has its own."""
    usual = c.quiet_response if target in (Class.HARD, Class.SCALED) else c.everyday_response
    return Family(name, target, quota, design, response or usual, weights, when)


def thinned(families: Iterable[Family], share: float) -> tuple[Family, ...]:
    """Return the families with a share of their quotas, for a method whose oracle is costly."""
    return tuple(replace(f, quota=math.ceil(f.quota * share)) for f in families)


def without(families: Iterable[Family], *left_out: str | Class) -> tuple[Family, ...]:
    """Leave out the families of some names or classes."""
    return tuple(f for f in families if f.name not in left_out and f.target not in left_out)


def several_outputs(options: Options) -> bool:
    return options.outputs == "many"


def weighted(options: Options) -> bool:
    return options.weights


def positive(options: Options) -> bool:
    return options.positive


def with_intercept(options: Options) -> bool:
    return bool(options.ones)


def without_intercept(options: Options) -> bool:
    return not options.ones


_O, _H, _D, _S = Class.ORDINARY, Class.HARD, Class.DEGENERATE, Class.SCALED

_UNLIKE = c.one_of(c.everyday_response, c.constant_response, c.offset_response)

FAMILIES = (
    family("general", _O, 70, d.general),
    family("one column", _O, 25, d.sized((2, 30), (1, 1))),
    family("square", _O, 30, d.spare_rows(0)),
    family("one spare row", _O, 15, d.spare_rows(1)),
    family("small integers", _O, 50, d.small_integers),
    family("0/1 columns", _O, 20, d.binary),
    family("dummies", _O, 15, d.dummies),
    family("factorial", _O, 12, d.factorial),
    family("orthonormal", _O, 12, d.orthonormal),
    family("triangular", _O, 25, d.triangular),
    family("symmetric", _O, 6, d.symmetric),
    family("sparse", _O, 16, d.sparse),
    family("repeated rows", _O, 20, d.repeated_rows),
    family("constant column", _O, 16, d.constant_column, when=without_intercept),
    family("inexact constant", _O, 4, d.inexact_constant, when=without_intercept),
    family("one sign", _O, 6, d.one_sign),
    family("tall, sparse counts", _O, 4, d.counts),
    family("uncentred", _O, 10, d.uncentred),
    family("unlike units", _O, 8, d.mixed_units(1.5, 2.8)),
    family("outlying row", _O, 10, d.outliers),
    family("trend", _O, 12, d.trend),
    family("correlated", _O, 20, d.correlated),
    family("moderate condition", _O, 20, d.conditioned(0.3, 0.8)),
    family("condition at the limit", _O, 15, d.conditioned(0.85, 1), c.quiet_response),
    family("small X", _O, 12, d.magnitude(-2.7, -1.5)),
    family("large X", _O, 12, d.magnitude(2, 3)),
    family("small y", _O, 8, d.general, c.response_of_size(-3, -2.3)),
    family("large y", _O, 8, d.general, c.response_of_size(2.3, 3)),
    family("small X and y", _O, 6, d.magnitude(-2.7, -1.5), c.response_of_size(-3, -2.3)),
    family("small X, large y", _O, 4, d.magnitude(-2.7, -1.5), c.response_of_size(2.3, 3)),
    family("large X, small y", _O, 4, d.magnitude(2, 3), c.response_of_size(-3, -2.3)),
    family("exact fit", _O, 12, d.small_integers, c.exact_fit),
    family("constant y", _O, 8, d.general, c.constant_response),
    family("unrelated y", _O, 6, d.general, c.unrelated_response),
    family("outlying y", _O, 8, d.general, c.wild_response),
    family("uncentred y", _O, 6, d.general, c.offset_response),
    family("y among the columns", _O, 6, d.general, c.copied_response),
    family("unlike outputs", _O, 10, d.general, _UNLIKE, when=several_outputs),
    family("large weights", _O, 5, d.general, weights=c.weights_of_size(2, 5), when=weighted),
    family("small weights", _O, 5, d.general, weights=c.weights_of_size(-4, -2), when=weighted),
    family("outlier left out", _O, 5, d.outliers, None, c.without_the_longest_row, weighted),
    family("zero weights", _O, 20, d.general, weights=c.zero_weights, when=weighted),
    family("hundreds of rows", _O, 14, d.sized((50, 600), (1, 6))),
    family("thousands of rows", _O, 4, d.sized((1025, 2500), (1, 4))),
    family("five thousand rows", _O, 1, d.sized((5001, 5500), (1, 2))),
    family("a dozen columns", _O, 4, d.sized((25, 80), (7, 20))),
    family("dozens of columns", _O, 1, d.sized((70, 120), (33, 55))),
    family("ill conditioned", _H, 40, d.ill_conditioned),
    family("tall, ill conditioned", _H, 6, d.tall_ill_conditioned),
    family("nearly collinear", _H, 14, d.nearly_collinear),
    family("Läuchli", _H, 5, d.lauchli),
    family("powers", _H, 8, d.powers),
    family("mixed units", _H, 24, d.mixed_units(4, 11)),
    family("tall, mixed units", _H, 8, d.mixed_units(6, 11, rows=(200, 2500))),
    family("large offsets", _H, 8, d.offsets(large=True)),
    family("tall, large offsets", _H, 4, d.offsets(large=True, rows=(200, 1000))),
    family("small spread", _H, 14, d.offsets(large=False)),
    family("tall, small spread", _H, 8, d.offsets(large=False, rows=(200, 2500))),
    family("extreme X", _H, 14, d.extreme_scale),
    family("extreme y", _H, 10, d.general, c.extreme_response),
    family("extreme X and y", _H, 6, d.extreme_scale, c.extreme_response),
    family("zero y", _H, 2, d.general, c.zero_response),
    family("one row", _H, 2, d.one_row, when=without_intercept),
    family("extreme weights", _H, 18, d.general, weights=c.extreme_weights, when=weighted),
    family("huge weights", _H, 8, d.general, weights=c.weights_of_size(8, 14), when=weighted),
    family("tiny weights", _H, 6, d.general, weights=c.weights_of_size(-14, -6), when=weighted),
    family("dummy trap", _D, 70, d.dummy_trap),
    family("dummy trap, even weights", _D, 30, d.dummy_trap, None, c.equal_weights(1, 2), weighted),
    family("dependent column", _D, 20, d.dependent_column),
    family("constant beside the intercept", _D, 6, d.constant_column, when=with_intercept),
    family("wide", _D, 12, d.wide),
    family("very wide", _D, 3, d.very_wide),
    family("one wide row", _D, 2, d.one_wide_row),
    family("repeated columns", _D, 10, d.repeated_columns),
    family("low rank", _D, 8, d.low_rank),
    family("featureless", _D, 3, d.featureless),
    family("inexact constant beside the intercept", _D, 6, d.inexact_constant, when=with_intercept),
    family("few distinct rows", _D, 4, d.few_distinct_rows),
    family("dependent to rounding", _D, 12, d.dependent_to_rounding),
    family("too few weights", _D, 6, d.general, weights=c.too_few_weights, when=weighted),
    family("units far apart", _S, 10, d.mixed_units(11, 16)),
    family("far offsets", _S, 6, d.offsets(large=True, rows=(20, 1000)), when=with_intercept),
    family("timestamps", _S, 4, d.timestamps),
)
