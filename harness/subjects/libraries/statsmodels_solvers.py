"""statsmodels."""

from .solver import FIRST, Body, Solver, Use, with_ones


def _model(expression: str) -> Body:
    return lambda options: [*with_ones(options), f"return {expression}.params"]


SOLVERS = tuple(
    Solver(
        f"statsmodels.{name}{suffix}",
        f"from statsmodels.regression.linear_model import {name}",
        (Use(method, _model(f"{name}({data}).fit({how})"), accepts, FIRST),),
    )
    for name, method, data, accepts in (
        ("OLS", "ols", "y, X", ("intercept",)),
        ("WLS", "wls", "y, X, weights=w", ("intercept", "weights")),
    )
    for suffix, how in (("", ""), (".qr", "method='qr'"))
)
