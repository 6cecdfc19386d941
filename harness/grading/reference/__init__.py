"""Tasks whose right answers come from the instructor's own solution, and not from the oracle."""
