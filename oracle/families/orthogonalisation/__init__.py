"""Gram–Schmidt, QR, and least squares by Householder reflections."""

from .solve import QR, GramSchmidt, gram_schmidt, qr
from .solve_householder import householder

__all__ = ["QR", "GramSchmidt", "gram_schmidt", "householder", "qr"]
