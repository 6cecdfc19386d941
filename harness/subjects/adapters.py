"""The built-in subjects: libraries, called with their defaults as their users call them.

This runs in the child too, so it needs only NumPy and Python 3.7, and imports a library late.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

_PACKAGES = {"sklearn": "scikit-learn"}
_EVERY_OPTION = ("intercept", "weights", "outputs")


@dataclass(frozen=True)
class Use:
    """A method that a solver implements, with its usual options and those that may be changed."""

    method: str
    accepts: tuple[str, ...] = ()
    intercept: str = "none"


@dataclass(frozen=True)
class Solver:
    name: str
    make: Callable[[Mapping[str, Any]], Callable[..., Any]]
    """Imports the library, and returns ``fit`` for the given options."""
    uses: tuple[Use, ...]
    """The first is the one that its bare name means."""

    @property
    def library(self) -> str:
        return self.name.partition(".")[0]

    @property
    def package(self) -> str:
        return _PACKAGES.get(self.library, self.library)


def _design(X: Any, options: Mapping[str, Any]) -> Any:
    if options["intercept"] == "none":
        return X
    return np.insert(X, 0 if options["intercept"] == "first" else X.shape[1], 1, axis=1)


def _on_matrices(
    solve: Callable[[Any, Any], Any], options: Mapping[str, Any]
) -> Callable[..., Any]:
    """Give a plain matrix solver its ones and its weights, as a caller would."""

    def fit(X: Any, y: Any, w: Any = None) -> Any:
        A = _design(X, options)
        return solve(A, y) if w is None else solve((A.T * np.sqrt(w)).T, (y.T * np.sqrt(w)).T)

    return fit


def _numpy_lstsq(options: Mapping[str, Any]) -> Callable[..., Any]:
    return _on_matrices(lambda A, y: np.linalg.lstsq(A, y, rcond=None)[0], options)


def _numpy_pinv(options: Mapping[str, Any]) -> Callable[..., Any]:
    return _on_matrices(lambda A, y: np.linalg.pinv(A) @ y, options)


def _scipy_lstsq(driver: str | None) -> Callable[[Mapping[str, Any]], Callable[..., Any]]:
    def make(options: Mapping[str, Any]) -> Callable[..., Any]:
        from scipy.linalg import lstsq

        return _on_matrices(lambda A, y: lstsq(A, y, lapack_driver=driver)[0], options)

    return make


def _scipy_pinv(options: Mapping[str, Any]) -> Callable[..., Any]:
    from scipy.linalg import pinv

    return _on_matrices(lambda A, y: pinv(A) @ y, options)


def _scipy_qr(_: Mapping[str, Any]) -> Callable[..., Any]:
    from scipy.linalg import qr

    return lambda X: qr(X, mode="economic")


def _sklearn_linear_regression(options: Mapping[str, Any]) -> Callable[..., Any]:
    from sklearn.linear_model import LinearRegression

    def fit(X: Any, y: Any, w: Any = None) -> Any:
        model = LinearRegression(fit_intercept=options["intercept"] != "none")
        slopes = model.fit(X, y, sample_weight=w).coef_.T
        if options["intercept"] == "none":
            return slopes
        place = 0 if options["intercept"] == "first" else len(slopes)
        return np.insert(slopes, place, model.intercept_, axis=0)

    return fit


def _statsmodels(**keywords: str) -> Callable[[Mapping[str, Any]], Callable[..., Any]]:
    def make(options: Mapping[str, Any]) -> Callable[..., Any]:
        from statsmodels.regression.linear_model import OLS, WLS

        def fit(X: Any, y: Any, w: Any = None) -> Any:
            A = _design(X, options)
            return (OLS(y, A) if w is None else WLS(y, A, weights=w)).fit(**keywords).params

        return fit

    return make


_FITS = (Use("ols", _EVERY_OPTION), Use("wls", _EVERY_OPTION))
# Given its ones as a column, a matrix solver would count the intercept in the norm.
_LEAST_NORM_FITS = (*_FITS, Use("min-norm", ("weights", "outputs")))
_MODELS = (Use("ols", _EVERY_OPTION, "first"), Use("wls", _EVERY_OPTION, "first"))
_OLS = (Use("ols", ("intercept",), "first"),)
_WLS = (Use("wls", ("intercept", "weights"), "first"),)

SOLVERS = {
    solver.name: solver
    for solver in (
        Solver("numpy.linalg.lstsq", _numpy_lstsq, _LEAST_NORM_FITS),
        Solver("numpy.linalg.pinv", _numpy_pinv, _LEAST_NORM_FITS),
        Solver("numpy.linalg.qr", lambda _: np.linalg.qr, (Use("qr"),)),
        Solver("scipy.linalg.lstsq", _scipy_lstsq(None), _LEAST_NORM_FITS),
        Solver("scipy.linalg.lstsq.gelsd", _scipy_lstsq("gelsd"), _LEAST_NORM_FITS),
        Solver("scipy.linalg.lstsq.gelss", _scipy_lstsq("gelss"), _LEAST_NORM_FITS),
        Solver("scipy.linalg.lstsq.gelsy", _scipy_lstsq("gelsy"), _LEAST_NORM_FITS),
        Solver("scipy.linalg.pinv", _scipy_pinv, _LEAST_NORM_FITS),
        Solver("scipy.linalg.qr", _scipy_qr, (Use("qr"),)),
        Solver("sklearn.LinearRegression", _sklearn_linear_regression, _MODELS),
        Solver("statsmodels.OLS", _statsmodels(), _OLS),
        Solver("statsmodels.OLS.qr", _statsmodels(method="qr"), _OLS),
        Solver("statsmodels.WLS", _statsmodels(), _WLS),
        Solver("statsmodels.WLS.qr", _statsmodels(method="qr"), _WLS),
    )
}
