import numpy as np


def rescale(train, test):
    low, width = train.min(axis=0), np.ptp(train, axis=0)
    return (train - low) / width, (test - low) / width


def loss(X, y, theta):
    return np.mean((X @ theta - y) ** 2)


def gradient(X, y, theta):
    return 2 * X.T @ (X @ theta - y) / len(y)


def ridge_gradient(X, y, theta, lam):
    return gradient(X, y, theta) + 2 * lam * theta


def check_any(X, y, theta, f, df, h=0.01, tolerance=1e-4):
    slopes = [f(X, y, theta + e) - f(X, y, theta - e) for e in h * np.eye(len(theta))]
    return np.linalg.norm(np.divide(slopes, 2 * h) - df(X, y, theta)) <= tolerance


def check(X, y, theta):
    return check_any(X, y, theta, loss, gradient)


def descend_ridge(X, y, rate, lam, steps):
    thetas = [np.zeros(X.shape[1])]
    for _ in range(steps):
        thetas.append(thetas[-1] - rate * ridge_gradient(X, y, thetas[-1], lam))
    return np.array(thetas), np.array([loss(X, y, theta) for theta in thetas])


def descend(X, y, rate, steps):
    return descend_ridge(X, y, rate, 0, steps)
