import numpy as np
from course_utils import exercise


@exercise
def train(X, Y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ Y)


@exercise
def classify(X, W):
    return (X @ W).argmax(axis=1)


@exercise
def indicators(labels, classes):
    return np.eye(classes)[labels]
