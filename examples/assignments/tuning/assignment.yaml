# Functions of X, y and a penalty, which is tuned on a validation set.
version: 2
tasks:
  - {function: error, reference: solution.py, arguments: [coef, X, y]}
  - {method: ols, function: plain}
  - {method: ridge, function: ridge}
  - function: tune
    reference: solution.py
    arguments: [X, y, X_new, y_new, {value: [0.01, 0.1, 1, 10, 100]}]
  - {function: expand, reference: solution.py, arguments: [X, {count: [1, 4]}]}
