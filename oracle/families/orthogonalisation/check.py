"""Audits of Gram–Schmidt and QR."""

from functools import cached_property

import numpy as np
from flint import nmod_mat

from ...checks import require, same
from ...checks.audit import Audit
from ...checks.matrices import PRIME, same_product
from ...exact.numbers import Array, rationals


class GramSchmidt(Audit):
    """``XᵀWX = ΓᵀDΓ`` and ``X = ZΓ``, so that ``ZᵀWZ = D``."""

    @cached_property
    def _proof(self) -> Array:
        Gamma: Array = self.raw("Gamma").entries()
        squares, identity = self.raw("squares").entries(), np.eye(self.p, dtype=object)
        require(squares.shape == (self.p,), "each column has a length")
        same(np.tril(Gamma), identity, "Γ is unit upper triangular")
        same(Gamma[squares == 0], identity[squares == 0], "Γ is zero where it is free")
        G = self.gram[: self.p, : self.p]
        same_product(Gamma.T * squares, Gamma, G, "ZᵀWZ is diagonal")
        same_product(Gamma, self.raw("_inverse"), identity, "Z is XΓ⁻¹")
        return Gamma

    def check_Gamma(self, Gamma: Array) -> None:
        require(np.array_equal(Gamma, self._proof), "Γ is the factor that was proved")

    check_Γ = check_Gamma

    def check_squares(self, _: Array) -> None:
        self.release("Gamma")

    def check_Z(self, Z: Array) -> None:
        """Its fractions are long, so the product is tested modulo a prime if it can be."""
        require(Z.shape == self.data.X.shape, "Z has the shape of X")
        parts = Z, self._proof, rationals(self.data.X)
        try:
            left, right, due = (nmod_mat(part.tolist(), PRIME) for part in parts)
        except ZeroDivisionError:
            return self.check_balls(Z)
        return require(left * right == due, "X = ZΓ")

    def check_balls(self, Z: Array) -> None:
        same_product(Z, self._proof, self.data.X, "X = ZΓ")


class QR(Audit):
    def check_R(self, R: Array) -> None:
        require(R.shape == (min(self.data.X.shape), self.p), "R is thin")
        require((np.tril(R, -1) == 0).all(), "R is upper triangular")
        leads = (next((entry for entry in row if entry != 0), 0) for row in R)
        require(not any(lead < 0 for lead in leads), "each row of R starts above zero")
        same_product(R.T, R, self.gram[: self.p, : self.p], "RᵀR = XᵀX")

    def check_Q(self, Q: Array) -> None:
        R = self.get("R")
        same_product(Q.T, Q, np.eye(len(R), dtype=object), "QᵀQ = I")
        same_product(Q, R, self.data.X, "X = QR")
