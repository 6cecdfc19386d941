"""SciPy."""

from .solver import Solver, Use, least_squares, lines

_LINALG = "from scipy import linalg"

SOLVERS = (
    Solver("scipy.linalg.lstsq", _LINALG, least_squares("linalg.lstsq(X, y)[0]")),
    *(
        Solver(
            f"scipy.linalg.lstsq.{driver}",
            _LINALG,
            least_squares(f"linalg.lstsq(X, y, lapack_driver={driver!r})[0]"),
        )
        for driver in ("gelsd", "gelss", "gelsy")
    ),
    Solver("scipy.linalg.pinv", _LINALG, least_squares("linalg.pinv(X) @ y")),
    Solver("scipy.linalg.qr", _LINALG, (Use("qr", lines("return linalg.qr(X, mode='economic')")),)),
)
