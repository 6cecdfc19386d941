"""Canonical correlation, reduced rank, and curds and whey."""
