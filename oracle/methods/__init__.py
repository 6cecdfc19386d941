"""Exact solvers, one file for each family of methods."""
