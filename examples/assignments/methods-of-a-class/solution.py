import numpy as np


class Toolkit:
    def rmse(self, predicted, observed):
        return np.sqrt(np.mean((predicted - observed) ** 2))

    def features(self, x, degree):
        return np.vander(x, degree + 1, increasing=True)

    def predict(self, X, weights):
        return X @ weights

    def closed(self, X, y):
        return np.linalg.lstsq(X, y)[0]

    def ridge(self, X, y, lam):
        return np.linalg.solve(X.T @ X + lam * np.diag(np.arange(X.shape[1]) > 0), X.T @ y)

    def batch(self, X, y, epochs, rate, lam=0):
        weights, losses = np.zeros((X.shape[1], 1)), []
        for _ in range(epochs):
            weights = weights + rate * (X.T @ (y - X @ weights) - lam * weights) / len(y)
            losses.append(self.rmse(X @ weights, y))
        return weights, losses

    def by_rows(self, X, y, epochs, rate, lam=0):
        weights = np.zeros(X.shape[1])
        for i in [*range(len(y))] * epochs:
            weights += rate * (X[i] * (y[i] - X[i] @ weights) - lam * weights / len(y))
        return weights

    def validation(self, X, y, k, lam):
        errors = []
        for held in np.split(np.arange(len(y)), k):
            weights = self.ridge(np.delete(X, held, 0), np.delete(y, held, 0), lam)
            errors.append(self.rmse(X[held] @ weights, y[held]))
        return errors
