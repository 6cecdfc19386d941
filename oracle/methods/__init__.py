"""Exact solvers, one file for each family. Each lists its public names in ``__all__``."""
