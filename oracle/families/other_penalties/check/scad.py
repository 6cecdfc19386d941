"""The conditions of SCAD, whose objective is one quadratic on each of finitely many pieces."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from ....checks.matrices import as_array, positive_definite, semidefinite
from ....errors import require
from ....exact.numbers import Array, matrix, objects
from . import Part, Separable

MAX_SEARCHED = 6
"""Up to this many columns a global minimiser is due, unless a local one was asked for."""


@dataclass(frozen=True, eq=False)
class Scad(Separable):
    lam: fmpq
    a: fmpq
    _minimisers: dict[tuple[int, int], list[tuple[fmpq, ...]]] = field(default_factory=dict)

    def accept(self, part: Part) -> None:
        local = len(part.b) > (1 if self.optimum == "local" else MAX_SEARCHED)
        local = (local or self._is_convex(part)) and self._is_local_minimiser(part)
        require(local or tuple(part.b) in self._global(part), "b is the minimiser that is due")

    def is_global(self, part: Part, witness: Any) -> bool:
        spared = self.optimum == "local" and len(part.b) > 1 and not witness.is_global
        return self._is_convex(part) or (not spared and tuple(part.b) in self._global(part))

    def is_unique(self, part: Part) -> bool:
        if not self.lam:
            return self.lasso_is_unique(part, 0)
        return self._is_convex(part) or len(self._global(part)) == 1

    def _is_convex(self, part: Part) -> bool:
        """Whether the data outweigh the penalty's curvature, so that a stationary point is best."""
        everywhere = np.ones(len(part.b), bool)
        return not self.lam or positive_definite(self._hessian(part, everywhere, everywhere))

    def _is_local_minimiser(self, part: Part) -> bool:
        """Whether ``b`` is stationary, and the objective is convex in the entries that can move."""
        lam, a, b, pulls = self.lam, self.a, part.b, part.pulls
        for value, pull in zip(b, pulls, strict=True):
            slope = min(lam, max(a * lam - abs(value), fmpq(0)) / (a - 1))
            if not (pull == (slope if value > 0 else -slope) if value else abs(pull) <= lam):
                return False
        concave = np.array([bool(lam) and lam <= abs(value) <= a * lam for value in b])
        free = (b != 0) | (abs(pulls) == lam)
        return not concave.any() or semidefinite(self._hessian(part, free, concave))

    def _hessian(self, part: Part, active: Array, concave: Array) -> Array:
        bends = concave[active].astype(int).astype(object) / (self.a - 1)
        bent: Array = part.G[active][:, active] - np.diag(bends)
        return bent

    def _global(self, part: Part) -> list[tuple[fmpq, ...]]:
        """Return the extreme points of the set of global minimisers, if it can be searched."""
        key = part.columns[0], part.output
        if key not in self._minimisers and len(part.b) <= MAX_SEARCHED:
            values = {tuple(b): self._objective(part, b) for b in self._candidates(part)}
            least = min(values.values())
            self._minimisers[key] = [b for b, value in values.items() if value == least]
        return self._minimisers.get(key, [])

    def _candidates(self, part: Part) -> Iterator[Array]:
        """Yield the stationary point of each strictly convex piece, if it lies in that piece.

        Along a flat direction of a piece a global minimiser stays one. So each extreme point of the
        set of global minimisers is among these, and if only one is least it is unique.
        """
        lam, a, c = self.lam, self.a, part.c
        edge = a * lam / (a - 1)
        yield 0 * c
        for active, concave, H in self._convex_pieces(part, [], []):
            choices = [(edge, -edge) if bends else (lam, -lam, fmpq(0)) for bends in concave]
            flat = list(itertools.chain(*itertools.product(*choices)))
            pushes = objects(flat, (len(flat) // len(active), len(active))).T
            points = as_array(H.solve(matrix(c[active, None] - pushes)))
            for row, bends in enumerate(concave):
                size = abs(points[row])
                if bends:
                    inside = (lam < size) & (size < a * lam)
                else:
                    inside = np.where(pushes[row] == 0, size >= a * lam, size <= lam)
                inside &= points[row] * pushes[row] >= 0
                points, pushes = points[:, inside], pushes[:, inside]
            for point in points.T:
                b = 0 * c
                b[active] = point
                yield b

    def _convex_pieces(
        self, part: Part, active: list[int], concave: list[bool]
    ) -> Iterator[tuple[list[int], list[bool], fmpq_mat]]:
        """Extend a definite Hessian by one later column at a time, by Sylvester's criterion."""
        for j in range(active[-1] + 1 if active else 0, len(part.c)):
            for bends in (False, True):
                columns, bent = [*active, j], [*concave, bends]
                H = matrix(part.G[columns][:, columns])
                for i in itertools.compress(itertools.count(), bent):
                    H[i, i] -= 1 / (self.a - 1)
                if H.det() > 0:
                    yield columns, bent, H
                    yield from self._convex_pieces(part, columns, bent)

    def _objective(self, part: Part, b: Array) -> fmpq:
        lam, a = self.lam, self.a
        value: fmpq = b @ (part.G @ b / 2 - part.c)
        for size in (min(abs(x), a * lam) for x in b):
            value += lam * size - max(size - lam, fmpq(0)) ** 2 / (2 * (a - 1))
        return value
