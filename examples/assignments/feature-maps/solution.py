import numpy as np


class Model:
    def __init__(self, theta=None):
        self.theta = theta

    def fit(self, X, y):
        self.theta = np.linalg.solve(X.T @ X, X.T @ y)

    def predict(self, X):
        return X @ self.theta

    def powers(self, k, X):
        return X[:, 1:] ** np.arange(k + 1)

    def with_sine(self, k, X):
        return np.c_[self.powers(k, X), np.sin(X[:, 1])]
