"""NumPy."""

from .solver import Solver, Use, least_squares, lines

SOLVERS = (
    Solver("numpy.linalg.lstsq", "", least_squares("np.linalg.lstsq(X, y, rcond=None)[0]")),
    Solver("numpy.linalg.pinv", "", least_squares("np.linalg.pinv(X) @ y")),
    Solver("numpy.linalg.qr", "", (Use("qr", lines("return np.linalg.qr(X)")),)),
)
