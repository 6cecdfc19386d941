"""Polynomials and linearised models."""
