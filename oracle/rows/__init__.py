"""Reading and validating data, and summing their rows into an exact Gram matrix."""
