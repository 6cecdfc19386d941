"""Exact linear algebra, by SymPy's Gauss–Jordan elimination."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
import sympy
from sympy.polys.matrices import DomainMatrix

Array: TypeAlias = Any
"""A NumPy array of SymPy or mpmath numbers."""


def zeros(*shape: int) -> Array:
    return np.full(shape, sympy.S.Zero)


def identity(n: int) -> Array:
    return np.eye(n, dtype=object) + zeros(n, n)


def signs(a: Array) -> Array:
    return (a > 0).astype(int) - (a < 0)


def subsets(items: Iterable[int]) -> Iterator[list[int]]:
    """Yield every subset, the smallest first."""
    items = list(items)
    for size in range(len(items) + 1):
        yield from map(list, itertools.combinations(items, size))


def solve(A: Array, B: Array) -> Array:
    """Return a solution of ``AZ = B``, or None if there is none. Its free entries are zero."""
    p = A.shape[1]
    reduced, pivots = _echelon(np.column_stack([A, B]))
    if any(pivot >= p for pivot in pivots):
        return None
    Z = zeros(p, reduced.shape[1] - p)
    Z[pivots] = reduced[:, p:]
    return Z.reshape(p, *B.shape[1:])


def inverse(A: Array) -> Array:
    """Return ``A⁻¹``, or None if ``A`` is singular."""
    return solve(A, identity(len(A)))


def kernel(A: Array) -> Array:
    """Return a basis of the solutions of ``Az = 0``, in columns."""
    reduced, pivots = _echelon(A)
    basis = identity(A.shape[1])
    basis[pivots] -= reduced
    return np.delete(basis, pivots, axis=1)


def rank(A: Array) -> int:
    return len(_echelon(A)[1])


def determinant(A: Array) -> Any:
    M = _over_a_field(A)
    return M.domain.to_sympy(M.det())


def least_norm(A: Array, B: Array, counted: Any = slice(None)) -> Array:
    """Return the solution of ``AZ = B`` that is shortest in the ``counted`` rows."""
    Z, N = solve(A, B), kernel(A)
    return Z - N @ solve(N[counted].T @ N[counted], N[counted].T @ Z[counted])


def symbols_in(*arrays: Any) -> set[Any]:
    return {s for a in arrays for x in np.ravel(a) for s in getattr(x, "free_symbols", ())}


def is_rational_function(x: Any) -> bool:
    return all(
        part.is_Symbol or part.is_Rational or part.is_Add or part.is_Mul
        or (part.is_Pow and part.exp.is_Integer)
        for part in sympy.preorder_traversal(x)
    )  # fmt: skip


def cancelled(x: Any) -> Any:
    """Put a rational function in lowest terms, where zero can be recognised."""
    if not (symbols := symbols_in(x)) or not is_rational_function(x):
        return x
    field = _field(symbols)
    return field.to_sympy(field.from_sympy(x))


def _field(symbols: set[Any]) -> Any:
    return sympy.QQ.frac_field(*sympy.ordered(symbols)) if symbols else sympy.QQ


def _over_a_field(A: Array) -> Any:
    field = _field(symbols_in(A))
    rows = [[field.from_sympy(sympy.S(x)) for x in row] for row in A]
    return DomainMatrix(rows, A.shape, field, fmt="sparse")


def _echelon(A: Array) -> tuple[Array, list[int]]:
    """Return the rows of the reduced echelon form that are not zero, and their pivots."""
    M, pivots = _over_a_field(A).rref()
    rows = [[M.domain.to_sympy(x) for x in row] for row in M.to_list()[: len(pivots)]]
    return np.array(rows, dtype=object).reshape(len(pivots), A.shape[1]), list(pivots)
