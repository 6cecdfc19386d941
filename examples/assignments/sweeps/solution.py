import numpy as np


def curvatures(X):
    return 2 * (X * X).sum(axis=0)


def sweep(X, y, weights, a, lam):
    weights = weights.copy()
    bias = np.mean(y - X @ weights)
    for j in np.flatnonzero(a):
        weights[j] = 0
        pull = 2 * X[:, j] @ (y - bias - X @ weights)
        weights[j] = np.sign(pull) * max(abs(pull) - lam, 0) / a[j]
    return weights, bias


def loss(X, y, weights, bias, lam):
    return np.sum((y - bias - X @ weights) ** 2) + lam * np.abs(weights).sum()


def settled(weights, old, delta):
    return np.abs(weights - old).max() < delta


def train(X, y, lam):
    centred = X - X.mean(axis=0)
    weights, a = np.zeros(X.shape[1]), curvatures(centred)
    for _ in range(100):
        old, (weights, _) = weights, sweep(centred, y, weights, a, lam)
        if settled(weights, old, 1e-6 * np.abs(weights).max() + 1e-300):
            break
    return weights, np.mean(y - X @ weights)
