"""The families that every method of ``X`` and ``y`` starts from, with their quotas."""

from collections.abc import Callable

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


def weighted(options: Options) -> bool:
    return options.weights


def with_intercept(options: Options) -> bool:
    return bool(options.ones)


def without_intercept(options: Options) -> bool:
    return not options.ones


_O, _H, _D, _S = Class.ORDINARY, Class.HARD, Class.DEGENERATE, Class.SCALED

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
    family("small spread", _H, 14, d.offsets(large=False)),
    family("tall, small spread", _H, 8, d.offsets(large=False, rows=(200, 2500))),
    family("extreme X", _H, 14, d.extreme_scale),
    family("extreme y", _H, 10, d.general, c.extreme_response),
    family("extreme X and y", _H, 6, d.extreme_scale, c.extreme_response),
    family("zero y", _H, 2, d.general, c.zero_response),
    family("one row", _H, 2, d.one_row, when=without_intercept),
    family("extreme weights", _H, 18, d.general, weights=c.extreme_weights, when=weighted),
    family("dummy trap", _D, 70, d.dummy_trap),
    family("dependent column", _D, 20, d.dependent_column),
    family("constant beside the intercept", _D, 6, d.constant_column, when=with_intercept),
    family("wide", _D, 12, d.wide),
    family("few distinct rows", _D, 4, d.few_distinct_rows),
    family("dependent to rounding", _D, 12, d.dependent_to_rounding),
    family("too few weights", _D, 6, d.general, weights=c.too_few_weights, when=weighted),
    family("units far apart", _S, 10, d.mixed_units(11, 16)),
    family("far offsets", _S, 6, d.offsets(large=True, rows=(20, 1000)), when=with_intercept),
    family("timestamps", _S, 4, d.timestamps),
)
