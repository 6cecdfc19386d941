import numpy as np


def data(X, y):
    return np.c_[np.ones(len(X)), X], y[:, None]


def closed(student, X, y):
    return student.Toolkit().closed(*data(X, y))


def ridge(student, X, y, lam):
    return student.Toolkit().ridge(*data(X, y), lam)


def batch(student, X, y, *settings):
    return student.Toolkit().batch(*data(X, y), *settings)


def by_rows(student, X, y, *settings):
    return student.Toolkit().by_rows(*data(X, y), *settings)


def validation(student, X, y, k, lam):
    rows = len(X) // k * k  # the handout says nothing of rows that are left over
    return student.Toolkit().validation(*data(X[:rows], y[:rows]), k, lam)
