"""The audit of inference. Each statistic is held to the equation that defines it."""

from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq

from ...checks import require, same
from ...checks.matrices import as_array, rank, same_product, times
from ...exact.distributions import f_tail, t_quantile
from ...exact.numbers import Array, matrix
from ...exact.values import elementwise
from ..least_squares.check import LeastSquares
from ..selection.check import Referee


def _ratio(top: Any, bottom: Any) -> Any:
    return None if bottom == 0 else top / (bottom + fmpq(0))


class Inference(LeastSquares):
    @property
    def df(self) -> int:
        return self.n - self.design_rank

    def scalar(self, name: str) -> Any:
        return np.asarray(self.get(name)).item()

    def check_n(self, n: int) -> None:
        same(n, self.n, "n counts the rows of positive weight")

    def check_df(self, df: int) -> None:
        same(df, self.df, "df = n − rank")

    def check_constant(self, constant: int) -> None:
        same(constant, len(self.ones), "TSS is centred just if there is an intercept")

    check_centred = check_constant

    def check_tss(self, tss: Array) -> None:
        same(tss, self.centred[2].item(), "TSS is the RSS without slopes")

    def check_sigma2(self, sigma2: Array | None) -> None:
        same(sigma2, _ratio(self.scalar("rss"), self.df), "σ² = RSS/df")

    def check_r2(self, r2: Array | None) -> None:
        tss = self.scalar("tss")
        same(r2, _ratio(tss - self.scalar("rss"), tss), "R² = (TSS − RSS)/TSS")

    def check_adj_r2(self, adjusted: Array | None) -> None:
        whole = self.scalar("tss") * self.df
        due = _ratio(whole - self.scalar("rss") * (self.n - len(self.ones)), whole)
        same(adjusted, due, "adjusted R² = 1 − σ²(n − i)/TSS")

    def check_f(self, f: Array | None) -> None:
        same(f, self._f(self.scalar("tss"), len(self.ones)), "F compares the fit with the mean")

    def check_unscaled(self, inverse: Array) -> None:
        basis = self.get("basis")
        minor, identity = self.gram.take(basis, 0).take(basis, 1), np.eye(len(basis), dtype=object)
        same_product(minor, inverse, identity, "XᵀWX·(XᵀWX)⁻¹ = I")

    def check_cov(self, cov: Array | None) -> None:
        due = self.get("unscaled") * self.scalar("sigma2") if self._defined else None
        same(cov, due, "cov = σ²(XᵀWX)⁻¹")

    def check_stderr(self, stderr: Array | None) -> None:
        due = elementwise(lambda v: arb(v).sqrt(), self._variances()) if self._defined else None
        same(stderr, due, "a standard error is the root of a variance")

    def check_t(self, t: Array | None) -> None:
        same(t, self.get("coef") / self.get("stderr") if self._tested else None, "t = b/stderr")

    def check_p(self, p: Array | None) -> None:
        due = [self._tail(t * t, 1) for t in self.get("t")] if self._tested else None
        same(p, due, "p is the tail of t")

    def check_ci(self, ci: Array | None) -> None:
        due = None
        if self._defined:
            b, reach = self.get("coef"), self.get("stderr") * t_quantile(self.df)
            due = np.column_stack([b - reach, b + reach])
        same(ci, due, "an interval is b ± q·stderr")

    def check_leverage(self, leverage: Array) -> None:
        same(leverage, self.w * self._spread(self.design(self.data.X)), "hᵢ = wᵢxᵢᵀ(XᵀWX)⁺xᵢ")

    def check_prediction_variance(self, variance: Array, X: Array) -> None:
        rows = self.new_rows(X)
        require(
            not times(rows, self.get("kernel")).any(), "only a unique prediction has a variance"
        )
        due = (1 + self._spread(rows)) * self.scalar("sigma2")
        same(variance, due.reshape(np.shape(X)[:-1]), "the variance is σ²(1 + x₀ᵀ(XᵀWX)⁻¹x₀)")

    def check_nested_f(self, f: Array, dropped: Array) -> None:
        same(f, self._f(*self._without(dropped)), "F compares the fit with the smaller one")

    def check_nested_p(self, p: Array, dropped: Array) -> None:
        rss, smaller = self._without(dropped)
        due = self._tail(self._f(rss, smaller), self.design_rank - smaller)
        same(p, due, "p is the tail of F")

    @property
    def _defined(self) -> bool:
        return self.df > 0 and self.design_rank == self.q

    @property
    def _tested(self) -> bool:
        return self._defined and self.scalar("rss") > 0

    def _variances(self) -> Any:
        """Use the exact inverse if the solver has found it, and else balls."""
        if "unscaled" in vars(self.answer):
            return self.get("unscaled").diagonal() * self.scalar("sigma2")
        G, identity = self.gram[: self.q, : self.q], np.eye(self.q, dtype=int)
        inverse = arb_mat(G.tolist()).solve(arb_mat(identity.tolist()), nonstop=True)
        return np.array([inverse[j, j] for j in range(self.q)]) * self.scalar("sigma2")

    def _tail(self, f: Any, lost: int) -> Any:
        """Arb widens a ball greatly here. In logarithms the tail falls at a rate below df/2."""
        if isinstance(f, fmpq) or not f > 0:
            return f_tail(f, lost, self.df)
        return f_tail(f.mid(), lost, self.df) * (f / f.mid()) ** arb(0, self.df)

    def _f(self, larger_rss: fmpq, smaller_rank: int) -> Any:
        rss = self.scalar("rss")
        return _ratio((larger_rss - rss) * self.df, rss * (self.design_rank - smaller_rank))

    def _without(self, dropped: Array) -> tuple[fmpq, int]:
        """Return the RSS and the rank of the smaller model."""
        referee = Referee(self.gram, self.q, self.slopes, 0)
        kept = tuple(j for j in range(self.p) if j not in np.ravel(dropped))
        columns = referee.design(kept)
        return referee.rss(kept), rank(self.gram.take(columns, 0).take(columns, 1))

    def _spread(self, design: Array) -> Array:
        """Return each ``xᵀ(XᵀWX)⁻¹x``. Whole numbers spare the gcds."""
        parts = design[:, list(self.get("basis"))], self.get("unscaled")
        (rows, across), (inverse, down) = (matrix(part).numer_denom() for part in parts)
        sums = (as_array(rows) * as_array(rows * inverse)).sum(axis=1)
        spread: Array = sums * fmpq(1, across * across * down)
        return spread
