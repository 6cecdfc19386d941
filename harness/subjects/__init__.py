"""Finds the code under test and calls it, in a process of its own wherever possible."""
