import numpy as np


def error(w, X, y):
    return np.abs(X @ w - y).mean()


def plain(X, y):
    return np.linalg.lstsq(X, y)[0]


def ridge(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


def tune(X, y, X_held, y_held, grid):
    return min(grid, key=lambda lam: error(ridge(X, y, lam), X_held, y_held))


def expand(X, degree):
    return np.hstack([X**power for power in range(1, degree + 1)])
