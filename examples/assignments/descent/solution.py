import numpy as np


def half_mse(y, X, w):
    return np.mean((y - X @ w) ** 2) / 2


def descend(y, X, start, steps, rate):
    w = start
    for _ in range(steps):
        w = w + rate * X.T @ (y - X @ w) / len(y)
    return w, half_mse(y, X, w)


def closed_form(y, X):
    w = np.linalg.lstsq(X, y)[0]
    return w, half_mse(y, X, w)


def shrunken(y, X, lam):
    w = np.linalg.solve(X.T @ X + 2 * len(y) * lam * np.eye(X.shape[1]), X.T @ y)
    return w, half_mse(y, X, w)
