# R: simulate a response from a given seed, fit it, and measure two errors.
version: 2
tasks:
  - function: simulate
    reference: solution.R
    arguments: [X, coef, {number: [0.1, 3]}, {count: [1, 1000]}]
  - {method: ols, function: estimate}
  - {function: estimation_error, reference: solution.R, arguments: [coef, coef]}
  - {function: prediction_error, reference: solution.R, arguments: [y, X, coef]}
