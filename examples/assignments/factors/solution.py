import numpy as np


def full(A):
    return np.linalg.qr(A, mode="complete")


def thin(A):
    return np.linalg.qr(A)


def triangle(A):
    return full(A)[1]


def solve(A, b):
    Q, R = thin(A)
    return np.linalg.solve(R, Q.T @ b)


def volume(A):
    return abs(triangle(A).diagonal().prod())
