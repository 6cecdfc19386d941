"""The large and wide problems of subset selection and stagewise regression."""

from dataclasses import replace

from ...core.recipe import Draw, Drawn
from ...generate.ladders import (
    COLUMNS,
    OUTPUTS,
    ROWS,
    WIDTH,
    given,
    up_to,
)


def _few(draw: Draw, data: Drawn) -> Drawn:
    return {"k": min(max(data["X"].shape[1] - 1, 1), 3), "steps": 8, "eps": 0.25}


def _most(draw: Draw, data: Drawn) -> Drawn:
    return {"k": max(data["X"].shape[1] - 3, 1)}


BEST_SUBSET = given(_few, ROWS, replace(OUTPUTS, shapes=((50, 5, 9), (50, 5, 21))))
FORWARD_STEPWISE = given(
    _few, ROWS, up_to(COLUMNS, columns=129), OUTPUTS, up_to(WIDTH, columns=257)
)
BACKWARD_STEPWISE = given(_most, ROWS, up_to(COLUMNS, columns=33), OUTPUTS)
STEPWISE = (ROWS, up_to(COLUMNS, columns=33), OUTPUTS)
FORWARD_STAGEWISE = given(
    _few, ROWS, up_to(COLUMNS, columns=129), OUTPUTS, up_to(WIDTH, columns=257)
)
INCREMENTAL_STAGEWISE = FORWARD_STAGEWISE
