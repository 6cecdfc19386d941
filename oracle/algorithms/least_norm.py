"""The normal equations at any rank."""

from ..exact.linalg import independent_columns, product, solve, zeros
from ..exact.numbers import Array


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
