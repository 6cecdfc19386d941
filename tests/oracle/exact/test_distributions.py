"""The tails of F, against their closed forms. No checker stands behind them."""

import pytest
from flint import arb, ctx, fmpq

from lsqcert.oracle.exact.distributions import f_tail


@pytest.mark.parametrize("f", [fmpq(1, 100), fmpq(1, 5), fmpq(2, 3), fmpq(7)])
@pytest.mark.parametrize("df", [1, 2, 5, 30])
def test_two_degrees_above_or_below(f, df):
    with ctx.workprec(128):
        power = arb(df) / 2
        assert abs(f_tail(f, 2, df) - arb(1 + 2 * f / df) ** -power) < 1e-30
        assert abs(f_tail(f, df, 2) - 1 + arb(1 + 2 / (f * df)) ** -power) < 1e-30
