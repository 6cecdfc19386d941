"""glum. With the normal family its objective is that of scikit-learn's elastic net."""

from .solver import ELASTIC_NET, FIRST, LASSO, STOPS, Solver, Use, estimator

_FULL_RANK = ("singular", "wide")
"""Its docstring requires full column rank where ``alpha=0``."""


def _use(method: str, penalty: str, exclude: tuple[str, ...] = ()) -> Use:
    body = estimator(f"GeneralizedLinearRegressor({penalty}, fit_intercept={{intercept}})")
    return Use(method, body, ("intercept", "weights"), FIRST, STOPS, exclude)


_GLM = Solver(
    "glum.GeneralizedLinearRegressor",
    "from glum import GeneralizedLinearRegressor",
    (
        _use("ols", "alpha=0", _FULL_RANK),
        _use("nnls", "alpha=0, lower_bounds=np.zeros(X.shape[1])", _FULL_RANK),
        _use("ridge", "alpha=lam / {n}, l1_ratio=0"),
        _use("lasso", f"{LASSO}, l1_ratio=1"),
        _use("elastic-net", ELASTIC_NET),
    ),
)

SOLVERS = (_GLM, _GLM.sparse(), _GLM.float32())
