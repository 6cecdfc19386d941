"""The report of a run, and its forms: text for a terminal, and JSON."""
