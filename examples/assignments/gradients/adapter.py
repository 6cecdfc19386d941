"""A check must accept the true gradient, and reject one with a slip of 1."""

from unittest import mock


def loss(X, y, theta):
    return ((X @ theta - y) ** 2).mean()


def slipped(slip):
    return lambda X, y, theta: 2 * X.T @ (X @ theta - y) / len(y) + slip


def check(student, X, y, theta, slip):
    check = student.check
    with mock.patch.multiple(student, loss=loss, gradient=slipped(slip)):
        return check(X, y, theta)


def check_any(student, X, y, theta, slip):
    return student.check_any(X, y, theta, loss, slipped(slip))
