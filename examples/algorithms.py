"""Right code by algorithms unlike the oracle's: ADMM, FISTA, CGLS, TSQR and SIMPLS.

Each iteration declares the accuracy that its stopping rule ensures, and warns if it stops short.

lsqcert certify examples/algorithms.py:fista --method lasso --tol 1e-6
"""

import warnings
from collections.abc import Iterator
from itertools import islice

import numpy as np
from directions import centred, rounding_noise
from numpy.typing import NDArray
from penalised import augmented, soft, with_intercept
from textbook import refuse_dependent_columns

Array = NDArray[np.float64]


class ConvergenceWarning(UserWarning):
    pass


# The lasso by first-order methods.


def _converged(X: Array, y: Array, lam: float, least: float, iterates: Iterator[Array]) -> Array:
    """Run until the objective is provably within 10⁻⁸ of its minimum, relative to ½‖y‖².

    The proof is the duality gap, or the least singular value of X, which also works at lam = 0.
    """
    allowed = 1e-8 * (y @ y) / 2
    for b in islice(iterates, 0, 400, 10):
        r = y - X @ b
        pull = X.T @ r
        share = lam / top if (top := abs(pull).max()) > lam else 1.0
        gap = (1 - share) ** 2 * (r @ r) / 2 + lam * abs(b).sum() - share * pull @ b
        slope = np.where(b == 0, soft(pull, lam), pull - lam * np.sign(b))
        if gap <= allowed or slope @ slope <= 2 * allowed * least**2:
            return b
    warnings.warn("the iteration did not converge", ConvergenceWarning, stacklevel=2)
    return b


def admm(X: Array, y: Array, lam: float) -> Array:
    """Alternates a ridge fit, a soft threshold and a step of the multiplier.

    --method lasso --tol 1e-6: certified
    """
    X, y = X * 1.0, y * 1.0
    _, d, Vt = np.linalg.svd(X, full_matrices=False)

    def iterates() -> Iterator[Array]:
        z = u = np.zeros(X.shape[1])
        yield z
        rho, c = d[0] * d[d > 1e-3 * d[0]][-1], X.T @ y
        shrinkage = Vt.T * (d**2 / (d**2 + rho))
        while True:
            target = c / rho + z - u
            b = target - shrinkage @ (Vt @ target)
            z = soft(b + u, lam / rho)
            u = u + b - z
            yield z

    return _converged(X, y, lam, d[-1] * (len(d) == X.shape[1]), iterates())


def weighted_admm(X: Array, y: Array, w: Array, lam: float) -> Array:
    """--method lasso --intercept first --weights --tol 1e-6: certified"""
    return with_intercept(lambda X, y: admm(X, y, lam), X, y, w)


def fista(X: Array, y: Array, lam: float) -> Array:
    """Proximal gradient steps with momentum, which starts again whenever it points uphill.

    --method lasso --tol 1e-6: certified
    """
    X, y = X * 1.0, y * 1.0
    d = np.linalg.svd(X, compute_uv=False)

    def iterates() -> Iterator[Array]:
        b, ahead, age = np.zeros(X.shape[1]), np.zeros(X.shape[1]), 0
        while True:
            yield b
            new = soft(ahead + X.T @ (y - X @ ahead) / d[0] ** 2, lam / d[0] ** 2)
            age = 0 if (ahead - new) @ (new - b) > 0 else age + 1
            b, ahead = new, new + age / (age + 3) * (new - b)

    return _converged(X, y, lam, d[-1] * (len(d) == X.shape[1]), iterates())


def fista_net(X: Array, y: Array, w: Array, l1: float, l2: float) -> Array:
    """--method elastic-net --intercept first --weights --tol 1e-6: certified"""
    return with_intercept(lambda X, y: fista(*augmented(X, y, l2), l1), X, y, w)


# Conjugate gradients.


def cgls(X: Array, y: Array) -> Array:
    """Conjugate gradients on columns of unit length, without forming XᵀX.

    --method ols --tol 1e-4: certified
    """
    lengths = np.where(X.any(axis=0), np.linalg.norm(X * 1.0, axis=0), 1)
    A, b, r = X / lengths, np.zeros(X.shape[1]), y * 1.0
    direction = pull = A.T @ r
    floor = 1e-14 * np.linalg.norm(r)
    for _ in range(20 + 10 * min(X.shape)):
        if np.linalg.norm(pull) <= floor:
            break
        move, square = A @ direction, pull @ pull
        step = square / (move @ move)
        b, r = b + step * direction, r - step * move
        pull = A.T @ r
        direction = pull + pull @ pull / square * direction
    else:
        warnings.warn("the iteration did not converge", ConvergenceWarning, stacklevel=2)
    return np.asarray(b / lengths)


def weighted_cgls(X: Array, y: Array, w: Array) -> Array:
    """--method wls --intercept first --tol 1e-4: certified"""
    return with_intercept(cgls, X, y, w)


def ridge_by_cgls(X: Array, y: Array, lam: float) -> Array:
    """--method ridge --tol 1e-4: certified"""
    return cgls(*augmented(X, y, lam))


# QR for tall matrices.


def tsqr(X: Array, y: Array) -> Array:
    """Factors blocks of the rows of [X y], and then their stacked triangles, up a binary tree.

    --method ols: certified
    --method ols --outputs many --dtype float32: certified
    """

    def triangle(rows: Array) -> Array:
        if len(rows) > max(4 * rows.shape[1], len(X) // 16):
            rows = np.vstack([triangle(half) for half in np.array_split(rows, 2)])
        return np.linalg.qr(rows, mode="r")

    p, R = X.shape[1], triangle(np.column_stack([X, y]) * 1.0)
    refuse_dependent_columns(X, R[:p, :p])
    return np.linalg.solve(R[:p, :p], R[:p, p:]).reshape(p, *y.shape[1:])


def weighted_tsqr(X: Array, y: Array, w: Array) -> Array:
    """--method wls --intercept first: certified"""
    return with_intercept(tsqr, X, y, w)


# Partial least squares without deflating X.


def simpls(X: Array, y: Array, k: int, w: Array | None = None) -> Array:
    """De Jong's algorithm deflates Xᵀy. With one output it agrees with NIPALS.

    --method pls: certified
    """

    def solve(E: Array, f: Array) -> Array:
        noise, slopes = rounding_noise(X, w), np.zeros((E.shape[1], 1))
        weights, scores, loadings = slopes[:, :0], f[:, :0], slopes[:, :0]
        floor = noise * np.linalg.norm(f)
        for _ in range(k):
            r = _outside(loadings, E.T @ f)
            if np.linalg.norm(r) <= floor:
                break
            t = E @ r
            for _pass in range(2):  # in floats the scores drift from orthogonal
                overlap = scores.T @ t
                r, t = r - weights @ overlap, t - scores @ overlap
            r, t = r / np.linalg.norm(t), t / np.linalg.norm(t)
            slopes, f = slopes + r @ (t.T @ f), f - t @ (t.T @ f)
            v = _outside(loadings, E.T @ t)
            weights, scores = np.hstack([weights, r]), np.hstack([scores, t])
            loadings = np.hstack([loadings, v / np.linalg.norm(v)])
        return slopes

    return centred(solve, X, y, w)


def weighted_simpls(X: Array, y: Array, w: Array, k: int) -> Array:
    """--method pls --weights: certified"""
    return simpls(X, y, k, w)


def _outside(basis: Array, v: Array) -> Array:
    """Return the part of v that is orthogonal to a basis. The second pass mends the first."""
    for _ in range(2):
        v = v - basis @ (basis.T @ v)
    return v
