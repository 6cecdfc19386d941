"""Ridge, the lasso and their variants."""
