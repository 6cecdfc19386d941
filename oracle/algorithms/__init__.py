"""Searches that several families of solvers share."""
