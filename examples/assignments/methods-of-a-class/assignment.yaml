# Every task is a method of one class. The response is a column, and X comes with its ones.
version: 2
tasks:
  - {name: rmse, function: Toolkit.rmse, reference: solution.py, arguments: [y, y]}
  - name: features
    function: Toolkit.features
    reference: solution.py
    arguments: [y, {count: [1, 6]}]
  - {name: predict, function: Toolkit.predict, reference: solution.py, arguments: [X, coef]}
  - {name: closed form, method: ols, intercept: first, adapter: "adapter.py:closed"}
  - {name: ridge, method: ridge, intercept: first, adapter: "adapter.py:ridge"}
  - name: batch descent
    adapter: adapter.py:batch
    reference: solution.py
    arguments: [X, y, {count: [1, 8]}, step]
    returns: {weights: 2, losses: 1}
  - name: descent by rows
    adapter: adapter.py:by_rows
    reference: solution.py
    arguments: [X, y, {count: [1, 3]}, step]
    exclude: [many-rows]
  - name: ridge by batch descent
    adapter: adapter.py:batch
    reference: solution.py
    arguments: [X, y, {count: [1, 8]}, step, lam]
    returns: {weights: 2, losses: 1}
  - name: ridge by rows
    adapter: adapter.py:by_rows
    reference: solution.py
    arguments: [X, y, {count: [1, 3]}, step, lam]
    exclude: [many-rows]
  - name: cross-validation
    adapter: adapter.py:validation
    reference: solution.py
    arguments: [X, y, {count: [2, 4]}, {number: [0.1, 100]}]
