import numpy as np


class Polynomial:
    def __init__(self, degree, lam):
        self.degree, self.lam = degree, lam

    @staticmethod
    def powers(x, degree):
        return x ** np.arange(1, degree + 1)

    def design(self, x):
        return np.c_[np.ones(len(x)), (self.powers(x, self.degree) - self.mean) / self.spread]

    def fit(self, x, y):
        powers = self.powers(x, self.degree)
        self.mean, self.spread = powers.mean(axis=0), powers.std(axis=0)
        A, penalty = self.design(x), self.lam * np.diag([0] + [1] * self.degree)
        self.weights = np.linalg.solve(A.T @ A + penalty, A.T @ y)

    def predict(self, x):
        return self.design(x) @ self.weights


def mse(a, b):
    return np.mean((a - b) ** 2)


def learning_curve(x, y, x_test, y_test, lam, degree):
    training, test, model = np.zeros(len(x)), np.zeros(len(x)), Polynomial(degree, lam)
    for i in range(1, len(x)):
        model.fit(x[: i + 1], y[: i + 1])
        training[i] = mse(model.predict(x[: i + 1]), y[: i + 1])
        test[i] = mse(model.predict(x_test), y_test)
    return training, test
