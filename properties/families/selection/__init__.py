"""Subset selection and stagewise regression."""
