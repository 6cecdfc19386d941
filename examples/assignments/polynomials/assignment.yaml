# A class that standardises powers of one variable and fits a ridge, and its learning curve.
version: 2
tasks:
  - name: powers
    reference: solution.py
    arguments: [y, {count: [1, 5]}]
    adapter: adapter.py:powers
  - name: fit
    reference: solution.py
    arguments: [y, y, {count: [1, 3]}, lam]
    adapter: adapter.py:weights
  - name: predict
    reference: solution.py
    arguments: [y, y, y_new, {count: [1, 3]}, lam]
    adapter: adapter.py:predictions
  - {function: mse, reference: solution.py, arguments: [y, y]}
  - name: learning curve
    reference: solution.py
    arguments: [y, y, y_new, y_new, {number: [0.1, 10]}, {count: [1, 2]}]
    returns: [training, test]
    adapter: adapter.py:curve
    exclude: [many-rows]
