"""The statistics of least squares."""
