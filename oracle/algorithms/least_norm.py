"""The normal equations at any rank, and the proof of that rank."""

from functools import cached_property

from ..checks.least_squares import check_kernel
from ..exact.linalg import independent_columns, product, solve, zeros
from ..exact.numbers import Array
from ..gate import Answer
from ..rows.data import Data


def least_norm(xx: Array, xy: Array) -> tuple[Array, list[int], Array]:
    """Solve ``xx·b = xy``. Return the shortest ``b``, the independent columns and the kernel."""
    p = len(xx)
    try:
        return solve(xx, xy), list(range(p)), zeros(p, 0)
    except ZeroDivisionError:
        independent, kernel = independent_columns(xx)
    # The shortest solution lies in the range of xx, which its independent columns span.
    span = xx[:, independent]
    return product(span, solve(product(span.T, span), xy[independent])), independent, kernel


def spanning(data: Data, independent: list[int], kernel: Array) -> tuple[tuple[int, ...], Array]:
    """Add the intercept to the independent slopes and to their kernel, and check both."""
    dependent = {data.slopes.start + j for j in range(len(kernel)) if j not in independent}
    kernel = data.directions(kernel)
    basis = tuple(j for j in range(len(kernel)) if j not in dependent)
    check_kernel(data.gram, basis, kernel)
    return basis, kernel


def design_basis(data: Data) -> tuple[int, ...]:
    """Return independent columns that span the design, the intercept's among them."""
    return spanning(data, *independent_columns(data.moments.xx))[0]


class Ranked(Answer):
    """A record that finds the rank of its design on demand. The intercept's column counts."""

    data: Data

    @cached_property
    def basis(self) -> tuple[int, ...]:
        """Independent columns that span the design."""
        return design_basis(self.data)

    @property
    def rank(self) -> int:
        return len(self.basis)
