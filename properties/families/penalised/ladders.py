"""The large and wide problems of ridge, the lasso and their variants."""

from ...core.recipe import Draw, Drawn
from ...generate.ladders import (
    COLUMNS,
    FINE_COLUMNS,
    OUTPUTS,
    ROWS,
    WIDTH,
    given,
    l1_penalty,
    l2_penalty,
    up_to,
)


def _ridge(draw: Draw, data: Drawn) -> Drawn:
    return {"lam": l2_penalty(draw, data)}


def _lasso(draw: Draw, data: Drawn) -> Drawn:
    """The arguments of all the variants. Each takes those that it has."""
    lam = l1_penalty(draw, data)
    return {"lam": lam, "lam2": lam / 2, "nu": 1.0, "lambdas": [4 * lam, lam]}


def _net(draw: Draw, data: Drawn) -> Drawn:
    return {"l1": l1_penalty(draw, data), "l2": l2_penalty(draw, data)}


RIDGE = given(_ridge, ROWS, FINE_COLUMNS, OUTPUTS, up_to(WIDTH, columns=1025))
ELASTIC_NET = given(_net, ROWS, COLUMNS, OUTPUTS, up_to(WIDTH, columns=257))
LASSO = given(_lasso, ROWS, COLUMNS, OUTPUTS, up_to(WIDTH, columns=1025))
ADAPTIVE_LASSO = given(_lasso, ROWS, up_to(COLUMNS, columns=33), OUTPUTS)
RELAXED_LASSO = given(_lasso, ROWS, COLUMNS, OUTPUTS, up_to(WIDTH, columns=257))
LASSO_GRID = given(_lasso, ROWS, COLUMNS, OUTPUTS, up_to(WIDTH, columns=257))
