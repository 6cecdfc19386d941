"""Grades a class with the engine of ``certify``: from a course site's download to feedback."""
