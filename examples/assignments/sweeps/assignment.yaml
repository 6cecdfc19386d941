# The lasso by coordinate descent, a piece at a time. Its loss has no ½, and it has a bias.
version: 2
tasks:
  - {function: curvatures, reference: solution.py, arguments: [X]}
  - name: sweep
    reference: solution.py
    arguments: [X, y, coef, lam]
    returns: {weights: 3, bias: 1}
    adapter: adapter.py:sweep
  - {function: loss, reference: solution.py, arguments: [X, y, coef, {number: [-3, 3]}, lam]}
  - {function: settled, reference: solution.py, arguments: [coef, coef, {number: [0.1, 5]}]}
  - name: train
    method: lasso
    intercept: last
    penalty_scale: 1/2
    tol: 1e-3
    adapter: adapter.py:train
