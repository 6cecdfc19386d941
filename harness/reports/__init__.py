"""The report of a run, and its forms: terminal text, JSON, JUnit XML and Markdown."""
