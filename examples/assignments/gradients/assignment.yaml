# Losses, gradients, checks of a gradient, and descents that return their histories.
version: 2
tasks:
  - {function: rescale, reference: solution.py, arguments: [X, X_new], returns: [train, test]}
  - {function: loss, reference: solution.py, arguments: [X, y, coef]}
  - {function: gradient, reference: solution.py, arguments: [X, y, coef]}
  - {function: ridge_gradient, reference: solution.py, arguments: [X, y, coef, lam]}
  - name: check
    reference: solution.py
    arguments: [X, y, coef, {count: [0, 1]}]
    adapter: adapter.py:check
  - name: check any
    reference: solution.py
    arguments: [X, y, coef, {count: [0, 1]}]
    adapter: adapter.py:check_any
  - function: descend
    reference: solution.py
    arguments: [X, y, step, {count: [1, 20]}]
    returns: [thetas, losses]
  - function: descend_ridge
    reference: solution.py
    arguments: [X, y, step, lam, {count: [1, 20]}]
    returns: [thetas, losses]
