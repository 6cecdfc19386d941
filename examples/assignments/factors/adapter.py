import numpy as np


def full(student, X):
    (n, p), (Q, R) = X.shape, map(np.asarray, student.full(X))
    if (Q.shape, R.shape) != ((n, n), (n, p)):
        raise ValueError(f"Q and R have shapes {Q.shape} and {R.shape}, not {n, n} and {n, p}")
    if not np.allclose(Q.T @ Q, np.eye(n), atol=1e-6) or abs(R[p:]).sum() > 1e-6 * abs(R).max():
        raise ValueError("Q is not orthogonal, or R is not zero below its triangle")
    return Q[:, :p], R[:p]


def triangle(student, X):
    """Supply the Q whose signs go with the student's R."""
    Q, ours = np.linalg.qr(X)
    R = np.asarray(student.triangle(X.copy()))[: X.shape[1]]
    return Q * np.where(R.diagonal() * ours.diagonal() < 0, -1, 1), R


def volume(student, X):
    return student.volume(X[: X.shape[1]])
