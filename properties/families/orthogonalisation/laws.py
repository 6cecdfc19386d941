"""The laws of Gram–Schmidt and QR."""

from collections.abc import Iterator

import numpy as np

from ....oracle.exact.linalg import identity
from ...core.law import Claim, Lab, law


@law("the factorisation")
def factorisation(lab: Lab) -> Iterator[Claim]:
    """The factors multiply to ``X``, and the right one is upper triangular."""
    (left_name, left), (right_name, right) = lab.solve().items()
    yield Claim(f"an entry of {left_name}·{right_name}", left @ right, lab.X)
    yield Claim(f"an entry below the diagonal of {right_name}", np.tril(right, -1))


@law("orthonormality")
def orthonormality(lab: Lab) -> Iterator[Claim]:
    """``QᵀQ = I``."""
    Q = lab.solve()["Q"]
    yield Claim("an entry of QᵀQ", Q.T @ Q, identity(Q.shape[1]))


@law("orthogonality")
def orthogonality(lab: Lab) -> Iterator[Claim]:
    """The columns of ``Z`` are orthogonal, and ``Γ`` has a unit diagonal."""
    Z, Gamma = lab.solve().values()
    yield Claim("an inner product of two columns of Z", np.triu(Z.T @ Z, 1))
    yield Claim("a diagonal entry of Γ", Gamma.diagonal(), 1)


@law("nested spans", rank="full")
def nested_spans(lab: Lab) -> Iterator[Claim]:
    """A column of the left factor depends, up to sign, on no later column of ``X``."""
    if (p := lab.X.shape[1]) > 1:
        (left, _), (shorter, _) = lab.solve().values(), lab.solve(X=lab.X[:, :-1]).values()
        for j in range(p - 1):
            outer = np.outer(shorter[:, j], shorter[:, j])
            yield Claim("zzᵀ without the last column", outer, np.outer(left[:, j], left[:, j]))
