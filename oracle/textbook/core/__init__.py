"""What the textbook solvers have in common: input, output and linear algebra."""
