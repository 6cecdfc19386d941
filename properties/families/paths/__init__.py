"""Paths and the lasso with a bound."""
