# The response comes first, each function returns weights and a loss, and the loss is over 2n.
version: 2
tasks:
  - name: descent
    function: descend
    reference: solution.py
    arguments: [y, X, coef, {count: [0, 30]}, step]
    returns: {w: 3, loss: 1}
  - name: least squares
    function: closed_form
    reference: solution.py
    arguments: [y, X]
    returns: {w: 3, loss: 1}
  - name: ridge
    method: ridge
    penalty_scale: 2n
    adapter: adapter.py:ridge
