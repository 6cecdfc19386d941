"""``--penalty-scale F``: the subject's penalty times ``F`` is ours."""

import re

from ...oracle.errors import InputError
from .problem import Problem

_TERM = re.compile(r"(\d{1,15}(?:\.\d{0,15})?(?:e[+-]?\d{1,2})?|\.\d{1,15})?\*?([nw])?")


class PenaltyScale:
    """A number, ``n`` (the rows) or ``w`` (the sum of the weights), as in ``2n`` or ``1/n``."""

    def __init__(self, text: str) -> None:
        self.text = text
        parts = re.sub(r"[ ()]", "", text.lower()).split("/")
        matches = [match for part in parts if part and (match := _TERM.fullmatch(part))]
        self._terms = [(float(match[1] or 1), match[2]) for match in matches]
        if not len(matches) == len(parts) <= 2 or not all(number for number, _ in self._terms):
            raise InputError(f"the penalty scale {text!r} is not of a form such as n, 2n, w or 1/2")

    def apply(self, problem: Problem, power: int) -> Problem:
        """Multiply the penalties by ``F``, or with a ``power`` of −1 divide them."""
        if self.text == "1":
            return problem
        n = problem.extents["n"]
        values = {None: 1, "n": n, "w": problem["w"].sum() if problem.options.weights else n}
        top, bottom, *_ = (*(number * values[symbol] for number, symbol in self._terms), 1)
        top, bottom = (top, bottom)[::power]
        return problem.replace(**{name: problem[name] * top / bottom for name in problem.penalties})
