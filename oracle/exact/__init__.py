"""Exact numbers and values, their rounding, and linear algebra on them."""
