import numpy as np


def sweep(student, X, y, weights, lam):
    return student.sweep(X, y, weights, 2 * (X * X).sum(axis=0), lam)


def train(student, X, y, lam):
    return np.append(*student.train(X, y, lam))
