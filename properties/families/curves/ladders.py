"""The large and wide problems of polynomials and linearised models."""

from dataclasses import replace

from ...generate.ladders import (
    OUTPUTS,
    ROWS,
    given,
    up_to,
)

_POINTS = replace(ROWS, shapes=tuple((rows, 1, outputs) for rows, _, outputs in ROWS.shapes[:-1]))
_OUTPUTS = replace(OUTPUTS, shapes=tuple((rows, 1, outputs) for rows, _, outputs in OUTPUTS.shapes))

POLYNOMIAL = given(lambda draw, data: {"degree": 2}, up_to(_POINTS, rows=10_007), _OUTPUTS)
LINEARISED = (
    replace(_POINTS, shapes=(*_POINTS.shapes[:3], (8193, 1, 1), (10_007, 1, 1)), levels=8, shift=2),
)
"""The shift makes every ``x`` and ``y`` positive, and few levels need few logarithms."""
