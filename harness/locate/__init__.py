"""Finds the line at which one small edit makes wrong Python code right."""
